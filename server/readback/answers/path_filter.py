"""A path, a fragment of one or a glob, as a condition on events."""

import os

_PATH = "replace(events.path, '\\', '/')"


def path_condition(typed: str) -> tuple[str, list[object]]:
    """Letter case and the direction of slashes do not matter."""
    text = os.path.expanduser(typed.strip()).replace("\\", "/").removeprefix("./")
    if not text:
        return "1", []
    contains = f"{_PATH if '/' in text else 'events.path'} LIKE ? ESCAPE '^'"
    if not any(sign in text for sign in "*?["):
        return contains, [like(text)]
    # Brackets are also common in real names, such as app/[id]/page.tsx.
    glob = text.replace("**/", "*").replace("[!", "[^").lower()
    glob = glob if glob.startswith(("/", "*")) or glob[1:2] == ":" else f"*/{glob}"
    return f"({contains} OR lower({_PATH}) GLOB ?)", [like(text), glob]


def like(text: str) -> str:
    """A LIKE pattern, with ^ as its escape, for text anywhere in a value."""
    return "%" + text.replace("^", "^^").replace("%", "^%").replace("_", "^_") + "%"
