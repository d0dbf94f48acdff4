"""The only code that opens Claude Code's files: paths, lines, records, events."""
