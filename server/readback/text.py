"""Small pieces of wording, for everyone who writes a line for a person or a model."""


def clip(text: str, length: int) -> str:
    """One line of at most `length` characters, cut at a word where there is one near."""
    line = " ".join(text[: 8 * length].split())
    if len(line) <= length:
        return line
    head = line[: length - 1]
    return (head.rpartition(" ")[0] if " " in head[-20:] else head) + "…"


def count(number: int, noun: str) -> str:
    plural = "es" if noun.endswith(("x", "ch")) else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def joined(separator: str, *parts: object) -> str:
    """Joins the parts that are text, so that one can be written `condition and text`."""
    return separator.join(part for part in parts if part and isinstance(part, str))


def indent(text: str, width: int = 4) -> str:
    return text.replace("\n", "\n" + " " * width)
