"""Upstream APIs and MCP servers, their tools, and the servers that group them."""
