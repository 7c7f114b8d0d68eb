"""What the MCP tools, the commands and the hooks do with entries. Each gives a typed reply."""
