"""An export as Markdown: a stand-up for a period, and the whole exchange for a session.

A viewer may run its HTML and fetch its images, so transcript text must become neither.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from readback.model.exported import Moment, TaskReport
from readback.periods import dated, working_time
from readback.privacy.redaction import kinds_in
from readback.surfaces.exports.document import Export
from readback.text import clip, count, joined

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MEANINGFUL = re.compile(
    r"""(?P<code> (?<!`) `[^`]+` (?!`) )
      | [`*] | \\(?!\w) | <(?!\s) | (?<![^\W_])_ | &(?=\#?\w+;) | (?<=\])[(:\[] | ~(?=~)
      | ^[#>+-] | (?<=^\d)[.)] | (?<=^\d\d)[.)]""",
    re.VERBOSE,
)
_SPEAKERS = {"person": "User", "claude": "Claude"}


def markdown_of(export: Export) -> str:
    blocks = list(_stand_up(export) if export.is_stand_up else _in_full(export))
    text = "\n\n".join([*blocks, *map(inline, export.notes)])
    if not export.is_stand_up:
        closing = joined(
            " ", "Exported by readback.", export.bodies_left_out(), export.redactions_in(text)
        )
        return f"{text}\n\n---\n\n{closing}\n"
    return f"{text}\n\n{export.redactions_in(text)}\n" if kinds_in(text) else f"{text}\n"


def _stand_up(export: Export) -> Iterator[str]:
    yield f"**{inline(export.title)}**"
    for project in export.projects():
        lines = [f"**{inline(project.name)}** ({working_time(project.milliseconds)})"]
        for session in project.sessions:
            topic, told = session.topic, session.highlights
            if topic and told[1:]:
                lines += [f"- {inline(topic)}", *(f"  - {inline(line)}" for line in told)]
            elif topic:
                lines.append(f"- {inline(joined(': ', topic, *told))}")
            else:
                lines += (f"- {inline(line)}" for line in told)
        yield "\n".join(lines)
    still_open = [
        f"- {inline(f'{session.project}: {end}')}"
        for session in export.sessions
        for end in session.open_ends[:3]
    ]
    if still_open:
        yield "\n".join(["**Still open**", *still_open])


def _in_full(export: Export) -> Iterator[str]:
    if export.is_period:
        yield f"# {inline(export.title)}"
    level = "#" * (1 + export.is_period)
    for session in export.sessions:
        yield f"{level} {inline(session.title or 'Untitled')}"
        active = f"{working_time(session.milliseconds)} active"
        facts = (session.project, session.branch, dated(session.started), active, session.state)
        yield inline(joined(" · ", *facts))
        if ends := session.open_ends:
            yield "\n".join(["**Still open**", *(f"- {inline(end)}" for end in ends)])
        for number, task in enumerate(session.tasks, 1):
            heading = clip(task.request, 100)
            yield f"{level}# {number}. {inline(heading)}"
            if outcome := joined(" · ", task.result, _tally(task)):
                yield inline(outcome)
            for moment in task.moments_under(heading):
                yield from _moment(moment)


def _tally(task: TaskReport) -> str:
    files = task.files and f"{count(len(task.files), 'file')} (+{task.added} -{task.removed})"
    return joined(", ", files, task.commits and count(task.commits, "commit"), *task.prs)


def _moment(moment: Moment) -> Iterator[str]:
    verdict, body = moment.verdict and f"[{moment.verdict}]", moment.body
    if moment.kind in _SPEAKERS:
        yield f"**{_SPEAKERS[moment.kind]}**, {moment.time[11:16]}"
        yield quoted_block(moment.text)
    elif moment.kind == "command":
        shown = joined("\n", f"$ {moment.text}", moment.error, body and body.text, verdict)
        yield _fenced(shown, "console")
    elif moment.kind == "change":
        lines = (moment.added or moment.removed) and f"(+{moment.added} -{moment.removed})"
        yield f"- {inline(joined(' ', moment.text, lines, verdict))}"
        if body and body.text:
            yield _fenced(body.text, "diff")
    else:
        yield f"- {'commit ' * (moment.kind == 'commit')}{inline(moment.text)}"
    if body and body.note:
        yield inline(body.note)


def inline(text: str) -> str:
    """One line that reads as it was written. Only code keeps its meaning."""
    return _MEANINGFUL.sub(lambda mark: mark["code"] or f"\\{mark[0]}", " ".join(text.split()))


def _fenced(text: str, language: str = "text") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def quoted_block(text: str) -> str:
    """With its own formatting if that is all harmless, else verbatim."""
    quote = "\n".join(f"> {line}".rstrip() for line in text.split("\n"))
    found: dict[str, object] = {}
    tokens = _credulous_reader().parse(quote, found)
    is_active = "references" in found or any(
        token.type in ("html_block", "html_inline", "image")
        or (token.type == "link_open" and not re.match("https?://", str(token.attrs["href"])))
        for block in tokens
        for token in (block, *(block.children or ()))
    )
    return _fenced(text) if is_active else quote


@cache
def _credulous_reader() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    reader = MarkdownIt("commonmark").enable("table")
    reader.validateLink = lambda url: True  # type: ignore[method-assign]
    return reader
