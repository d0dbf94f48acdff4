"""`readback install` and `uninstall`, for people who use neither the plugin nor the bundle."""

import argparse
import sys
from collections.abc import Iterable, Iterator

from readback.errors import ReadbackError
from readback.places import Places
from readback.privacy.inert import printable
from readback.privacy.redaction import Redactor
from readback.surfaces.install import purge, runtime
from readback.surfaces.install.client import Client, clients, state_of
from readback.surfaces.install.code import NoClientError
from readback.surfaces.install.entry import NAME, entry_for

_DATA = (
    "the settings, the index, the audit log, the list of forgotten sessions, the archive of kept "
    "sessions and the sync key"
)


def configure(command: str, parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target",
        type=str.lower,
        choices=("desktop", "code", "all"),
        nargs="?" if command == "uninstall" else None,
        default="all",
        help="Claude Desktop, Claude Code or both",
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and stop")
    if command == "uninstall":
        parser.add_argument("--purge", action="store_true", help=f"also delete {_DATA}, for good")


def run(command: str, options: argparse.Namespace) -> int:
    places, status, all_answered = Places.find(), 0, True
    step = _install if command == "install" else _uninstall
    for client in clients(places, options.target):
        try:
            _say(client.title, step(client, places, options.dry_run))
        except ReadbackError as error:
            all_answered = False
            if isinstance(error, NoClientError) and options.target == "all":
                print(f"{client.title}: skipped. {error}")
            else:
                status = 1
                print(_safe(f"readback: {error}"), file=sys.stderr)
    if command == "install":
        return status
    # An entry that is left may still start it.
    if options.target == "all" and all_answered and (copy := purge.lasting_copy(places)):
        if not options.dry_run:
            purge.delete(places, copy)
        _say("Server", [f"{'would delete' if options.dry_run else 'deleted'} {copy[0]}."])
    if options.purge and status:
        print("readback: no data was deleted, since a step above failed.", file=sys.stderr)
    elif options.purge:
        _say("Data", _purge(places, options.dry_run))
    return status


def _install(client: Client, places: Places, dry_run: bool) -> Iterator[str]:
    earlier, has_package = state_of(client)
    if has_package:
        yield f"the readback {client.package} is installed and has the tools, so none were added."
        if earlier and earlier.is_ours:
            yield f"An earlier entry doubles them. `readback uninstall {client.key}` removes it."
        yield client.after_package
        return
    if earlier and not earlier.is_ours:
        raise ReadbackError(
            f"{client.title} has another server named {NAME} ({client.where}), which was left as "
            "it is. Rename or remove that one, then try again."
        )
    entry = entry_for(runtime.interpreter(places), places, earlier)
    renewed = not dry_run and runtime.provide(places)
    if entry == earlier:
        yield f"{'updated' if renewed else 'already registered'} ({client.where})."
    elif dry_run:
        yield f"would register ({client.where}):"
    else:
        remark = client.register(entry, earlier)
        yield f"registered ({client.where}). {remark}"
    yield entry.line()
    yield "" if dry_run else client.after_install


def _uninstall(client: Client, places: Places, dry_run: bool) -> Iterator[str]:
    entry, has_package = state_of(client)
    if not entry:
        yield "not registered."
    elif not entry.is_ours:
        yield f"the server named {NAME} ({client.where}) is another program, and was left."
    elif dry_run:
        yield f"would remove the entry ({client.where})."
    else:
        yield f"removed the entry ({client.where}). {client.unregister()}"
    if has_package:
        yield f"The {client.package} is still installed. Remove it {client.remove_package}."


def _purge(places: Places, dry_run: bool) -> Iterator[str]:
    if not (paths := purge.data(places)):
        yield f"there is none in {places.home}."
        return
    if not dry_run:
        purge.delete(places, paths)
    yield f"{'would delete' if dry_run else 'deleted'} {_DATA}, from {places.home}:"
    yield ", ".join(dict.fromkeys(path.relative_to(places.home).parts[0] for path in paths))
    yield "Claude Code's transcripts and any sync target are not touched."
    if not dry_run and (left := sorted(path.name for path in places.home.glob("*"))):
        yield f"Left in that folder: {', '.join(left[:10])}{', …' * (len(left) > 10)}"


def _say(subject: str, lines: Iterable[str]) -> None:
    print(printable(f"{subject}: " + "\n  ".join(line.strip() for line in lines if line)))


def _safe(error: str) -> str:
    """An error may quote a client, and a client may quote its config."""
    return Redactor()(printable(error))
