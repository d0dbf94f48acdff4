"""A tool's parameters, read from its query type, for MCP, the command line and the docs."""

from functools import cache
from typing import Any, Literal, get_args, get_origin

import msgspec

from readback.catalog import Tool


def input_schema(tool: Tool) -> dict[str, Any]:
    """Without limits, defaults and null branches: every character is paid for in each chat."""
    (full,) = msgspec.json.schema_components([tool.query])[1].values()
    properties = {}
    for name, part in full.get("properties", {}).items():
        part = next(one for one in part.get("anyOf", [part]) if one.get("type") != "null")
        kept = {key: part[key] for key in ("type", "enum", "description") if key in part}
        properties[name] = {"type": "string"} | kept
        if "items" in part:
            properties[name]["items"] = {"type": "string"}
    schema = {"type": "object", "properties": properties, "additionalProperties": False}
    return schema | ({"required": full["required"]} if full.get("required") else {})


def descriptions(tool: Tool) -> dict[str, str]:
    """Of the parameters that have one of their own, or a fixed set of values."""
    described = {}
    for name, kind in _types(tool).items():
        for part in get_args(kind):
            if isinstance(part, msgspec.Meta) and part.description:
                described[name] = part.description
        if values := choices(tool, name):
            described[name] = ", ".join(values)
    return described


def choices(tool: Tool, name: str) -> list[str]:
    kind = _types(tool)[name]
    return [c for k in (kind, *get_args(kind)) if get_origin(k) is Literal for c in get_args(k)]


def is_switch(tool: Tool, name: str) -> bool:
    return get_args(_types(tool)[name])[:1] == (bool,)


@cache
def _types(tool: Tool) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(tool.query)}
