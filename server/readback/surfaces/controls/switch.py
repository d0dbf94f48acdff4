"""`readback on` and `readback off`."""

import argparse

from readback.places import Places
from readback.privacy import switch


def configure(command: str, parser: argparse.ArgumentParser) -> None:
    """They take no arguments."""


def run(command: str, _: argparse.Namespace) -> int:
    if command == "on":
        switch.turn_on(Places.find())
        print("readback is on.")
    else:
        switch.turn_off(Places.find())
        print("readback is off: every call is refused, hooks are silent and nothing is indexed.")
    return 0
