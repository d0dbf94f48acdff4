"""The owner's controls: on, off, config, forget, audit, index and serve."""

import argparse
import json
import os
from itertools import islice

import msgspec

from readback import config
from readback.answers.answer import count
from readback.answers.context import Surface
from readback.errors import UsageError
from readback.gate.forgetting import forget, push_reminder
from readback.gate.gate import Gate
from readback.places import Places
from readback.privacy import audit, switch
from readback.privacy.inert import printable
from readback.privacy.redaction import Redactor
from readback.surfaces.terminal import progress_bar


def configure(command: str, parser: argparse.ArgumentParser) -> None:
    match command:
        case "config":
            parser.add_argument("action", nargs="?", type=str.lower, choices=("get", "set"))
            parser.add_argument("key", nargs="?", metavar="KEY")
            parser.add_argument(
                "value", nargs="*", metavar="VALUE", help="for a list, a word each, or JSON"
            )
        case "forget":
            parser.add_argument(
                "session",
                nargs="*",
                metavar="SESSION",
                help="an id, its prefix or a title fragment",
            )
            parser.add_argument("--project", default="", help="every session of a project")
            parser.add_argument("--all", action="store_true", help="every session there is now")
        case "audit":
            parser.add_argument(
                "--limit", type=_positive, default=50, help="how many, newest first"
            )
        case "serve":
            parser.add_argument("--claude-dir", default="", help="Claude Code's config folder")
            parser.add_argument(
                "--bundle", action="store_true", help="run as the Claude Desktop bundle"
            )
            for body in ("diffs", "output"):
                parser.add_argument(
                    f"--allow-{body}",
                    default="false",
                    metavar="true|false",
                    help=f"give every caller {body}, unless the config says none",
                )
    if command in ("config", "audit", "index"):
        parser.add_argument("--json", action="store_true", help="print JSON")


def run(command: str, options: argparse.Namespace) -> int:
    places = Places.find()
    match command:
        case "on":
            switch.turn_on(places)
            print("readback is on.")
        case "off":
            switch.turn_off(places)
            print(
                "readback is off: every call is refused, hooks are silent and nothing is indexed."
            )
        case "config":
            _config(places, options)
        case "forget":
            _forget(places, options)
        case "audit":
            _audit(places, options)
        case "index":
            sessions = index_all(places)
            text = f"Indexed {count(sessions, 'session')} from {places.store}."
            print(_document([{"sessions": sessions}]) if options.json else text)
        case "serve":
            _serve(options)
        case "hook":
            from readback.surfaces import hooks

            return hooks.main()
    return 0


def index_all(places: Places) -> int:
    gate = Gate(places, "cli")

    def work() -> int:
        index = gate.open()
        with progress_bar(least=0) as progress:
            index.complete(gate.checked_scan(index), progress)
        sql = "SELECT count(*) FROM sessions WHERE started AND origin != 'note'"
        return int(gate.open().db.execute(sql).fetchone()[0])

    try:
        return gate.repairing(work)
    finally:
        gate.close()


def _config(places: Places, options: argparse.Namespace) -> None:
    if bool(options.action) != bool(options.key) or (options.action == "set") != bool(
        options.value
    ):
        raise UsageError("Use `config`, `config get KEY` or `config set KEY VALUE`.")
    name = config.known_name(options.key) if options.key else ""
    if options.action == "set":
        config.save(places, {name: config.parse_value(name, options.value)})
    settings = config.load(places)
    values = {key: value for key, value in settings.flat().items() if name in ("", key)}
    if options.json:
        lines = [_document([{"key": key, "value": value} for key, value in values.items()])]
    elif options.action == "get":
        lines = [values[name] if isinstance(values[name], str) else json.dumps(values[name])]
    else:
        spelt = {
            k: "(not set)" if v is None else json.dumps(v, ensure_ascii=False)
            for k, v in values.items()
        }
        lines = [f"# {places.config}"] * (not name) + [f"{k} = {v}" for k, v in spelt.items()]
    print(Redactor()(printable("\n".join(lines))))
    if options.action == "set" and name == "keep" and settings.keep and not switch.is_off(places):
        index_all(places)


def _forget(places: Places, options: argparse.Namespace) -> None:
    session = " ".join(options.session).strip()
    if sum(map(bool, (session, options.project.strip(), options.all))) != 1:
        raise UsageError("Say what to forget: one SESSION, or --project P, or --all.")
    forgotten = forget(places, session, options.project)
    print(
        f"Forgot {count(len(forgotten), 'session')}: gone from answers, the index and the archive. "
        "Claude Code's own transcripts are untouched."
    )
    if reminder := push_reminder(places):
        print(reminder)


def _audit(places: Places, options: argparse.Namespace) -> None:
    entries = list(audit.newest_first(places))
    shown = list(islice(entries, options.limit))
    if options.json:
        print(_document(msgspec.to_builtins(shown), len(entries)))
        return
    for entry in shown:
        sessions = " ".join(name[:8] for name in entry.sessions[:4]) + " …" * (
            len(entry.sessions) > 4
        )
        rules = "".join(f"  {kind}×{times}" for kind, times in entry.rules.items())
        line = (
            f"{entry.time}  {entry.surface:4}  {entry.tool:20} {entry.outcome:7} {entry.bytes:6} B"
        )
        print(printable(f"{line}  {sessions}{rules}".rstrip()))
    print(f"{len(shown)} of {count(len(entries), 'read')}, logged in {places.home}.")


def _serve(options: argparse.Namespace) -> None:
    from readback.surfaces.server import serve

    in_plugin = "CLAUDE_PLUGIN_ROOT" in os.environ
    surface: Surface = "bundle" if options.bundle else "plugin" if in_plugin else "mcp"
    allow = tuple(
        b for b in ("diffs", "output") if getattr(options, f"allow_{b}").lower() == "true"
    )
    # A host leaves a setting that has no value as its own placeholder.
    folder = "" if options.claude_dir.startswith("${user_config.") else options.claude_dir
    serve(Gate(Places.find(folder), surface, allow))


def _document(items: list[dict[str, object]], total: int | None = None) -> str:
    return json.dumps(
        {"items": items, "total": len(items) if total is None else total, "notes": []}
    )


def _positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
