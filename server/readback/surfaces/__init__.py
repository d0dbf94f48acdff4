"""MCP, the command line, hooks and installers: thin layers over the gate."""
