"""What a command that asks no question consists of."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import NamedTuple


class Control(NamedTuple):
    about: str
    run: Callable[[Namespace], int]
    add_options: Callable[[ArgumentParser], None] | None = None


def json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
