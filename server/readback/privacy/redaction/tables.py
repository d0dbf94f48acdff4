"""Secrets in Markdown tables, CSV and SQL inserts, named by their row or by their column."""

from collections.abc import Iterator

from readback.matching import compiled
from readback.privacy.redaction.rule import NEXT_LINE, Match, Rule, Span
from readback.privacy.redaction.secret_names import Expect, expectation, mentions_secret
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
    column = match["earlier"].lstrip("+- \t0123456789→").removeprefix("|").count(divider)
    heading = match["earlier"].rpartition(divider)[2] + match["tail"]
    for start, end in match.spans("row"):
        start += match.string.startswith("|", start)
        cells = match.string[start:end].split(divider)
        if len(cells) > max(column, 1) and not compiled(r"[\s:+-]*").fullmatch(cells[column]):
            start += sum(len(cell) + 1 for cell in cells[:column])
            yield from _in_cell(match.string, start, start + len(cells[column]), heading)


def _in_insert(match: Match) -> Iterator[Span]:
    column = match["earlier"].count(",")
    expect = expectation(match["earlier"].rpartition(",")[2] + match["tail"])
    for start, end in match.spans("row") if expect else ():
        cells = list(compiled(r"'(?:[^']|'')*+'|[^,\s][^,]*+").finditer(match.string, start, end))
        if expect and column < len(cells) and cells[column][0].startswith("'"):
            first, last = cells[column].span()
            yield from secret_in(Value(match.string, first + 1, last - 1, quoted=True), expect)


RULES = (
    Rule(
        "secret",
        mentions_secret,
        r"""(?<=\((?P<earlier>[\w\s,`"]{0,400}))(?P<tail>\w++)[\w\s,`"]{0,400}+\)\s++(?i:values)"""
        r"(?:[\s,+]*+\((?P<row>(?:'[^']{0,999}+'|\(\)|[^'()]){1,999}+)\))++",
        hides="INSERT INTO users (name, password) VALUES ('bob', '«hunter2»'), ('a,b', '«toor»')",
        keeps="INSERT INTO users (name, password) VALUES ('bob', ?)",
        gate=r"""\w++[`"]?(?:,[\w\s,`"]{1,400}+)?\)\s+(?i:values)""",
        pick=_in_insert,
    ),
    Rule(
        "secret",
        mentions_secret,
        r"(?<=\|(?P<head>[\w *`.-]{0,48}))(?P<tail>[\w *`():.-]{1,96}+)"
        r"\|(?P<cell>[^|\r\n\v]{1,512}+)\|"
        rf"(?![^\r\n\v]{{0,512}}+{NEXT_LINE}\|[ :]{{0,2}}--)",
        hides="| Host | db |\n| **Admin password** | `«hunter2»` |",
        keeps="| Password | Notes |\n|---|---|\n\n| API_KEY | The key to sign with |",
        gate=r"[\w *`():.-]{1,96}+\| *+[^\s|]++ *+\|",
        pick=_in_row,
    ),
    Rule(
        "secret",
        mentions_secret,
        r"(?<=(?:\A|[\n\v])(?P<earlier>[^\r\n\v]{0,300}))(?P<tail>[\w *`.-]{1,64}+)(?:"
        rf"(?P<divider>\|)[^\r\n\v]{{0,300}}+{NEXT_LINE}[|+ :-]{{5,600}}+"
        rf"(?:{NEXT_LINE}(?P<row>\|(?![ :]?--)[^\r\n\v]*+))++"
        r"|(?<=(?:\A|[\n\v→\t])[+-]?(?:\w{1,32},){0,24}\w{1,32})(?:,\w{1,32}){0,24}+"
        r"(?<=(?P<divider>,)\w{1,32})"
        rf"(?:{NEXT_LINE}(?P<row>[^\s,]*+,[^\r\n\v]*+)){{1,1000}}+)",
        hides="| User | Password |\n|---|---|\n| bob | «hunter2» |\n\n"
        "user,password,role\nbob,«tr0ub4dor»,admin",
        keeps="| Key | Action |\n|---|---|\n| F12 | Opens the tools |",
        gate=r"[\w *`.-]{1,64}+\|[^\n\v]{0,300}+\s[\s\d→+|:-]{1,24}--"
        r"|\w{1,32}+(?:,\w{1,32}){0,24}+[\r\n\v]\s{0,12}+[^\s,]{0,99}+,",
        pick=_in_column,
    ),
)
