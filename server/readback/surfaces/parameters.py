"""A tool's parameters, read from its query type, for MCP, the command line and the docs."""

from typing import Any

import msgspec

from readback.answers.catalog import Tool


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
