"""Answers questions about Claude Code history from the transcripts on disk."""

__version__ = "0.2.0"
