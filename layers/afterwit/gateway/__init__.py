"""The MCP endpoints: what an agent sees, and the path of one tool call."""
