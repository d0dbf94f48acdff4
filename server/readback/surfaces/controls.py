"""The owner's commands that ask no question. Each imports what it needs only when it runs."""

import json
import os
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from readback import config, periods
from readback.errors import UsageError
from readback.gate.gate import Gate
from readback.gate.outgoing import document
from readback.model.audience import Surface
from readback.places import IRREPLACEABLE, REPLACEABLE, Places
from readback.privacy import audit, switch
from readback.privacy.inert import printable
from readback.privacy.redaction.engine import Redactor
from readback.surfaces import hooks, questions
from readback.surfaces.terminal import progress_bar
from readback.text import clip, count, joined

_BODIES = ("diffs", "output")
_REMOTE_STEPS = """\
Run this on this computer, in a folder that Claude Code trusts, and leave it running:

    claude remote-control --name readback

Then open the Claude app on your phone, go to Code, pick the session named readback, and ask:

    What did my sessions do today, and what is waiting on me?

Remote Control needs a Claude subscription, this computer awake, and readback installed in Claude
Code. readback opens no connection itself; its redacted answers travel with the conversation."""


class Control(NamedTuple):
    about: str
    run: Callable[[Namespace], int]
    add_options: Callable[[ArgumentParser], None] | None = None


def _json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def _demo(options: Namespace) -> int:
    import tempfile

    from readback.transcripts.made_up import write_history

    with tempfile.TemporaryDirectory(prefix="readback-demo-") as scratch:
        places = Places(Path(scratch).resolve() / "claude", Path(scratch) / "home")
        write_history(places.store)
        when = "today" if periods.local(periods.now()).hour >= 3 else "yesterday..today"
        return questions.run("briefing", Namespace(json=options.json, when=when), places)


def _index_options(parser: ArgumentParser) -> None:
    # Two versions in use side by side must not keep deleting each other's index.
    parser.add_argument("--background", action="store_true", help=SUPPRESS)
    _json_option(parser)


def _index(options: Namespace) -> int:
    places = Places.find()
    sessions = _index_all(places, alone=not options.background)
    text = f"Indexed {count(sessions, 'session')} from {places.store}."
    print(document([{"sessions": sessions}]) if options.json else text)
    return 0


def _index_all(places: Places, *, alone: bool = False) -> int:
    with progress_bar(least=0) as progress, closing(Gate(places, "cli", progress=progress)) as gate:
        with gate.discarding_a_corrupt_index():
            return gate.index_everything(alone=alone)
        return gate.index_everything(alone=alone)


def _on(_: Namespace) -> int:
    switch.turn_on(Places.find())
    print("readback is on.")
    return 0


def _off(_: Namespace) -> int:
    switch.turn_off(Places.find())
    print("readback is off: every call is refused, hooks are silent and nothing is indexed.")
    return 0


def _config_options(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", type=str.lower, choices=("get", "set"))
    parser.add_argument("key", nargs="?", metavar="KEY")
    parser.add_argument(
        "value", nargs="*", metavar="VALUE", help="for a list, a word each, or JSON"
    )
    _json_option(parser)


def _config(options: Namespace) -> int:
    places, is_set = Places.find(), options.action == "set"
    if bool(options.action) != bool(options.key) or is_set != bool(options.value):
        raise UsageError("Use `config`, `config get KEY` or `config set KEY VALUE`.")
    name = config.known_name(options.key) if options.key else ""
    if is_set:
        config.save(places, {name: config.parse_value(name, options.value)})
    settings = config.load(places)
    values = {key: value for key, value in settings.flat().items() if name in ("", key)}
    if options.json:
        text = document([{"key": key, "value": value} for key, value in values.items()])
    elif options.action == "get":
        text = values[name] if isinstance(values[name], str) else _spelt(values[name])
    else:
        text = "\n".join(f"{key} = {_spelt(value)}" for key, value in values.items())
        text = text if name else f"# {places.config}\n{text}"
    print(Redactor()(printable(text)))
    if is_set and name == "keep" and settings.keep and not switch.is_off(places):
        _index_all(places)
    return 0


def _spelt(value: Any) -> str:
    return "(not set)" if value is None else json.dumps(value, ensure_ascii=False)


def _forget_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "session", nargs="*", metavar="SESSION", help="an id, its prefix, or words of its title"
    )
    parser.add_argument("--project", default="", help="every session of a project")
    parser.add_argument("--all", action="store_true", help="every session there is now")


def _forget(options: Namespace) -> int:
    from readback.admin.forgetting import forget
    from readback.archive.folder import push_reminder

    places, session = Places.find(), " ".join(options.session).strip()
    if sum(map(bool, (session, options.project.strip(), options.all))) != 1:
        raise UsageError("Say what to forget: one SESSION, or --project P, or --all.")
    gone = forget(places, session, options.project)
    names = printable(f" ({', '.join(name[:8] for name in gone)})") if 0 < len(gone) < 10 else ""
    print(
        f"Forgot {count(len(gone), 'session')}{names}: gone from answers, the index and the "
        "archive. Claude Code's own transcripts are untouched."
    )
    if reminder := push_reminder(places):
        print(reminder)
    return 0


def _audit_options(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, default=50, help="how many, newest first")
    parser.add_argument("--offset", type=int, default=0, help="how many to skip")
    _json_option(parser)


def _audit(options: Namespace) -> int:
    if options.limit < 1 or options.offset < 0:
        raise UsageError("--limit must be 1 or more, and --offset 0 or more.")
    places = Places.find()
    entries = list(audit.newest_first(places))
    shown = entries[options.offset :][: options.limit]
    if options.json:
        print(document(shown, len(entries)))
        return 0
    for entry in shown:
        line = joined(
            "  ",
            f"{entry.time}  {entry.surface:4}  {entry.tool:20} {entry.outcome:7} {entry.bytes:6} B",
            clip(" ".join(name[:8] for name in entry.sessions), 40),
            *(f"{kind}×{times}" for kind, times in entry.rules.items()),
        )
        print(printable(line))
    print(f"{len(shown)} of {count(len(entries), 'read')}, logged in {places.home}.")
    return 0


def _doctor_options(parser: ArgumentParser) -> None:
    about = "also count what was redacted, and the secret-shaped strings that were not"
    parser.add_argument("--redaction", action="store_true", help=about)
    _json_option(parser)


def _doctor(options: Namespace) -> int:
    from readback.admin.doctor import examine, report

    with progress_bar() as progress:
        checks = examine(Places.find(), progress, redaction=options.redaction)
    public = report.for_a_bug_report(checks)
    if options.json:
        print(document(checks, notes=public))
    else:
        print(report.for_the_owner(checks), "", report.HEADING, "```", *public, "```", sep="\n")
    return int(any(check.status == "failed" for check in checks))


def _install_options(parser: ArgumentParser, *, undo: bool = False) -> None:
    parser.add_argument(
        "target",
        type=str.lower,
        choices=("desktop", "code", "all"),
        nargs="?" if undo else None,
        default="all",
        help="Claude Desktop, Claude Code or both",
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and stop")
    if undo:
        parser.add_argument("--purge", action="store_true", help=f"also delete {REPLACEABLE}")
        parser.add_argument(
            "--also",
            action="extend",
            nargs="+",
            default=[],
            choices=IRREPLACEABLE,
            help=f"with --purge, delete for good: {'; '.join(IRREPLACEABLE.values())}",
        )


def _install(options: Namespace) -> int:
    from readback.admin.install import install

    return install(Places.find(), options.target, dry_run=options.dry_run)


def _uninstall(options: Namespace) -> int:
    from readback.admin.install import uninstall

    if options.also and not options.purge:
        raise UsageError("--also goes with --purge. Nothing was changed.")
    return uninstall(
        Places.find(),
        options.target,
        dry_run=options.dry_run,
        with_data=options.purge,
        also=options.also,
    )


def _export_mcpb_options(parser: ArgumentParser) -> None:
    about = "a file or a folder (default: the current folder)"
    parser.add_argument("path", nargs="?", default="", metavar="PATH", help=about)


def _export_mcpb(options: Namespace) -> int:
    from readback.admin.desktop_bundle import export

    print(printable("\n".join(export(options.path, Places.find()))))
    return 0


def _remote_control(_: Namespace) -> int:
    print(_REMOTE_STEPS)
    return 0


def _sync_options(parser: ArgumentParser) -> None:
    from readback.surfaces.syncing import add_options

    add_options(parser)


def _sync(options: Namespace) -> int:
    from readback.surfaces.syncing import run

    return run(options)


def _serve_options(parser: ArgumentParser) -> None:
    parser.add_argument("--claude-dir", default="", help="Claude Code's config folder")
    parser.add_argument("--bundle", action="store_true", help="run as the Claude Desktop bundle")
    for body in _BODIES:
        about = f"give every caller {body}, unless the config says none"
        parser.add_argument(f"--allow-{body}", default="false", metavar="true|false", help=about)


def _serve(options: Namespace) -> int:
    from readback.surfaces.server import serve

    in_plugin = "CLAUDE_PLUGIN_ROOT" in os.environ
    surface: Surface = "bundle" if options.bundle else "plugin" if in_plugin else "mcp"
    allow = tuple(b for b in _BODIES if getattr(options, f"allow_{b}").lower() == "true")
    # A host leaves a setting that has no value as its own placeholder.
    folder = "" if options.claude_dir.startswith("${user_config.") else options.claude_dir
    serve(Gate(Places.find(folder), surface, allow))
    return 0


CONTROLS = {
    "demo": Control(
        "A briefing on a small built-in history, in a scratch folder.", _demo, _json_option
    ),
    "index": Control(
        "Bring the index up to date now. Every other command does so as needed.",
        _index,
        _index_options,
    ),
    "on": Control("Turn readback back on.", _on),
    "off": Control("Refuse every call, silence the hooks and stop indexing.", _off),
    "config": Control("Show or change the settings.", _config, _config_options),
    "forget": Control(
        "Remove sessions from every answer, the index and the archive, for good.",
        _forget,
        _forget_options,
    ),
    "audit": Control("Show the log of reads.", _audit, _audit_options),
    "doctor": Control(
        "Check the set-up, and say how to fix what is wrong.", _doctor, _doctor_options
    ),
    "install": Control(
        "Register the server with Claude Desktop or Claude Code.", _install, _install_options
    ),
    "uninstall": Control("Undo install.", _uninstall, partial(_install_options, undo=True)),
    "export-mcpb": Control("Write a Claude Desktop bundle.", _export_mcpb, _export_mcpb_options),
    "rc": Control("Show how to ask for a briefing from a phone.", _remote_control),
    "sync": Control("Share encrypted history between machines.", _sync, _sync_options),
    "serve": Control("Run the MCP server on standard input and output.", _serve, _serve_options),
    "hook": Control(
        "Answer one Claude Code hook event from standard input.", lambda _: hooks.main()
    ),
}
