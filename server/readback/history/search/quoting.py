"""The lines of a body that answer a query."""

from itertools import islice
from textwrap import dedent

from readback.history.search.snippets import snippet
from readback.history.search.terms import Term
from readback.language.code import defined_names

_AROUND = {"output": (2, 3), "code": (2, 5)}
"""So many lines before and after."""
_WIDTH = 200
_FARTHEST = 60


def lines_around(terms: list[Term], text: str, at: int, kind: str) -> str:
    lines = text.split("\n")
    before, after = _AROUND[kind]
    filled = [number for number, line in enumerate(lines) if line.strip()]
    earlier, later = [n for n in filled if n < at], [n for n in filled if n >= at]
    chosen = {*earlier[-before:], *later[: after + 1]}
    if kind == "code":
        inside = (
            n for n in reversed([*earlier[-_FARTHEST:], *later[:1]]) if defined_names(lines[n])
        )
        chosen.update(islice(inside, 1))
    quoted, last = [], min(chosen)
    for number in sorted(chosen):
        is_gap = any(map(str.strip, lines[last + 1 : number]))
        quoted += [""] * is_gap + [_fitted(terms, lines[number])]
        last = number
    return "\n".join(line or "…" for line in dedent("\n".join(quoted)).split("\n"))


def _fitted(terms: list[Term], line: str) -> str:
    line = line.expandtabs(2).rstrip()
    return line if len(line) <= _WIDTH else snippet(terms, line, _WIDTH)
