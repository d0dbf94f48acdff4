"""`on`, `off` and `config`."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from readback import config
from readback.errors import UsageError
from readback.gate.outgoing import document
from readback.places import Places
from readback.privacy import switch
from readback.privacy.inert import printable
from readback.privacy.redaction.engine import Redactor
from readback.surfaces.controls.control import Control, json_option
from readback.surfaces.controls.upkeep import index_all


def _on(_: Namespace) -> int:
    switch.turn_on(Places.find())
    print("readback is on.")
    return 0


def _off(_: Namespace) -> int:
    switch.turn_off(Places.find())
    print("readback is off: every call is refused, hooks are silent and nothing is indexed.")
    return 0


def _config_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "action",
        nargs="?",
        type=str.lower,
        choices=("get", "set"),
        metavar="get|set",
        help="without it, all settings are shown",
    )
    parser.add_argument("key", nargs="?", metavar="KEY", help="the name of a setting")
    parser.add_argument(
        "value", nargs="*", metavar="VALUE", help="for a list, a word each, or JSON"
    )
    json_option(parser)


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
        index_all(places)
    return 0


def _spelt(value: Any) -> str:
    return "(not set)" if value is None else json.dumps(value, ensure_ascii=False)


CONTROLS = {
    "on": Control("Turn readback back on.", _on),
    "off": Control("Refuse every call, silence the hooks and stop indexing.", _off),
    "config": Control("Show or change the settings.", _config, _config_options),
}
