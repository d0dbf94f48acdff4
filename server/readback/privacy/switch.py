"""The off switch: a file, so that running servers see it at once."""

import os
from pathlib import Path

from readback.places import Places


def flag(places: Places) -> Path:
    return places.home / "off"


def is_off(places: Places) -> bool:
    return os.path.lexists(flag(places))


def turn_off(places: Places) -> None:
    places.make(places.home)
    flag(places).touch()


def turn_on(places: Places) -> None:
    flag(places).unlink(missing_ok=True)
