"""`readback install` and `uninstall`, for people who use neither the plugin nor the bundle."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from readback.admin.install import purge, runtime
from readback.admin.install.claude_code import NoClientError
from readback.admin.install.client import Client, clients, presence_in
from readback.admin.install.entry import NAME, entry_for
from readback.errors import ReadbackError
from readback.places import IRREPLACEABLE, REPLACEABLE, Places
from readback.privacy.inert import printable
from readback.privacy.redaction import Redactor


def install(places: Places, target: str, *, dry_run: bool) -> int:
    """Returns the exit status, as `uninstall` does."""
    return int(_for_each_client(_install, places, target, dry_run).failed)


def uninstall(
    places: Places, target: str, *, dry_run: bool, with_data: bool, also: Collection[str] = ()
) -> int:
    failed, skipped = _for_each_client(_uninstall, places, target, dry_run)
    # An entry that is left may still start it.
    if target == "all" and not (failed or skipped) and (copy := purge.lasting_copy(places)):
        if not dry_run:
            purge.delete(places, copy)
        _say("Server", [f"{'would delete' if dry_run else 'deleted'} {copy[0]}."])
    if with_data and failed:
        print("readback: no data was deleted, since a step above failed.", file=sys.stderr)
    elif with_data:
        _say("Data", _purge(places, also, dry_run))
    return int(failed)


class _Round(NamedTuple):
    failed: bool
    skipped: bool


def _for_each_client(
    step: Callable[[Client, Places, bool], Iterator[str]],
    places: Places,
    target: str,
    dry_run: bool,
) -> _Round:
    failed = skipped = False
    for client in clients(places, target):
        try:
            _say(client.title, step(client, places, dry_run))
        except ReadbackError as error:
            if isinstance(error, NoClientError) and target == "all":
                skipped = True
                print(f"{client.title}: skipped. {error}")
            else:
                failed = True
                print(_safe(f"readback: {error}"), file=sys.stderr)
    return _Round(failed, skipped)


def _install(client: Client, places: Places, dry_run: bool) -> Iterator[str]:
    earlier, has_package = presence_in(client)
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
    entry, has_package = presence_in(client)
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


def _purge(places: Places, also: Collection[str], dry_run: bool) -> Iterator[str]:
    present = [name for name, paths in purge.irreplaceable(places).items() if paths]
    kept = [name for name in present if name not in also]
    if paths := purge.data(places, also):
        if not dry_run:
            purge.delete(places, paths)
        gone = "; ".join([REPLACEABLE, *(IRREPLACEABLE[name] for name in present if name in also)])
        yield f"{'would delete' if dry_run else 'deleted'} {gone}, from {places.home}:"
        yield ", ".join(dict.fromkeys(path.relative_to(places.home).parts[0] for path in paths))
        yield "Claude Code's transcripts and any sync target are not touched."
    elif not kept:
        yield f"there is none in {places.home}."
        return
    for name in kept:
        yield f"Kept {IRREPLACEABLE[name]}. To delete that for good, add `--also {name}`."
    if not dry_run and (left := sorted(path.name for path in places.home.glob("*"))):
        yield f"Left in that folder: {', '.join(left[:10])}{', …' * (len(left) > 10)}"


def _say(subject: str, lines: Iterable[str]) -> None:
    print(printable(f"{subject}: " + "\n  ".join(line.strip() for line in lines if line)))


def _safe(error: str) -> str:
    """An error may quote a client, and a client may quote its config."""
    return Redactor()(printable(error))
