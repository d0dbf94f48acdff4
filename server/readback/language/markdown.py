"""Sentences and plain text out of Markdown."""

from readback.matching import lazy

_FENCE = lazy(r"\n [ \t]*+ (?P<fence> `{3,}+ | ~{3,}+ ) [^`\n]*+ (?!`)")
_SENTENCE = lazy(
    r"""(?: [^.!?。！？`]++
          | ` [^`]{0,200}+ `                               # code may hold any punctuation
          | \. (?: (?<=e\.g\.) | (?<=i\.e\.) | (?<=\bvs\.) | (?<=\bDr\.) )
          | [.!?]++ (?! [*_"”')]{0,3}+ (?: \s | \Z ) )     # inside a name, number or address
          | `
        )*+
        (?: [.!?。！？]++ [*_"”')]{0,3}+ )?"""
)
LIST_MARKER = lazy(r"[ \t]*+ (?: [-*+•] | \d{1,2}[.)] | \(?[A-Za-z]\) ) [ \t]++")
_LINK = lazy(r"!? \[ (?P<label> [^\[\]\n]{0,200}+ ) \] \( [^()\s]{0,500}+ \)")
_MARKUP = lazy(
    r"""` (?P<code> [^`\n]{1,200}+ ) `
      | (?<!\w) (?P<mark> \*{1,3}+ | ~~ | _(?!_) )
        (?P<stressed> [^\s*_] [^*\n]{0,200}? ) (?P=mark) (?!\w)
      | \*\*
      | [\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]"""
)
_MARKS = lazy(
    r"""(?m) ^ [ \t]*+ (?: \#{1,6}+ [ ] | `{3,}+ \w*+ | > [ ] | [-*+] [ ] | [-|: ]{4,}+ $ )
      | \*\* (?! / ) (?<! /\*\* ) | `"""
)


def unmarked(text: str) -> str:
    """Return `text` without the marks of headings, lists, fences, code and bold, in one pass."""
    return _MARKS().sub("", text)


def without_code_blocks(text: str) -> str:
    """Return `text` with an empty line in place of each fenced block."""
    if "```" not in text and "~~~" not in text:
        return text
    text = f"\n{text}"
    kept: list[str] = []
    start, opening = 1, ""
    for line in _FENCE().finditer(text):
        if not opening:
            kept.append(text[start : line.start()])
            opening = line["fence"]
        elif line["fence"].startswith(opening):
            start, opening = line.end(), ""
    return "\n".join(kept if opening else [*kept, text[start:]])


def sentences(line: str) -> list[str]:
    """Return the sentences of one line, verbatim, without its list marker."""
    marker = LIST_MARKER().match(line)
    found = _SENTENCE().findall(line, marker.end() if marker else 0)
    return [sentence for sentence in map(str.strip, found) if sentence]


def plain(text: str) -> str:
    """Return `text` without links, emphasis, backticks and emoji."""
    unlinked = _LINK().sub(r"\g<label>", text) if "](" in text else text
    return " ".join(_without_markup(unlinked).split())


def _without_markup(text: str) -> str:
    if text.isascii() and not ("`" in text or "*" in text or "_" in text or "~" in text):
        return text
    return _MARKUP().sub(
        lambda match: match["code"] or _without_markup(match["stressed"] or ""), text
    )
