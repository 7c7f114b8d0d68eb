"""The two MCP servers: one that reads the specs, and one for memory."""
