"""The admin function: the HTTP API and the console."""
