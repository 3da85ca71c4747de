"""Afterwit as an OAuth resource server: it verifies access tokens, and never issues or forwards one."""
