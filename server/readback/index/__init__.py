"""A SQLite cache of redacted events, kept equal to what is on disk."""
