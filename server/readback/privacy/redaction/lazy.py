"""Compiles the short `re` patterns on first use, which keeps the import quick."""

import re
from functools import cache


@cache
def lazy(pattern: str) -> re.Pattern[str]:
    """`re` has no timeout, so give it only linear patterns or text of bounded length."""
    return re.compile(pattern, re.ASCII)
