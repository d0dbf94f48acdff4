"""Recognises credential files, and commands that print secrets, whose bodies are never served.

Redaction finds a secret by its look. These two tests go by where text came from, and so also
cover values that look like nothing. When in doubt they say yes.
"""

from readback.privacy.sensitive.commands import prints_secrets
from readback.privacy.sensitive.files import is_credential_file

__all__ = ["is_credential_file", "prints_secrets"]
