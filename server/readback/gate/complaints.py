"""Says what is wrong with an argument in the caller's terms, where msgspec uses Python's."""

import msgspec
from msgspec import inspect

from readback.catalog import Tool
from readback.errors import UsageError
from readback.text import clip


def complaint(tool: Tool, given: dict[str, object], *, as_command: bool) -> UsageError:
    """About the first argument that is missing, or that its type refuses."""
    asked = tool.named(as_command=as_command)
    advice = f"See `readback help {tool.command}`." if as_command else f"Call {asked} again."
    for field in msgspec.structs.fields(tool.query):
        name = f"`{field.name}`"
        if as_command:
            name = field.name.upper() if field.name == tool.argument else f"--{field.name}"
        if field.name not in given:
            if field.required:
                return UsageError(f"{asked} needs {name}. {advice}")
            continue
        try:
            msgspec.convert(given[field.name], field.type, strict=False)
        except msgspec.ValidationError:
            wanted, value = _wanted(inspect.type_info(field.type)), clip(str(given[field.name]), 40)
            return UsageError(f"{name} takes {wanted}, not '{value}'. {advice}")
    return UsageError(f"{asked} does not take these arguments together. {advice}")


def _wanted(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata():
            return _wanted(kind.type)
        case inspect.UnionType():
            return _wanted(kind.types[0])
        case inspect.LiteralType():
            return f"one of {', '.join(map(str, kind.values))}"
        case inspect.IntType(ge=int(least), le=int(most)):
            return f"a whole number from {least} to {most}"
        case inspect.StrType(max_length=int(most)):
            return f"text of up to {most} characters"
        case inspect.ListType(max_length=int(most)):
            return f"up to {most} values, each {_wanted(kind.item_type)}"
        case inspect.BoolType():
            return "true or false"
    return "another kind of value"
