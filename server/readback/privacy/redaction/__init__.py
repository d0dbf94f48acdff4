"""Replaces secrets in text with `[redacted:kind]`. docs/redaction.md describes the rules."""

from readback.privacy.redaction.engine import Redactor
from readback.privacy.redaction.markers import kinds_in

# Part of the index's identity: raise it whenever a rule changes, so that stored text is redone.
RULES_VERSION: int = 4

__all__ = ["RULES_VERSION", "Redactor", "kinds_in"]
