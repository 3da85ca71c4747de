"""Turns an OpenAPI description into tools, and a tool call into an HTTP request."""
