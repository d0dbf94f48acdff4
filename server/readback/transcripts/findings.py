"""A workflow's agent reports only through one call, whose input may have any shape."""

from collections.abc import Iterator
from typing import Any

from readback.language.code_blocks import CODE_BLOCK, set_aside
from readback.matching import lazy
from readback.transcripts.lines import part
from readback.transcripts.records import Block

REPORTER = "StructuredOutput"
_DEEPEST = 6
_NAMES_A_BODY = lazy(r"(?i) code | snippet | diff | patch | content | output | source | stdout")
_INDENTED_LINE = lazy(r"\n (?: \t | [ ]{2} ) (?! \s* [-*] [ ] )")


def findings_in(block: Block) -> str:
    """A line for each text, under its field's name. Code is set aside, as in any report."""
    return "\n".join(_texts(part(block.input, dict[str, Any]), "", 0))


def _texts(value: object, name: str, depth: int) -> Iterator[str]:
    if isinstance(value, str) and (text := set_aside(value).strip()):
        is_body = _NAMES_A_BODY().search(name) or _INDENTED_LINE().search(text)
        yield f"{name}: {CODE_BLOCK if is_body else text}"
    elif isinstance(value, dict | list) and depth < _DEEPEST:
        for inner, one in value.items() if isinstance(value, dict) else ((name, v) for v in value):
            yield from _texts(one, inner, depth + 1)
