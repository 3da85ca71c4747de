"""A thin synchronous MCP client: Streamable HTTP, in both protocol eras."""
