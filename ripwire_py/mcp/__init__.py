"""The MCP server. Its verbs only read."""
