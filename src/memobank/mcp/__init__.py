"""The MCP servers, and a client for them."""
