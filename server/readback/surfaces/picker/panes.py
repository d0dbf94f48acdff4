"""Draws the list and the preview, as lines of styled text of a given size."""

import re
from collections.abc import Sequence

from readback.model.answer import WAITING_HEADING
from readback.model.resumable import Resumable, TaskOutline
from readback.periods import when
from readback.surfaces.fitting import cut_to, lines_of, pattern_for
from readback.surfaces.picker.browser import Browser
from readback.text import clip, count, joined

Line = list[tuple[str, str]]
"""Pieces of text, each after its style."""
STYLES = {
    # The terminal's own colours and a middle grey read well on a light screen and on a dark one.
    "quiet": "#808080",
    "accent": "ansicyan",
    "waiting": "ansiyellow",
    "obstacle": "ansired",
    "lit": "bold underline ansiyellow",
}
_QUIET, _ACCENT, _WAITING = "class:quiet", "class:accent", "class:waiting"
_TWO_LINES_FROM = 18
_WAITS = {
    "waiting_permission": "needs permission",
    "waiting_question": "asks you",
    "waiting_plan": "plan to approve",
    "asked": "asks you",
}


def list_lines(browser: Browser, width: int, height: int) -> list[Line]:
    """A screenful that holds the selected session."""
    sessions = browser.listing.sessions
    if not sessions:
        return [
            *_paragraph("No session matches.", width, "bold", "  "),
            *_paragraph(browser.listing.note, width, _QUIET, "  "),
        ]
    is_roomy = height >= _TWO_LINES_FROM
    for_headings = len({_heading(browser, session) for session in sessions})
    size = max((height - for_headings) // (2 if is_roomy else 1), 1)
    start = browser.position // size * size
    lines: list[Line] = []
    heading = ""
    for position, session in enumerate(sessions[start : start + size], start):
        if heading != (own := _heading(browser, session)) and height > for_headings:
            lines.append([(f"bold {_WAITING if own == WAITING_HEADING else _QUIET}", f"  {own}")])
            heading = own
        is_selected = position == browser.position
        bar = (_ACCENT, "▌ " if is_selected else "  ")
        room = width - 3 if is_roomy else width // 2
        title = cut_to(session.title or "(untitled)", room)
        first = [bar, *_lit(title, f"bold {_ACCENT}" * is_selected, pattern_for(session.matches))]
        if is_roomy:
            lines += [first, [bar, *_facts(session, room)]]
        else:
            lines.append([*first, ("", "  "), *_facts(session, width - room - 5)])
    return lines


def preview_lines(browser: Browser, width: int, height: int) -> list[Line]:
    if not (listed := browser.selected):
        return []
    session = browser.preview or listed
    lit = pattern_for(listed.matches)
    where = joined(" · ", session.place, session.branch, when(session.ended), session.session[:8])
    lines = _paragraph(session.title, width, "bold", lit=lit, most=2)
    lines += _paragraph(where, width, _QUIET, most=2)
    if session.wait:
        lines += _paragraph(session.wait, width, _WAITING, most=3)
    if session.obstacle:
        lines += _paragraph(f"Cannot be resumed. {session.obstacle}", width, "class:obstacle")
    outlined = " ".join(f"{task.request} {task.result}" for task in session.tasks)
    if browser.preview and listed.text and clip(listed.text, 60).strip("…") not in outlined:
        lines += _section("Match", _paragraph(listed.text, width, lit=lit, most=4))
    ends = [line for end in session.left_open[:3] for line in _paragraph(end, width, "", "• ", 2)]
    closing = _section("Left open", ends)
    room = height - len(lines) - len(closing) - 2
    return [*lines, *_section("Tasks", _tasks(session.tasks, width, room, lit)), *closing]


def _heading(browser: Browser, session: Resumable) -> str:
    if browser.listed_for.strip():
        return "Best matches"
    return WAITING_HEADING if session.wait else "Recent"


def _facts(session: Resumable, width: int) -> Line:
    """The time gives way to the state, where both do not fit."""
    state = joined(", ", session.wait and _WAITS[session.state], session.labels)
    facts = f"{session.place} · {when(session.ended)}"
    if not state:
        return [(_QUIET, cut_to(facts, width))]
    if len(facts) + len(state) + 3 > width:
        facts = cut_to(session.place, width // 2).rstrip()
    rest = cut_to(state, width - len(facts) - 3)
    return [(_QUIET, f"{facts} · "), (_WAITING if session.wait else _QUIET, rest)]


def _tasks(tasks: Sequence[TaskOutline], width: int, room: int, lit: re.Pattern[str]) -> list[Line]:
    """In order. Where not all fit, those that match and then the latest get the room."""

    def claim(number: int) -> tuple[int, int]:
        found = lit.findall(f"{tasks[number].request} {tasks[number].result}".lower())
        return len(set(found)), number

    shown: dict[int, list[Line]] = {}
    for number in sorted(range(len(tasks)), key=claim, reverse=True):
        task, marker = tasks[number], f"{number + 1}. "
        margin = " " * len(marker)
        block = _paragraph(task.request, width, "", marker, 2, lit)
        block += _paragraph(task.result, width, _QUIET, margin, 2, lit)
        block += _paragraph(task.tally, width, "ansigreen", margin, 1)
        room -= len(block)
        if room < (len(shown) + 1 < len(tasks)) and shown:
            break
        shown[number] = block
    lines = [line for number in sorted(shown) for line in shown[number]]
    if rest := len(tasks) - len(shown):
        lines.append([(_QUIET, f"and {count(rest, 'other task')}")])
    return lines


def _section(name: str, lines: list[Line]) -> list[Line]:
    return [[], [(f"bold {_QUIET}", name)], *lines] if lines else []


def _paragraph(
    text: str,
    width: int,
    style: str = "",
    marker: str = "",
    most: int = 8,
    lit: re.Pattern[str] | None = None,
) -> list[Line]:
    text, width = " ".join(text.split()), width - len(marker) - 1
    parts = lines_of(text, width) if text else []
    rows = [text[part] for part in parts[: most - 1]]
    rows += [text[part.start :] for part in parts[most - 1 : most]]
    return [
        [(_QUIET, " " * len(marker) if number else marker), *_lit(cut_to(row, width), style, lit)]
        for number, row in enumerate(rows)
    ]


def _lit(text: str, style: str, lit: re.Pattern[str] | None) -> Line:
    pieces = lit.split(text) if lit else [text]
    return [("class:lit" if number % 2 else style, piece) for number, piece in enumerate(pieces)]
