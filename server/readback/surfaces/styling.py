"""Lays an answer out in colour, for a terminal of a given width."""

import re
from collections.abc import Iterator
from math import ceil

from rich.text import Text

from readback.gate.gate import Response
from readback.gate.outgoing import footer
from readback.model.answer import WAITING_HEADING, Item
from readback.privacy.inert import printable
from readback.surfaces.fitting import lines_of, margin_of, pattern_for

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_REFERENCES = r"\b[0-9a-f]{8}(?::[0-9a-f]{7})?\b(?!-)"
_MARKS = re.compile(
    r"`(?P<code>[^`]+)`|(?<![\w/*])\*\*(?![\s*/])(?P<bold>(?:`[^`]+`|[^`]){1,300}?)\*\*(?![/*])"
)
_HEADING = re.compile(r"(^ *|\d\d:\d\d: )#{1,6} +(.+)")
_FENCE = re.compile(r"(?:^ *|\d\d:\d\d: )(?:```|~~~)[^`]*$")
_BAR_WIDTH = 12
_SHADES = "·░▒▓█"


def styled(response: Response, width: int) -> Iterator[Text]:
    """One for each line."""
    answer, heading = response.answer, None
    for line in answer.headline.split("\n"):
        yield from _fitted(_prose(line, "bold"), width)
    for item in answer.items:
        if item.heading() != heading:
            heading = item.heading()
            yield Text()
            if heading:
                style = "bold yellow" if heading == WAITING_HEADING else "bold"
                yield from _fitted(_prose(_bar(item, blank=True) + heading, style), width)
        yield from _body(item, answer.body) if answer.body else _lines(item, width)
    yield from _heat_map(answer.activity)
    closing = footer(answer, response.caller, len(answer.items))
    if notes := "\n".join(filter(None, [*answer.notes, closing])):
        yield Text()
        for line in notes.split("\n"):
            yield from _fitted(_prose(line), width, hang=0)


def _body(item: Item, kind: str) -> Iterator[Text]:
    for line in printable(item.line()).split("\n"):
        yield Text(line, _DIFF_STYLES.get(line[:1], "") if kind == "diff" else "")


def _lines(item: Item, width: int) -> Iterator[Text]:
    lit, command, in_code = pattern_for(item.lit()), item.to_copy(), False
    lines = printable(_bar(item) + item.line()).split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        is_fence = item.is_markdown() and bool(_FENCE.search(line))
        if in_code or is_fence:
            in_code ^= is_fence
            yield Text(line, "dim" if is_fence else "")
        elif command and line.endswith(command):
            yield from _ending_in(command, line, width)
        else:
            text = _without_marks(line) if item.is_markdown() else Text(line)
            _highlight(text).highlight_regex(lit, "bold yellow")
            # What runs over lines up with the details below it, or is set in a little.
            hang = max(margin_of(following) - margin_of(line), 2 if margin_of(line) else 4)
            yield from _fitted(text, width, hang)


def _ending_in(command: str, line: str, width: int) -> Iterator[Text]:
    """A command is copied, so no line break goes into it. If it is long, it gets its own line."""
    lead, margin = line.removesuffix(command), margin_of(line)
    if Text(line).cell_len <= width:
        yield Text.assemble(lead, (command, "dim"))
        return
    if lead.strip():
        yield from _fitted(Text(lead), width)
    yield Text(" " * min(margin, max(width - len(command), 0)) + command, "dim")


def _prose(line: str, style: str = "") -> Text:
    return _highlight(Text(printable(line), style))


def _highlight(text: Text) -> Text:
    text.highlight_regex(_REFERENCES, "cyan")
    text.highlight_regex(r"\[(?:failed|refused)[^\]]*\]", "red")
    return text


def _without_marks(line: str) -> Text:
    """Headings, bold and code become styles. All else stays as it was written."""
    line = _HEADING.sub(lambda found: f"{found[1]}**{found[2].replace('**', '')}**", line, count=1)
    text, done = Text(), 0
    for mark in _MARKS.finditer(line):
        text.append(line[done : mark.start()])
        if mark["code"]:
            text.append(mark["code"], "blue")
        else:
            text.append(inner := _without_marks(mark["bold"]))
            text.stylize("bold", len(text) - len(inner))
        done = mark.end()
    return text.append(line[done:])


def _fitted(text: Text, width: int, hang: int = 2) -> Iterator[Text]:
    text.expand_tabs()
    if text.cell_len <= width:
        yield text
        return
    margin = min(margin_of(text.plain) + hang, width // 2)
    ends = [
        edge for line in lines_of(text.plain, width, margin) for edge in (line.start, line.stop)
    ]
    for number, line in enumerate(list(text.divide(ends))[1::2]):
        yield Text(" " * margin if number else "") + line


def _bar(item: Item, *, blank: bool = False) -> str:
    if (share := item.share()) is None:
        return ""
    return ("" if blank else _SHADES[-1] * ceil(share * _BAR_WIDTH)).ljust(_BAR_WIDTH)


def _heat_map(activity: list[list[int]]) -> Iterator[Text]:
    if not (busiest := max(map(max, activity), default=0)):
        return
    yield Text()
    yield Text("Activity, by weekday and hour", "bold")
    yield Text("    " + "".join(f"{hour:<12}" for hour in range(0, 24, 6)).rstrip())
    days = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
    for name, hours in zip(days, activity, strict=True):
        levels = (ceil(events / busiest * (len(_SHADES) - 1)) for events in hours)
        yield Text(f"{name} " + "".join(_SHADES[level] * 2 for level in levels))
