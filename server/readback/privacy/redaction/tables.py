"""Secrets in Markdown tables and CSV, named by their row or by their column."""

from collections.abc import Iterator

from readback.privacy.redaction.names import Expect, expectation, mentions_secret
from readback.privacy.redaction.rule import Match, Rule, Span
from readback.privacy.redaction.shapes import lazy
from readback.privacy.redaction.syntax import NEXT_LINE
from readback.privacy.redaction.values import Value, is_expression, secret_in

_DECORATION = " \t*`\"'"


def _in_cell(source: str, start: int, end: int, heading: str) -> Iterator[Span]:
    cell = source[start:end]
    text = cell.strip(_DECORATION)
    start += cell.find(text)
    value = Value(source, start, start + len(text), quoted=False)
    expect = expectation(heading)
    # Tables of documentation describe each setting in a word or a phrase.
    if expect and " " not in text and not is_expression(value):
        yield from secret_in(value, Expect.MIXED if expect is Expect.SECRET else expect)


def _in_row(match: Match) -> Iterator[Span]:
    return _in_cell(match.string, *match.span("cell"), match["head"] + match["tail"])


def _in_column(match: Match) -> Iterator[Span]:
    divider = match["divider"]
    column = match["earlier"].lstrip("+- \t").removeprefix("|").count(divider)
    heading = match["earlier"].rpartition(divider)[2] + match["tail"]
    for start, end in match.spans("row"):
        start += match.string.startswith("|", start)
        cells = match.string[start:end].split(divider)
        if len(cells) > max(column, 1) and not lazy(r"[\s:+-]*").fullmatch(cells[column]):
            start += sum(len(cell) + 1 for cell in cells[:column])
            yield from _in_cell(match.string, start, start + len(cells[column]), heading)


RULES = (
    Rule(
        "secret",
        mentions_secret,
        r"(?<=\|(?P<head>[\w *`.-]{0,48}))(?P<tail>[\w *`():.-]{1,96}+)\|(?P<cell>[^|\r\n\v]{1,512}+)\|"
        rf"(?![^\r\n\v]{{0,512}}+{NEXT_LINE}\|[ :]{{0,2}}--)",
        hides="| Host | db |\n| **Admin password** | `«hunter2»` |",
        keeps="| Password | Notes |\n|---|---|\n\n| API_KEY | The key to sign with |",
        gate=r"[\w *`():.-]{1,96}+\|",
        pick=_in_row,
    ),
    Rule(
        "secret",
        mentions_secret,
        r"(?<=(?:\A|[\n\v])(?P<earlier>[^\r\n\v]{0,300}))(?P<tail>[\w *`.-]{1,64}+)(?:"
        rf"(?P<divider>\|)[^\r\n\v]{{0,300}}+{NEXT_LINE}[|+ :-]{{5,600}}+"
        rf"(?:{NEXT_LINE}(?P<row>\|[^\r\n\v]*+))++"
        r"|(?<=(?:\A|[\n\v])\+?(?:\w{1,32},){0,24}\w{1,32})(?:,\w{1,32}){0,24}+"
        r"(?<=(?P<divider>,)\w{1,32})"
        rf"(?:{NEXT_LINE}(?P<row>[^\s,]*+,[^\r\n\v]*+))++)",
        hides="| User | Password |\n|---|---|\n| bob | «hunter2» |\n\nuser,password\nbob,«tr0ub4dor»",
        keeps="| Key | Action |\n|---|---|\n| F12 | Opens the tools |",
        gate=r"[\w *`.-]{1,64}+\||\w{1,32}+(?:,\w{1,32}){0,24}+[\r\n\v]{1,4}+[^\s,]{0,99}+,",
        pick=_in_column,
    ),
)
