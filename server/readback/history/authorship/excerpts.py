"""Finds the text that an edit wrote in a file as it is now.

Both are compared without the characters that formatters change, line breaks among them.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from readback.history.diffs import compare
from readback.transcripts.bodies import Edit

_LAYOUT = b" \t\r\f\v()'\"`,;\\"
_SEED = 20
"""So many characters from the start of a line find it again once it has been wrapped anew."""
_TELLING = 12
"""A shorter line may be the same as another by chance."""
_MOST_PLACES = 16
"""A line that a file repeats more often is found only through its neighbours."""


class Excerpt(NamedTuple):
    """Lines that stood together after an edit."""

    lines: list[str]
    changed: list[bool]
    """False for those that the edit left as they were."""
    is_fragment: bool = False
    """It may begin and end inside a line."""


class TextMatch(NamedTuple):
    lines: list[int]
    """Those of the file that the edit changed, counted from 0."""
    size: int
    """The characters that agree, those of unchanged neighbours included."""
    is_whole: bool
    """All of the excerpt agrees."""


class Squeezed:
    """Lines without their layout, end to end. Those that have nothing else are left out."""

    def __init__(self, lines: Sequence[str]) -> None:
        squeezed = squeeze(lines)
        self.count = len(lines)
        self.numbers = [number for number, line in enumerate(squeezed) if line]
        self.lines = list(filter(None, squeezed))
        self.text = b"".join(self.lines)
        self.starts = [0, *accumulate(map(len, self.lines))]

    def seed(self, at: int) -> bytes:
        return self.text[self.starts[at] : self.starts[at] + _SEED]

    def blanks_after(self, at: int) -> range:
        """The numbers of the lines that were left out after one. -1 gives those at the top."""
        following = self.numbers[at + 1] if at + 1 < len(self.numbers) else self.count
        return range(self.numbers[at] + 1 if at >= 0 else 0, following)


class _Stretch(NamedTuple):
    size: int
    first: int
    end: int
    shift: int
    """From an offset in the excerpt to the same text in the file."""


class Finder:
    def __init__(self, lines: Sequence[str]) -> None:
        self._file = file = Squeezed(lines)
        self._line_at = {start: at for at, start in enumerate(file.starts)}
        self._by_line: dict[bytes, list[int]] = {}
        self._by_seed: dict[bytes, list[int]] = {}
        for at, line in enumerate(file.lines):
            self._by_line.setdefault(line, []).append(file.starts[at])
            self._by_seed.setdefault(file.seed(at), []).append(file.starts[at])

    def find(self, excerpt: Excerpt) -> Iterator[TextMatch]:
        """Each of its lines is found once, where most of its neighbours are too."""
        part = Squeezed(excerpt.lines)
        stretches = self._stretches(part)
        if excerpt.is_fragment and part.text and self._file.text.count(part.text) == 1:
            shift = self._file.text.index(part.text)
            stretches = [_Stretch(len(part.text), 0, len(part.lines), shift)]
        used: set[int] = set()
        for size, first, end, shift in sorted(stretches, key=lambda one: -one.size):
            own = [at for at in range(first, end) if at not in used]
            used.update(own)
            if lines := [n for at in own for n in self._changed(excerpt, part, at, shift)]:
                size = sum(len(part.lines[at]) for at in own)
                is_whole = size == len(part.text) and (size >= _SEED or not excerpt.is_fragment)
                yield TextMatch(lines, size, is_whole)

    def find_inside(self, command: str) -> Iterator[TextMatch]:
        """The lines that a command spells out, as `echo` or a script does."""
        [text] = squeeze([command.replace("\\n", "").replace("\\t", "").replace("\n", "")])
        for line, number in zip(self._file.lines, self._file.numbers, strict=True):
            if len(line) >= _TELLING and line in text:
                yield TextMatch([number], len(line), is_whole=False)

    def _stretches(self, part: Squeezed) -> list[_Stretch]:
        found: list[_Stretch] = []
        reached: dict[int, int] = {}  # by shift
        for at, line in enumerate(part.lines):
            # A short line such as `}` is everywhere, so it counts only with what follows it.
            is_telling = len(line) >= _TELLING or len(part.text) - part.starts[at] < _SEED
            places = self._by_seed.get(part.seed(at)) or (is_telling and self._by_line.get(line))
            for place in places if places and len(places) <= _MOST_PLACES else ():
                shift = place - part.starts[at]
                if reached.get(shift, 0) <= at:
                    first, reached[shift] = self._extent(part, at, shift)
                    found += self._in_whole_lines(part, first, reached[shift], shift)
        return found

    def _extent(self, part: Squeezed, at: int, shift: int) -> tuple[int, int]:
        holds, lines, starts = self._file.text.startswith, part.lines, part.starts
        first = end = at
        while end < len(lines) and holds(lines[end], starts[end] + shift):
            end += 1
        while first and (start := starts[first - 1] + shift) >= 0:
            if not holds(lines[first - 1], start):
                break
            first -= 1
        return first, end

    def _in_whole_lines(self, part: Squeezed, first: int, end: int, shift: int) -> list[_Stretch]:
        """`x = 1` is not found in `x = 10`."""
        while first < end and part.starts[first] + shift not in self._line_at:
            first += 1
        while first < end and part.starts[end] + shift not in self._line_at:
            end -= 1
        size = part.starts[end] - part.starts[first]
        return [_Stretch(size, first, end, shift)] if size else []

    def _changed(self, excerpt: Excerpt, part: Squeezed, at: int, shift: int) -> Iterator[int]:
        """The file's lines for one of the excerpt's, and for the blank ones that go with it."""
        file, start, end = self._file, part.starts[at] + shift, part.starts[at + 1] + shift
        first, after = bisect_right(file.starts, start) - 1, bisect_left(file.starts, end)
        if excerpt.changed[part.numbers[at]]:
            yield from file.numbers[first:after]
        sides = [(at, after - 1), (-1, first - 1)] if at == 0 else [(at, after - 1)]
        for here, there in sides:
            if blanks := part.blanks_after(here):
                pairs = zip(blanks, file.blanks_after(there), strict=False)
                yield from (number for own, number in pairs if excerpt.changed[own])


def squeeze(lines: Sequence[str]) -> list[bytes]:
    text = "\n".join(lines).encode(errors="replace")
    return text.translate(None, _LAYOUT).split(b"\n") if lines else []


def excerpts_of(edit: Edit, sign: str = "+") -> Iterator[Excerpt]:
    """What it wrote; or, with the sign "-", what it took out."""
    if edit.hunks:
        for hunk in edit.hunks:
            yield excerpt_of(hunk.lines, sign)
    elif edit.after is not None:
        yield excerpt_of(_patch(edit.before or "", edit.after), sign)
    else:
        for change in edit.replacements:
            patch = _patch(change.old_string, change.new_string)
            yield excerpt_of(patch, sign)._replace(is_fragment=True)


def excerpt_of(patch: Sequence[str], sign: str) -> Excerpt:
    """One side of a hunk. A line that was only indented or wrapped anew is not changed."""
    rows = [row for row in patch if not row.startswith("\\")]
    excerpt = Excerpt([], [])
    for is_context, group in groupby(rows, lambda row: row[:1] == " "):
        block = list(group)
        own = [row[1:] for row in block if row[:1] in (sign, " ")]
        other = [row[1:] for row in block if row[:1] not in (sign, " ")]
        excerpt.lines.extend(own)
        if is_context or not other or _is_reformatted(own, other):
            excerpt.changed.extend([not (is_context or other)] * len(own))
            continue
        kept = Counter("".join(line.split()) for line in other)
        for text in ("".join(line.split()) for line in own):
            kept[text] -= 1
            excerpt.changed.append(kept[text] < 0 or not any(map(str.isalnum, text)))
    return excerpt


def _is_reformatted(new: list[str], old: list[str]) -> bool:
    return b"".join(squeeze(new)) == b"".join(squeeze(old))


def _patch(before: str, after: str) -> list[str]:
    old, new = (text.removesuffix("\n").split("\n") if text else [] for text in (before, after))
    rows: list[str] = []
    for tag, old_start, old_end, new_start, new_end in compare(old, new).get_opcodes():
        if tag != "equal":
            rows += (f"-{line}" for line in old[old_start:old_end])
        rows += ((" " if tag == "equal" else "+") + line for line in new[new_start:new_end])
    return rows
