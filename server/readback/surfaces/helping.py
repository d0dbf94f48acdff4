"""The help pages: an overview by what people want, and one page for each command."""

import argparse
from collections.abc import Iterable, Iterator

_WIDTH = 80
_OPENING = """\
readback answers questions about your Claude Code history, from your own disk.

  readback today                          what happened, and what waits on you
  readback search why postgres over redis where it was said or decided
  readback fix "connection refused"       how that error was fixed before
  readback why src/worker.py:10           the request behind a line of code
  readback resume                         pick a session and carry on
  readback export --when yesterday        a stand-up, ready to paste
  readback demo                           try it all on a made-up history"""
_CLOSING = """\
`readback help COMMAND` shows examples and options; `readback help all` adds the
commands that are rarely typed. Most take --when, --project and --json."""
_PLUMBING = "Rarely typed"
_GROUPS = {
    "Catch up": {
        "today": "today's work, and what waits on you",
        "yesterday": "the same for yesterday",
        "week": "the last seven days, by day",
        "briefing": "the same for any period",
        "waiting": "the sessions that wait on you",
        "summary": "one session's tasks, and what it left open",
        "context": "what to know before working on a project",
    },
    "Find": {
        "search": "where something was said, decided or done",
        "fix": "how an error was fixed before",
        "why": "which request produced these lines, and the reason given",
        "sessions": "sessions by period, project and state",
        "files": "which files changed, and for which request",
        "commands": "which commands ran, and which failed",
        "read": "a session's turns, or those around a hit",
        "show": "one diff, or one command's output",
    },
    "Carry on and share": {
        "resume": "pick a session and reopen it in Claude Code",
        "export": "a session or a period, as Markdown or as a web page",
        "recover": "a file at a point in time, or a session as a patch",
    },
    "See the whole": {
        "usage": "where the time and the tokens went",
        "patterns": "what you keep telling Claude, and errors that recur",
        "projects": "your projects, with counts and dates",
    },
    "Keep it private": {
        "secrets": "credentials that lie in your transcripts",
        "forget": "remove sessions from readback for good",
        "audit": "the log of what was read",
        "off": "refuse every question",
        "on": "answer again",
    },
    "Set up": {
        "demo": "try any command on a made-up history",
        "status": "what is covered, and the settings in force",
        "doctor": "check the set-up",
        "config": "show or change the settings",
        "sync": "share encrypted history between machines",
        "completion": "make your shell complete these commands",
    },
    _PLUMBING: {
        "install": "register the server without the plugin",
        "uninstall": "undo install",
        "export-mcpb": "write a Claude Desktop bundle",
        "rc": "how to ask for a briefing from a phone",
        "index": "bring the index up to date now",
        "serve": "the MCP server, which a client starts",
        "hook": "answer a hook event, which Claude Code sends",
    },
}
EXAMPLES = {
    "today": ["", "--project storefront"],
    "yesterday": ["", "--project storefront"],
    "week": ["", "--project storefront"],
    "briefing": ["monday..today", "3d --project storefront"],
    "waiting": [""],
    "summary": ["", "address validation"],
    "context": ["", "payments-api --detail detailed"],
    "search": [
        "why postgres over redis",
        "kind:decision project:payments-api after:2w",
        "'\"dead letter\"' -redis",
    ],
    "fix": ['"OperationalError: connection refused"'],
    "why": ["src/worker.py:10-11", "src/queue.py"],
    "sessions": ["--when week", "--state interrupted"],
    "files": ["cart.ts", "--when yesterday"],
    "commands": ["--failed --when week", "pytest"],
    "read": ["last --last 10", "address validation --role user"],
    "resume": ["", "address validation"],
    "export": [
        "--when yesterday",
        "--when week -o week.html",
        "last --with-diffs -o session.html",
    ],
    "recover": ["src/cart.ts > cart.ts", "--session last > rescue.patch"],
    "usage": ["--when week", "--by branch --project payments-api"],
    "patterns": ["", "--when month"],
    "secrets": ["--when month"],
    "forget": ["address validation", "--project storefront"],
    "config": ["", "set keep true"],
    "demo": ["", "search why postgres over redis", "resume"],
    "sync": ["init ~/Dropbox/readback", "push --dry-run"],
    "completion": [
        "bash > ~/.local/share/bash-completion/completions/readback",
        "zsh > ~/.zfunc/_readback",
        "fish > ~/.config/fish/completions/readback.fish",
    ],
    "install": ["desktop --dry-run"],
}
"""The arguments after each command's name."""


def summaries(*, with_plumbing: bool = False) -> dict[str, str]:
    return {name: about for _, group in _groups(with_plumbing) for name, about in group.items()}


def overview(*, with_plumbing: bool) -> str:
    sections = [_table(title, group.items(), 15) for title, group in _groups(with_plumbing)]
    return "\n\n".join([_OPENING, *sections, *([] if with_plumbing else [_CLOSING])])


def page_for(parser: argparse.ArgumentParser) -> str:
    """argparse's own page opens on a wall of brackets, and changes with Python's version."""
    examples = EXAMPLES.get(parser.prog.removeprefix("readback "), [])
    shown = [a for a in parser._actions if a.help != argparse.SUPPRESS and a.dest != "help"]
    positional = [action for action in shown if not action.option_strings]
    options = [action for action in shown if action.option_strings]
    usage = [parser.prog, *map(placeholder, positional), *(["[OPTIONS]"] if options else [])]
    rows = [row for action in (*positional, *options) for row in _rows(action)]
    sections = [
        "\n".join(_wrapped(parser.description or "")),
        "\n".join(f"  {parser.prog} {example}".rstrip() for example in examples),
        _table(f"Usage: {' '.join(usage)}", rows, 24),
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def placeholder(action: argparse.Action) -> str:
    """How a usage line spells an argument that is no option."""
    name = str(action.metavar or action.dest.upper())
    return name if action.nargs in (None, "+") else f"[{name}]"


def _groups(with_plumbing: bool) -> list[tuple[str, dict[str, str]]]:
    return [group for group in _GROUPS.items() if with_plumbing or group[0] != _PLUMBING]


def _rows(action: argparse.Action) -> Iterator[tuple[str, str]]:
    if isinstance(action, argparse._SubParsersAction):
        yield from ((name, parser.description) for name, parser in action.choices.items())
        return
    value = "" if action.nargs == 0 else action.metavar or action.dest.upper()
    yield f"{', '.join(action.option_strings)} {value}".strip(), action.help or ""


def _table(title: str, rows: Iterable[tuple[str, str]], column: int) -> str:
    lines = [title]
    for name, about in rows:
        start = f"  {name}  "
        if len(start) > column:
            lines.append(start.rstrip())
            start = ""
        lines += _wrapped(about, start.ljust(column), column) or [start.rstrip()]
    return "\n".join(lines)


def _wrapped(text: str, start: str = "", margin: int = 0) -> list[str]:
    import textwrap

    return textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=start,
        subsequent_indent=" " * margin,
        break_long_words=False,
        break_on_hyphens=False,
    )
