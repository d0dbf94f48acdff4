"""Private keys, whole or cut, and other secrets that come as a block."""

from readback.privacy.redaction.markers import MASK
from readback.privacy.redaction.rule import LINE_END, NEXT_LINE, QUOTE, Rule, hex_noise, noise

# What lies between the lines of a key in a diff, a listing, a comment or a string constant.
_GAP = rf"(?:(?<!\w)\d{{1,7}}[\t→:|]|[^A-Za-z0-9/{MASK}]|//(?=[ ])){{1,80}}"
_FULL_LINE = r"(?P<secret>[A-Za-z0-9/][A-Za-z0-9+/=]{19,}+)"
_SHORT_LINE = r"(?P<secret>[A-Za-z0-9/][A-Za-z0-9+/=]{0,18}+)"
_ANY_LINE = r"(?<![A-Za-z0-9/])(?P<secret>[A-Za-z0-9/][A-Za-z0-9+/=]*)(?![\w+/=])"
_LABEL = r"(?:[A-Z0-9]{1,12}[ ]){0,3}(?:PRIVATE|SECRET|Static)[ ](?i:key)(?:[ ]BLOCK|[ ]V1)?"
_ARMOUR_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment):[^\r\n\v]{0,200}+"
# A short last line is told from the next sentence by its mixed case, or by the footer after it.
_LAST_LINE = (
    rf"(?:(?=[\w+/=]{{1,19}}{_GAP}END)|(?=[\w+/]{{1,18}}[A-Z\d=])(?!END|BEGIN)){_SHORT_LINE}"
)


def _armour(edge: str) -> str:
    return f"-----{edge} RSA PRIVATE KEY-----"


RULES = (
    Rule(
        "private-key",
        "begin",
        rf"BEGIN[ ]{_LABEL}(?:{_GAP}+(?:{_ARMOUR_HEADER}|{_FULL_LINE}"
        rf"|{_LAST_LINE}(?![ ][a-z]|[\w+/=:(])))++",
        hides=f"+{_armour('BEGIN')}\n+«{noise(64)}»\n+«{'A' * 64}»\n+«Qw==»\n+\n+That is all.",
        keeps=f"A key starts with {_armour('BEGIN')} and ends with {_armour('END')}.",
        gate=r"BEGIN [\w ]{0,40}(?i:key)",
    ),
    Rule(
        "private-key",
        "end",
        # Read from right to left: the last line, the full ones, and a first one that was cut.
        rf"(?<=(?:(?=[\w+/]{{1,18}}[A-Z\d]){_ANY_LINE}(?<!KEY|BLOCK){NEXT_LINE})?"
        rf"(?:{_ANY_LINE}(?<=[\w+/=]{{20}}){_GAP})++(?:{_ANY_LINE}{_GAP})?)END[ ]{_LABEL}",
        hides=f"«{'A' * 64}»\n«Qw==»\n{_armour('END')}",
        keeps=f"{_armour('BEGIN')}\n...\n{_armour('END')}",
        gate=r"END [\w ]{0,40}(?i:key)",
    ),
    Rule(
        "private-key",
        "private",
        rf"Private-Lines:[ ]\d+(?:{NEXT_LINE}(?P<secret>[A-Za-z0-9+/=]++){LINE_END})++",
        hides=f"Private-Lines: 1\n«{'A' * 44}»\nPrivate-MAC: 00",
        keeps="Private-Lines: is a field of PuTTY's format",
        gate=r"Private-Lines",
    ),
    Rule(
        "keychain",
        "svce password",
        rf"(?:svce\\?\"<blob>(?s:.){{1,800}}?data:{NEXT_LINE}|password:[ ](?=0x))"
        rf"(?:(?P<secret>0x[0-9A-F]++)[ ]{{0,2}})?"
        rf"(?:{QUOTE}(?P<secret>[^\r\n\v]+?){QUOTE}{LINE_END})?",
        hides=f'"svce"<blob>="app"\ndata:\n"«hunter2»"\n'
        f'password: «0x{hex_noise(8).upper()}»  "«abcd»"',
        keeps='data:\n"a plain string"',
        gate=r"svce|password: 0x",
    ),
    Rule(
        "password-hash",
        "$",
        r"(?P<secret>\$(?:2[abxy]|[156y]|apr1|argon2i?d?|scrypt|pbkdf2[\w-]{0,8})\$[\w./$=,+-]{20,}+)",
        hides=f"bob:«$2b$12${noise(53)}»",
        keeps="bcrypt hashes start with $2b$12$",
        gate=r"\$[\w-]{1,14}\$[\w./$=,+-]{20}",
    ),
)
