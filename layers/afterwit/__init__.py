"""Afterwit's domain, shipped as the Lambda layer. It is internal: programs use the HTTP API, MCP and the CLI."""
