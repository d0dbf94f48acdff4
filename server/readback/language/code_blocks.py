"""Takes fenced code out of what a model wrote for a model, and puts it back.

This is a privacy boundary, so a fence counts wherever it stands, and one left open runs to the end.
"""

from collections.abc import Iterator

from readback.matching import lazy

CODE_BLOCK = "[code block]"
_FENCE = lazy(r"(?m) (?P<fence> ```++ | ~~~++ ) (?P<language> [\w+#.-]*+ [ \t\r]*+ $ )?")


def set_aside(text: str) -> str:
    if "```" not in text and "~~~" not in text:
        return text
    kept: list[str] = []
    position = 0
    for start, end in _blocks(text):
        kept += (text[position:start], CODE_BLOCK)
        position = end
    return "".join(kept) + text[position:]


def put_back(text: str, original: str) -> str:
    blocks = (original[start:end] for start, end in _blocks(original))
    first, *others = text.split(CODE_BLOCK)
    return first + "".join(next(blocks, CODE_BLOCK) + part for part in others)


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """A quoted Markdown file has fences of its own, which models do not make shorter."""
    start, depth, opening = 0, 0, ""
    for found in _FENCE().finditer(text):
        if not depth:
            start, depth, opening = found.start(), 1, found["fence"]
        elif found["fence"].startswith(opening) and found["language"] is not None:
            depth += 1 if found["language"].strip() else -1
            if not depth:
                yield start, found.end()
    if depth:
        yield start, len(text)
