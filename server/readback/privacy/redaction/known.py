"""Finds values that were recognised once, in any other text, from keyed hashes alone.

Hashing every stretch of a text would be far too slow. So each value has an anchor, the most
distinctive of its runs of letters and digits. A text's words are looked up among the anchors, and
only around one that matches is the whole value's hash tried.
"""

from collections.abc import Iterable, Iterator
from operator import length_hint
from typing import NamedTuple

from readback.matching import WORDS_ONLY, compiled
from readback.privacy.redaction.cues import blocks_of
from readback.privacy.redaction.grades import Grade, key_grade, password_grade
from readback.privacy.redaction.secret import is_memorable

_MAX_REMEMBERED_WORDS = 400_000
_MAX_REMEMBERED_LENGTH = 64
# What may be glued to the front of a value: `-p`, `\n`, `\t`, a URL escape, a colour code.
_GLUE_BEFORE = r"(?:-[pP]|\\[nt]|%\w\w|[\[;]\d\d?m)$"
# A shell or a sentence may swallow these, and padding is often left off.
_OPTIONAL_ENDING = "!#=@"


class Spelling(NamedTuple):
    """One way to write a value. The hashes are keyed, and small enough for SQLite's integers."""

    anchor: int
    # Where the anchor starts in the value.
    offset: int
    length: int
    digest: int


class Fingerprint(NamedTuple):
    """What is stored of a value."""

    kind: str
    # The same for every spelling of the value, whatever its kind.
    identity: int
    spellings: tuple[Spelling, ...]


class Occurrence(NamedTuple):
    start: int
    end: int
    kind: str


class KnownValues:
    """Values to mask wherever they appear."""

    def __init__(self, key: bytes, fingerprints: Iterable[Fingerprint] = ()) -> None:
        # Imported here and not above, as every hook pays for importing this package.
        from hashlib import blake2b

        if not key:
            raise ValueError("The key for known values is empty.")
        self._keyed = blake2b(key=blake2b(key).digest(), digest_size=8)
        # Each spelling's kind and identity, by its digest, and where values lie around each anchor.
        self._values: dict[int, tuple[str, int]] = {}
        self._windows: dict[int, tuple[tuple[int, int], ...]] = {}
        # Words that hold no anchor.
        self._plain: set[bytes] = set()
        for kind, identity, spellings in fingerprints:
            for anchor, offset, length, digest in spellings:
                # Of two kinds for a value, the same one wins in whatever order they come.
                value = kind, identity
                self._values[digest] = min(value, self._values.get(digest, value))
                if (offset, length) not in (windows := self._windows.get(anchor, ())):
                    self._windows[anchor] = (*windows, (offset, length))

    def __bool__(self) -> bool:
        return bool(self._values)

    def fingerprint(self, value: str, kind: str = "secret") -> Fingerprint:
        """Hash a value. One with no ASCII letter or digit is never found."""
        plain = _decoded(value)
        core = plain.rstrip(_OPTIONAL_ENDING)
        core = core if is_memorable(core) else plain
        written = dict.fromkeys([value, *_spellings(plain), *_spellings(core), *_parts(plain)])
        spellings = tuple(filter(None, map(self.spelling, written)))
        return Fingerprint(kind, self._digest(core), spellings)

    def identity_of(self, spelling: str) -> int | None:
        """The identity of the known value that is written so, by which to count its occurrences."""
        value = self._values.get(self._digest(spelling))
        return value[1] if value else None

    def occurs_in(self, text: str) -> bool:
        return next(self.find(text), None) is not None

    def has_anchor_in(self, text: str) -> bool:
        """Whether a part of a known value may be in the text."""
        return self.has_anchor(text.encode("ascii", "replace").translate(WORDS_ONLY).split())

    def find(self, text: str) -> Iterator[Occurrence]:
        """Yield each occurrence of each spelling. They may overlap."""
        if not self._values:
            return
        # "replace" gives one byte for each character, so offsets carry over to the text.
        for offset, block in blocks_of(text.encode("ascii", "replace").translate(WORDS_ONLY)):
            words = block.split()
            rest, at = iter(words), -1
            # As in `CueFinder`, each call goes on to the next word that is not plain.
            while not self._plain.issuperset(rest):
                word = words[-1 - length_hint(rest)]
                if anchors := self._anchors_in(word):
                    at = block.index(b" %b " % word, at + 1)
                    yield from self._around(text, offset + at, anchors)

    def has_anchor(self, words: list[bytes]) -> bool:
        """A quick test, for a caller that has already split a text as `find` does."""
        rest = iter(words)
        while not self._plain.issuperset(rest):
            if self._anchors_in(words[-1 - length_hint(rest)]):
                return True
        return False

    def _anchors_in(self, word: bytes) -> list[tuple[int, int]]:
        """Each anchor that the word is or ends in, with the length of the glue before it."""
        anchors = [
            (glue, anchor)
            for glue in _glue_lengths(word)
            if (anchor := self._hash(word[glue:])) in self._windows
        ]
        if not anchors and len(word) <= _MAX_REMEMBERED_LENGTH:
            if len(self._plain) > _MAX_REMEMBERED_WORDS:
                self._plain.clear()
            self._plain.add(word)
        return anchors

    def _around(self, text: str, at: int, anchors: list[tuple[int, int]]) -> Iterator[Occurrence]:
        for glue, anchor in anchors:
            for offset, length in self._windows[anchor]:
                start = at + glue - offset
                end = start + length
                value = self._values.get(self._digest(text[start:end])) if start >= 0 else None
                if value and end <= len(text) and (not glue or _is_glued(text, start)):
                    yield Occurrence(start, end, value[0])

    def spelling(self, value: str) -> Spelling | None:
        """The hashes of a value just as it is written."""
        runs = list(compiled(r"[A-Za-z\d]+").finditer(value))
        if not runs:
            return None
        # A run of both letters and digits is seldom also a word of ordinary text.
        run = max(
            runs, key=lambda run: len(run[0]) * (1 if run[0].isalpha() or run[0].isdigit() else 2)
        )
        return Spelling(self._hash(run[0].encode()), run.start(), len(value), self._digest(value))

    def _digest(self, value: str) -> int:
        # The space keeps a value's hash apart from its anchor's.
        return self._hash(b" " + value.encode("utf-8", "surrogatepass"))

    def _hash(self, data: bytes) -> int:
        state = self._keyed.copy()
        state.update(data)
        return int.from_bytes(state.digest(), signed=True)


def _glue_lengths(word: bytes) -> list[int]:
    """How much of the start of a word might belong to what came before it."""
    if word[:1].isalpha():
        return [0, 1] if word[0] in b"pPnt" else [0]
    colour = [word.index(b"m") + 1] if b"m" in word[1:3] else []
    return [0, 2, *colour]


def _is_glued(text: str, start: int) -> bool:
    return bool(compiled(_GLUE_BEFORE).search(text[max(0, start - 5) : start]))


def _decoded(value: str) -> str:
    """The value as it is meant, if it was found in a URL, in JSON or on a command line."""
    from urllib.parse import unquote

    if compiled(r"(?:[^%]|%[2-7][\dA-Fa-f]|%[C-E][\dA-F]|%[89AB][\dA-F])+").fullmatch(value):
        # Nothing would escape a letter or a digit, so `%41` is part of the value.
        is_escaped = not compiled(r"(?i)%(?:3\d|[46][1-9a-f]|[57][\da])").search(value)
        value = unquote(value) if is_escaped else value
    return compiled(r"""\\(["\\/$!])""").sub(r"\1", value)


def _parts(value: str) -> list[str]:
    """A rule may hide more than the secret, as in `base64:VALUE` or where no space follows it."""
    if len(value) > 128:
        return []
    parts = compiled(r"[\w!@#$%^*-]{10,}").findall(value)
    parts += [compiled(r"^-[A-Za-z]|@+[a-z@]*$|[!#]+$").sub("", part) for part in parts]
    return [part for part in parts if key_grade(part) or password_grade(part) is Grade.HIGH]


def _spellings(value: str) -> list[str]:
    import json
    from urllib.parse import quote

    escaped = quote(value, safe="", errors="surrogatepass")
    return [
        value,
        escaped,
        # JavaScript leaves these as they are, and a form writes a space as a plus.
        quote(value, safe="!*'()", errors="surrogatepass"),
        escaped.replace("%20", "+"),
        json.dumps(value)[1:-1],
        compiled(r"[!$]").sub(r"\\\g<0>", value),
    ]
