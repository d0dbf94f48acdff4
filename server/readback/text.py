"""Small pieces of wording, for everyone who writes a line for a person or a model."""

_LONG_WORD = 32


def clip(text: str, length: int) -> str:
    """One line of at most `length` characters, cut at a word where there is one near."""
    line = " ".join(text[: 8 * length].split())
    if len(line) <= length:
        return line
    return whole_words(line, length - 1) + "…"


def whole_words(text: str, length: int) -> str:
    """The start of a text, up to a space near `length`, else to a joint in a long name or path."""
    if len(text) <= length:
        return text
    nearest = max(length - _LONG_WORD, length // 3)
    for joints in (" \n", "/\\._-:,;=("):
        if (end := max(text.rfind(joint, nearest, length + 1) for joint in joints)) > 0:
            return text[:end]
    return text[:length]


def count(number: int, noun: str) -> str:
    plural = "es" if noun.endswith(("x", "ch")) else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def rounded(number: int) -> str:
    for size, unit in ((10**9, "B"), (10**6, "M"), (10**3, "k")):
        if number >= size:
            return f"{number / size:.1f}{unit}"
    return str(number)


def joined(separator: str, *parts: object) -> str:
    """Joins the parts that are text, so that one can be written `condition and text`."""
    return separator.join(part for part in parts if part and isinstance(part, str))


def headed(label: str, text: str) -> str:
    """A headline: what was looked at, if that was not everything, and then what was found."""
    return f"{label}: {text}" if label else text[:1].upper() + text[1:]


def indent(text: str, width: int = 4) -> str:
    return text.replace("\n", "\n" + " " * width)
