"""Replaces secrets in text with `[redacted:kind]`. docs/redaction.md describes the rules."""

from readback.privacy.redaction.engine import Redactor
from readback.privacy.redaction.handover import asks_for_credential
from readback.privacy.redaction.known import Fingerprint, KnownValues
from readback.privacy.redaction.markers import kinds_in, marker
from readback.privacy.redaction.rule import GUESSED
from readback.privacy.redaction.secret import Secret, is_memorable

# Part of the index's identity: raise it whenever a rule changes, so that stored text is redone.
RULES_VERSION: int = 6

__all__ = [
    "GUESSED",
    "RULES_VERSION",
    "Fingerprint",
    "KnownValues",
    "Redactor",
    "Secret",
    "asks_for_credential",
    "is_memorable",
    "kinds_in",
    "marker",
]
