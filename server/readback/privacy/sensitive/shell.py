"""Just enough shell syntax to see which programs a script runs, and on what."""

import re
from collections.abc import Iterator

_TOKEN = (
    r"""(?s)(?P<end>\$\(|[|;()`\n]|(?<![<>])&(?!>))|(?P<redirect>\d?(?:<+|&?>+&?))"""
    r"""|(?:'[^']*+'|"(?:\\.|[^"\\])*+"|\\.|\$(?!\()|[^\s|;&()`<>$\\])++"""
)
_HEREDOC = r"""(?<!<)<<-?[ \t]*(['"]?)(\w+)\1"""


def without_heredocs(script: str) -> tuple[str, list[tuple[str, str]]]:
    """Split a script from its here-documents, each with the line that opens it."""
    kept, documents = [], []
    lines = iter(script.split("\n"))
    for line in lines:
        kept.append(line)
        if opening := re.search(_HEREDOC, line):
            body = []
            for inner in lines:
                if inner.strip() == opening[2]:
                    break
                body.append(inner)
            else:
                # With no closing line this was a shift or quoted text, and the rest is script.
                kept += body
            documents.append((line, "\n".join(body)))
    return "\n".join(kept), documents


def simple_commands(script: str) -> Iterator[list[str]]:
    """Yield the words of each simple command, without the files that it writes to."""
    words: list[str] = []
    is_target = False
    for token in re.finditer(_TOKEN, script + "\n"):
        if token["end"]:
            if words:
                yield words
            words = []
        elif token[0] == "<":
            words.append("<")
        elif not (token["redirect"] or is_target):
            words.append(token[0])
            if token[0].startswith(('"', "$")) or '="' in token[0]:
                for inner in re.findall(r"\$\(([^()]*)\)", token[0]):
                    yield from simple_commands(inner)
        is_target = ">" in (token["redirect"] or "")


def program_of(word: str) -> str:
    name = unquoted(word).replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    return "python" if name.startswith("python") else name


def unquoted(word: str) -> str:
    if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"":
        return word[1:-1].replace('\\"', '"')
    return word
