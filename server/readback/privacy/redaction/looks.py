"""What a string looks like, taken alone: generated, chosen as a password, or a stand-in."""

from readback.matching import compiled
from readback.privacy.redaction.markers import MASK

LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
DIGITS = "0123456789"

_STAND_IN = r"""(?x)
  # Shell variables
    \$(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d|env:\w+)(?:[/.:@$\s-].*)? | %\w+%
  # Templates and format strings
  | .*(?:\$[{(]|\{\{|\#\{|\\\().* | \{[A-Za-z_.\[\]'"()]*(?:![rs]|\+?\d\]?)?(?:\}.*)?
  | %(?:\(\w+\))?[sdvq] | :[a-z_]+ | ![A-Z]?[a-z]+ | \\u[0-9a-f]{4}.*
  # Locations
  | \.{1,2}/.* | /[a-z.][a-z._-]*(?:/.*)? | /[A-Z][a-z]+/.* | ~/.* | [A-Za-z]:\\.* | arn:.*
  | [a-z][a-z\d+]*://.* | [\w./-]+\.(?:json|ya?ml|toml|txt|pem|key|env|md|py|[jt]sx?|go|rs|sh)
  # Placeholders, and a marker that a snippet has cut
  | <[\w |/.-]*>.* | <[A-Za-z_ </-]* | \[[A-Za-z _-]*\]? | \[redacted:.*
  | (?!.*[!@#$%^&]{3})[\W_]+ | (\W)\1+
  | (?i:(?:[a-z\d]{1,8}[_-]){0,3}(?:x{3,}[x_-]*|\*{3,}\w{0,4}|\.{3}|…) | (?:.*[_-])?your[_ -].*
      | .*[_ -]here | placeholder | redacted\b.* | null | none | nil | undefined | true | false
      | string)
  # Regular expressions
  | .*(?:\[(?:\^|a-z|A-Z|0-9)|0-9a-z).*
"""
# Words of the trade that mix letters and digits as a password does.
JARGON = r"""(?xi)
    (?:sha|md|aes|rsa|base|utf|u?int|float|argon|pbkdf|oauth|ed|x|p|[hre]s|tls|https?|ipv|ec|s|k|i|e
      |win|arm|amd|python|node|java|vue|sqlite|psycopg|boto|auth|ripemd|blake|chacha|secp|bip|pkcs
      |rfc|iso|cve|cwe|gpt|v|ext|log|web|fido|route|line|step|phase|option|user|es|html|css|mp
      |poly|iphone|windows)
    -?\d+[a-z]{0,4}\d?(?!-[\da-f]{4}-)(?:[_.-].*|\?)?
  | \d+[a-z]{1,3} | 1password | \d+[+-][a-z-]+ | (?-i:[A-Z]{2,8}-\d+) | \#\d+ | @[a-z/-]+
  | [\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,} | [\w-]+@v?\d+\..*
  | [a-z-]+@(?:sha\d+(?::.*)?|[\da-f]{12,}|[a-z]+(?:-\d+){2,}) | (?:iphone|windows)\d+!
"""
# Random, but made to be quoted: ids of API objects, ULIDs, content digests and public keys.
PUBLIC_ID = (
    r"(?:(?:srv|mcp)?toolu|msg|msgbatch|req|call|resp|run|thread|asst|file|session|cse|env|user|org"
    r"|cus|sub|price|prod|evt|acct|ch|in|pm|pi|cs|txn|pk|dpl|prj|team|chatcmpl|agent|[A-Z]{1,4}(?=_kw))"
    r"[_-](?!.*secret).*|sha\d+-.*|[0-7][0-9A-HJKMNP-TV-Z]{25}|c[a-z\d]{24}|0x[\da-fA-F]+"
    r"|.*(?:abcdefgh|ABCDEFGH).*"
)
# To the rules, the `\n` of `C:\new` looks like any other escaped line break.
IN_WINDOWS_PATH = r"(?:\b[A-Z]:|\\\w+)(?:[\\\v\t][\w .-]*)*[\\\v\t]$"


def words_of(name: str) -> list[str]:
    """Split `dbPassword2` or `DB_PASSWORD_2` into lower-case words and numbers."""
    return [word.lower() for word in compiled(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+").findall(name)]


def is_stand_in(value: str) -> bool:
    """Whether a value is a reference, a placeholder or a location rather than a secret."""
    return value.startswith(MASK) or bool(compiled(_STAND_IN).fullmatch(value[:256]))


def is_hex(value: str) -> bool:
    return not value.strip("0123456789abcdefABCDEF-")


def looks_random(value: str) -> bool:
    """Whether too little of a string can be pronounced for it to be made of words."""
    words = words_of(value[:512])
    letters = [word for word in words if not word.isdigit()]
    readable = sum(len(word) for word in letters if _is_readable(word))
    length = sum(map(len, letters))
    if not length:
        return False
    # A name has few breaks between its words, whether or not they are abbreviated.
    breaks = len(words) - len(compiled(r"[A-Za-z\d]+").findall(value[:512]))
    is_choppy = breaks * 5 >= sum(map(len, words))
    return readable < length * (0.62 if is_choppy else 0.2) and max(breaks, length // 8) >= 2


def _is_readable(word: str) -> bool:
    if len(word) < 3:
        return word in ("id", "to", "of", "is", "in", "on", "by", "or", "at", "no", "ui", "db")
    return not compiled(
        r"^[^aeiouy]+$|[^aeiouy]{5}|^[^aeiouys][^aeiouyhlrw]|q[^ul]|[jvz][^aeiouy]"
    ).search(word)


def looks_generated(value: str) -> bool:
    """Whether a value is long and random enough to be a key."""
    if len(value) < 16 or " " in value or is_stand_in(value):
        return False
    if is_hex(value):
        return not value.isdigit()
    # A cache key is several words and a hash.
    return looks_random(value) and len(compiled(r"(?:^|[.-])[a-z]{4,}(?=[.-])").findall(value)) < 2


def looks_like_password(value: str) -> bool:
    """Whether a word mixes letters with digits or symbols, and is no term, path or code."""
    if len(value) < 5 or " " in value or not compiled(r"[A-Za-z]").search(value):
        return False
    if not compiled(r"[\d@#$%^&!]|\w[*+?~]\w").search(value) and not looks_generated(value):
        return False
    is_code = compiled(
        r"-.*|[A-Za-z_.]+[(\[=].*|[\w./-]+\.[a-z]{1,4}(?::[\d:-]+)?|[a-z]+!"
    ).fullmatch
    return not (
        is_stand_in(value) or compiled(JARGON).fullmatch(value[:256]) or is_code(value[:256])
    )


def stands_out(text: str) -> bool:
    """Whether a word that is merely near a cue is more likely a password than a name."""
    is_name = compiled(r"[a-z\d]+(?:[_.:/-][a-z\d]+)+|[A-Z\d_]+|.*[/=(]\w*[/=(].*").fullmatch
    is_git_hash = is_hex(text) and len(text) in (7, 8, 40)
    return looks_like_password(text) and not (is_name(text) or is_git_hash)
