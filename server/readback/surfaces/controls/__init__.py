"""The owner's commands that ask no question. Each imports what it needs only when it runs."""

from argparse import ArgumentParser, Namespace

from readback.surfaces.controls import connecting, demo, exporting, resuming, settings, upkeep
from readback.surfaces.controls.control import Control


def _sync_options(parser: ArgumentParser) -> None:
    from readback.surfaces.syncing import add_options

    add_options(parser)


def _sync(options: Namespace) -> int:
    from readback.surfaces.syncing import run

    return run(options)


CONTROLS = {
    "resume": resuming.CONTROL,
    "export": exporting.CONTROL,
    "demo": demo.CONTROL,
    **settings.CONTROLS,
    **upkeep.CONTROLS,
    "sync": Control("Share encrypted history between machines.", _sync, _sync_options),
    **connecting.CONTROLS,
}
