"""`readback demo`: any command, on a made-up history in a scratch folder."""

import os
from argparse import REMAINDER, ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from readback import periods
from readback.errors import UsageError
from readback.places import Places
from readback.surfaces.controls.control import Control, json_option

_LASTING = ("install", "uninstall", "export-mcpb", "sync", "doctor", "demo")
"""These act on the real machine, or would leave it pointing at a folder that is about to go."""
_INVITATION = """
That history is made up. Put `demo` before any command to try it there:

  readback demo search why postgres over redis
  readback demo fix "connection refused"
  readback demo resume
  readback demo export --when week -o week.html"""


def _options(parser: ArgumentParser) -> None:
    about = "any other command, with its arguments; by default the briefing"
    parser.add_argument("command", nargs=REMAINDER, metavar="COMMAND", help=about)
    json_option(parser)


def _run(options: Namespace) -> int:
    from tempfile import TemporaryDirectory

    from readback.transcripts.demo_history import HOURS_TODAY, write_history

    is_early = periods.local(periods.now()).hour < HOURS_TODAY
    command = options.command or ["briefing", "yesterday..today" if is_early else "today"]
    name = command[0].lower()
    if name in _LASTING:
        raise UsageError(f"{name} has nothing to do with the demo. Run `readback {name}` itself.")
    with TemporaryDirectory(prefix="readback-demo-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        places = Places(folder / ".claude", folder / ".readback")
        project = write_history(places.store, folder)
        # An export belongs in the person's own folder. All else happens inside the made-up one.
        inside = {} if name == "export" else {"HOME": str(folder)}
        with _environment(places.environment() | inside), chdir(project if inside else "."):
            status: int = options.run_command([*command, *["--json"] * options.json])
    if not (options.command or options.json):
        print(_INVITATION)
    return status


@contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


CONTROL = Control(
    "Try a command on a week of made-up history, in a scratch folder that is removed afterwards.",
    _run,
    _options,
)
