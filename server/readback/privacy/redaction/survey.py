"""A second opinion on redacted text, from patterns too broad to redact with."""

import re
from collections.abc import Iterator

from readback.privacy.redaction.markers import mask_markers

# Each starts only at the edge of a run and is bounded or possessive, so none needs a timeout.
_SHAPES = {
    "key-block": r"PRIVATE KEY[A-Z ]{0,6}-----[\s\\n+-]{1,8}[A-Za-z0-9+/]{16}",
    "url-credentials": r"://[^\s/:@\ue000]{1,64}:[^\s/@$<{*\ue000]{1,128}@",
    "named-value": (
        r"(?i:passw(?:or)?d|passphrase|secret|token|api[_-]?key|credential)[\"']?[ \t]{0,4}[:=]"
        r"[ \t]{0,4}[\"']?(?=[\w+/!@#%^&*-]{0,32}\d)[\w+/!@#%^&*-]{6}"
    ),
    # Forty digits are a git hash, and there are too many of those to be worth a count.
    "long-hex": r"(?<![\w/.-])(?![0-9a-f]{40}\b)[0-9a-f]{32,}+(?![\w/-])",
    "random-string": (
        r"(?<![\w/-])(?!(?:toolu|srvtoolu|msg|req)_)(?:[a-z]{1,12}[_-])?"
        r"(?=[^\W_]{0,24}[a-z][A-Z])(?=(?:[A-Za-z]{0,16}+\d{1,4}+){3})[A-Za-z0-9]{16,}+"
    ),
}
_PATTERNS = {kind: re.compile(shape, re.ASCII) for kind, shape in _SHAPES.items()}


def suspects(text: str) -> Iterator[str]:
    """Yield the kind, never the value, of each secret-shaped string left in redacted text."""
    masked = mask_markers(text)
    for kind, pattern in _PATTERNS.items():
        for _ in pattern.finditer(masked):
            yield kind
