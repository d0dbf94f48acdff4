"""Redaction, hiding, reach, the off switch, preflight and the audit log."""
