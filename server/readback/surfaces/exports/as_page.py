"""An export as one web page that loads nothing and runs nothing."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from readback import periods
from readback.privacy.redaction import kinds_in, marker
from readback.surfaces.exports import charts
from readback.surfaces.exports.charts import Bar
from readback.surfaces.exports.document import Export, ProjectWork
from readback.text import clip, count, rounded

_COLOURS = 6
_LINE_KINDS = {"+": "added", "-": "removed", "@": "hunk"}
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


def page_of(export: Export) -> str:
    projects = export.projects()
    colours = {project.name: n if n < _COLOURS else -1 for n, project in enumerate(projects)}
    tasks = [task for project in projects for task in project.tasks]
    main = (
        _templates()
        .get_template("work.html.jinja")
        .render(
            export=export,
            projects=projects,
            colours=colours,
            tasks=tasks,
            files={(p.name, path) for p in projects for task in p.tasks for path in task.files},
            timeline=charts.timeline(projects),
            charts=[chart for chart in _charts(export, projects, colours) if chart[1][1:]],
        )
    )
    return (
        _templates()
        .get_template("page.html.jinja")
        .render(
            export=export,
            main=Markup(main),
            redactions=export.redactions_in(main),
            zone=periods.zone(),
        )
    )


def _charts(
    export: Export, projects: list[ProjectWork], colours: dict[str, int]
) -> Iterator[tuple[str, list[Bar]]]:
    """Each divides the work in the broadest way that gives more than one part."""
    if len(projects) > 1:
        part, groups = "project", [(p.name, p.sessions, colours[p.name]) for p in projects]
    else:
        part, groups = "session", [(s.title, [s], 0) for s in export.sessions]
    if len(groups) > 1:
        times = [(name, sum(s.milliseconds for s in some), c) for name, some, c in groups]
        tokens = [(name, sum(s.output for s in some), c) for name, some, c in groups]
        yield f"Active time by {part}", charts.bars(times, periods.working_time)
        yield f"Output tokens by {part}", charts.bars(tokens, rounded)
        return
    for session in export.sessions:
        times = [(task.request, task.milliseconds, 0) for task in session.tasks]
        kinds = {
            "Output": session.output,
            "Input": session.input,
            "Written to cache": session.cache_write,
            "Read from cache": session.cache_read,
        }
        yield "Active time by task", charts.bars(times, periods.working_time)
        yield "Tokens", charts.bars([(name, n, 0) for name, n in kinds.items()], rounded)


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "clip": clip,
        "counted": count,
        "dated": periods.dated,
        "line_kind": lambda line: _LINE_KINDS.get(line[:1], ""),
        "marked": _marked,
        "prose": lambda text: Markup(_markdown().render(text)),
        "rounded": rounded,
        "working_time": periods.working_time,
    }
    environment.tests["web_address"] = _is_web_address
    return environment


@cache
def _markdown() -> MarkdownIt:
    reader = MarkdownIt("js-default", {"html": False}).disable("image")
    reader.validateLink = _is_web_address  # type: ignore[method-assign]
    return reader


def _marked(text: str) -> Markup:
    """Escaped, with each redaction set off from the words around it."""
    html = str(escape(text))
    for name in map(marker, kinds_in(html)):
        html = html.replace(name, f"<mark>{name}</mark>")
    return Markup(html)


def _is_web_address(url: str) -> bool:
    return bool(_WEB_ADDRESS.match(url))
