"""The call log, which holds shapes and outcomes in place of values."""
