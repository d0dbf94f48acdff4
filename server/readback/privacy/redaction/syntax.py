"""Pieces of pattern that several families of rules share."""

from readback.privacy.redaction.markers import MASK

# Backslashes come before a quote in JSON-escaped text, once or twice escaped.
QUOTE = r"""\\{0,3}["'`]"""
LINE_END = r"(?=[ \t]*(?:[\r\n\v]|\Z))"
# A line break with the margin that a diff, a numbered listing or a quotation puts after it.
NEXT_LINE = r"[ \t]*+(?:\r?\n|\v{2,4}+)[ \t]*+(?:\d{1,7}[\t→:|])?[+>-]?[ \t]*+"

# The look-arounds tell a literal from the gap between two, as in `ask("Password: ", "x")`.
QUOTED = (
    rf"""(?:[bruf@$](?=["']))?(?P<quote>"{{3}}|'{{3}}|{QUOTE})(?![\s),;\]}}])"""
    r"""(?P<secret>(?:(?!(?P=quote))(?:\\{3}["']|\\.|[^\r\n]))++)"""
    rf"(?P=quote)(?![A-Za-z0-9{MASK}])"
)
# Ends at white space, at a closing quote or tag, or where the next `&name=` or `;Name=` begins.
BARE = (
    rf"(?:{QUOTE}(?=[\w$]))?(?P<secret>(?:"
    r"""(?![&;,][A-Za-z][\w ]{1,24}=|%26)[^\s"'`<\\，。、]|["'<\\](?=\w)|\\(?![\s"'\\])"""
    r"){1,256}+[\w+/-]*+)"
)
VALUE = rf"(?:{QUOTED}|{BARE})"
