"""Names of record types and fields come from the transcripts, so any of them may be a secret."""

import re
from functools import cache
from pathlib import Path

from readback.index.refresh import Index
from readback.paths import name_of
from readback.privacy.redaction import Redactor
from readback.privacy.redaction.survey import suspects

WITHHELD = "(withheld)"
# Up to six words and a small number, as programmers write a name: no path, sentence or token.
_IDENTIFIER = re.compile(r"_?[a-z]{1,20}(?:[_-][a-z]{1,20}|[A-Z]{1,4}+[a-z]{0,20}+|_?v?\d\d?){0,5}")
_SHORTEST_TELLING_NAME = 3


class Names:
    def __init__(self, index: Index) -> None:
        folders = {entry.identity.project for entry in index.planner.catalog.entries.values()}
        private = {_letters(name_of(folder)) for folder in (*folders, str(Path.home()))}
        self._private = {name for name in private if len(name) >= _SHORTEST_TELLING_NAME}
        self._redact = Redactor(pii=True, patterns=index.settings.redact_patterns)
        self.publishable = cache(self._publishable)

    def _publishable(self, name: str) -> str:
        plain = (
            len(name) <= 48
            and _IDENTIFIER.fullmatch(name)
            and self._redact(name) == name
            and not any(suspects(name))
            and not any(private in _letters(name) for private in self._private)
        )
        return name if plain else WITHHELD


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
