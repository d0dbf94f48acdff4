"""How much a word looks like a key or a password, before anything around it is read."""

from enum import IntEnum
from functools import lru_cache

from readback.matching import compiled, word_set
from readback.privacy.redaction.looks import (
    DIGITS,
    JARGON,
    LETTERS,
    PUBLIC_ID,
    is_hex,
    is_stand_in,
    looks_like_password,
    looks_random,
    words_of,
)


class Grade(IntEnum):
    NONE = 0
    WEAK = 1  # as often an id or a name: a uuid, a git hash, `hunter2`
    FAIR = 2  # `maple-cobalt-42`
    HIGH = 3  # seldom anything else: 32 hex digits, `Summer@2024`


UUID = r"(?i:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})"
SERIAL = r"(?=.{0,16}[A-Z]\d)[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){2,7}"
_SIGN = r"[!@#$%^&*?+~]"

# Names in code are made of these. People make passwords of other words.
_TRADE_WORDS = word_set("""
    abc account action agent alpha amd android angular api app arm array attempt auth backend backup
    batch beautifulsoup beta bg border branch bucket buffer bug build button byte cache call case
    centos change chapter check child chrome class claude client cluster col color column commit
    component config container content context controller copy core count cuda customer darwin data
    database day debian debug default demo deploy dev device different doc docker draft dummy east
    element entry env error event example exercise fake feat feature fedora field figure file
    firefox fix float foo form format frontend func gemini get gray grid group handler hash header
    host hotfix http image index input instance int invalid invoice ios iphone issue item java jdk
    job kernel key label latest layer lesson level lib line linux list llama load local log macos
    main manager master merge message migration mock mode model module mongo mysql name net neutral
    new node nonexistent north number object office old option order output package page param parse
    part patch phase php pod port post postgres postgresql problem prod product project pull python
    query question qwen raspberrypi react read record redis release report request resnet response
    result review ring round row rule run sample scenario schema screen screenshot section server
    service session set slate snapshot south sprint sql stage staging state status step store string
    studio sub system table tag tailwindcss task team temp test text ticket time tmp token tool
    toolu type ubuntu unknown update user util uuid value var version view web week west windows
    worker write xyz zinc
""")
_LONG_TRADE_WORDS = tuple(word for word in _TRADE_WORDS if len(word) >= 4)
# Sizes, standards and statuses: `readInt32`, `toIso8601`, `NotFound404`.
_TRADE_NUMBERS = word_set(
    "16 32 64 86 128 256 384 512 1024 2048 4096 1305 8601 3339 25519 401 404 500"
)
# Made up for a test, a term, or one of a row of machines.
_MADE_UP = r"(?i:1234567|a1b2c3|abcdef)|25519|\dx\d+[Bb]$|^[a-z]{1,9}0\d$|^[a-z-]+-0\d$"
_RESPELT = r"[A-Z](?:[a-z]*[01345]{1,2}(?=[a-z])){2,}[a-z]+\d*"
# As Apple's keychain makes them.
_KEYCHAIN = r"(?=.*[a-z]{4})(?=.*[A-Z])[^\W_]{6}(?:-[^\W_]{6}){2}"
_WORDS_AND_DIGITS = r"(?:[a-z]{8,24}|[A-Z][a-z]{4,24}|(?:[A-Z][a-z]{2,}){2,4})\d{2,6}"
_NOT_A_PASSWORD = r"""(?x)
  # A version, a pinned commit, a picture's scale, a link to a line
    [a-z][\w-]*@(?:[v^~]?\d{1,3}(?:\.[\w.-]*)?|[\da-f]{7,}) | .*@\d+x\b.* | .*\#L\d+(?:-L\d+)?
  # An expression, a variable, an attribute, a pattern of names
  | [\w-]+[*+^~?&]\d{1,4} | [a-z]+(?:[A-Z][a-z]+|_[a-z]+|\d)*+(?:[*+^&?]\d*+)++ | .*(?:&&|\+\+).*
  | [$%&*\#@^~+?!]+[a-z_][\w.-]* | [&*][A-Z]\w+ | [a-z]\w*\.\w*[A-Z]\w*
  | [a-z]\w*\.[A-Za-z_]{2}(?![a-z.]*\d+$).* | [a-z\d_-]+\*
  # URL escapes, a revision, a colour, a network address, a hexadecimal number, a code point
  | .*%[2-7][\dA-F].*%[2-7][\dA-F].* | [A-Za-z]+%20\w* | [\da-f]{7,}[\^~!?]\d* | \#[\da-fA-F]+
  | [\da-f]+%\w+ | 0x\w+ | (?i:u\+?[\da-f]{4}).*
  # A file or a host, a version, a date, a number with a unit, a size
  | .*\.[a-z]{1,8}\d? | \w+\.(?:[a-z]{2,3}|jsonl?)[.\d-].* | .*\d\.\d.* | .*\d{4}-\d\d-\d\d.*
  | \d+[A-Za-z]{1,3}\d*[A-Za-z]? | \d+(?:-[a-z-]+|[a-z]{1,7}) | \d+[xX]\d+\w*
"""


def key_grade(word: str) -> Grade:
    """The grade of a uuid, a serial number or a long run of letters and digits."""
    if len(word) < 16 or len(set(word)) < 8 or word.isdigit() or word.startswith("0123456789"):
        return Grade.NONE
    if not word.isalnum():
        is_serial = compiled(SERIAL).fullmatch(word) and _is_patternless(word)
        return Grade.WEAK if is_serial or compiled(UUID).fullmatch(word) else Grade.NONE
    if is_hex(word):
        # Object ids have 24 digits, and git hashes 40.
        return Grade.HIGH if len(word) in (32, 48, 56, 64, 80, 96, 128) else Grade.WEAK
    if compiled(PUBLIC_ID).fullmatch(word) or not _is_patternless(word):
        return Grade.NONE
    return Grade.HIGH if len(word) >= 20 else Grade.WEAK


def _is_patternless(word: str) -> bool:
    """Whether digits or capitals are strewn through a word, as they never are in a name."""
    numbers = compiled(r"\d+").findall(word)
    if word.islower() or word.isupper():
        is_unreadable = compiled(r"(?i)[b-df-hj-np-tv-xz]{5}|q[^ul]").search(word)
        # Base32, in capitals, has few digits.
        return len(numbers) + bool(is_unreadable) + word.isupper() >= 3
    return bool(numbers) and (looks_random(word) or len(words_of(word)) * 5 >= len(word) * 2)


def is_term(word: str) -> bool:
    """Whether letters and digits are a term of the trade, such as `sha256`, or a numbered name."""
    if compiled(JARGON).fullmatch(word) and len(word) <= 8:
        return True
    return not compiled(r"\d\d").search(word) and is_of_the_trade(word)


@lru_cache(maxsize=4096)
def password_grade(word: str) -> Grade:
    if not 6 <= len(word) <= 64 or is_hex(word) or not compiled(r"\d").search(word):
        return Grade.NONE
    if compiled(_NOT_A_PASSWORD).fullmatch(word) or is_stand_in(word):
        return Grade.NONE
    if compiled(_MADE_UP).search(word):
        return Grade.WEAK
    if compiled(_KEYCHAIN).fullmatch(word):
        return Grade.HIGH
    if is_scrambled(word):
        return Grade.HIGH if len(word) >= 12 or has_sign(word) else Grade.FAIR
    if not looks_like_password(word) and not (word[0].isupper() and word.count("@") > 1):
        return Grade.NONE
    return _with_sign(word) if has_sign(word) else _without_sign(word)


def has_sign(word: str) -> bool:
    return bool(compiled(_SIGN).search(word))


def is_scrambled(word: str) -> bool:
    """Whether a word is what a password manager makes, though too short to be sure of."""
    if len(word) < 8 or word.islower() or word.isupper() or compiled(r"[_.-].*[_.-]").search(word):
        return False
    pieces = words_of(word)
    is_choppy = len(pieces) >= 5 and len(pieces) * 3 >= sum(map(len, pieces))
    has_prefix = compiled(r"[a-z]{2,}[_.-]").match(word)
    return is_choppy and not has_prefix and looks_random(word)


def _with_sign(word: str) -> Grade:
    stem = word.rstrip("!")
    if not has_sign(stem) and (stem.islower() or stem.isupper()):
        # It may only end a sentence: "it runs on postgres16!"
        return _without_sign(stem)
    if found := compiled(r"([A-Za-z][\w-]*?)[#!]\d+").fullmatch(word):
        # So issues and merge requests are written.
        if is_of_the_trade(found[1]) or found[1].isupper():
            return Grade.NONE if "#" in word else Grade.WEAK
        is_usual = word[0].isupper() and compiled(r"!|#(?:19|20)\d\d$|#123").search(word)
        return Grade.HIGH if is_usual else Grade.FAIR
    return Grade.HIGH if len(word) >= 8 else Grade.FAIR


def _without_sign(word: str) -> Grade:
    if word.isupper():
        return Grade.NONE
    if compiled(r"[_.-]").search(word):
        return _joined(word)
    if is_of_the_trade(word):
        is_fixture = compiled(r"[A-Za-z]+(?:123\d*|\d{4})").fullmatch(word)
        return Grade.WEAK if is_fixture else Grade.NONE
    if compiled(_WORDS_AND_DIGITS).fullmatch(word):
        letters, number = word.rstrip(DIGITS).lower(), word.lstrip(LETTERS)
        may_be_name = letters.startswith(_LONG_TRADE_WORDS) or letters.endswith(_LONG_TRADE_WORDS)
        return (
            Grade.FAIR if may_be_name or number in _TRADE_NUMBERS or len(word) < 10 else Grade.HIGH
        )
    # Digits between two words, or in place of letters.
    between = compiled(r"[A-Z]?[a-z]{3,}(\d{2,4})[A-Z]?[a-z]{4,}").fullmatch(word)
    if (between and between[1] not in _TRADE_NUMBERS) or compiled(_RESPELT).fullmatch(word):
        return Grade.HIGH if len(word) >= 10 else Grade.FAIR
    is_fair = compiled(r"[A-Za-z]{4}\d\d|^\d\d+[A-Za-z]{5}|\d[A-Za-z]+\d").search(word)
    # Variables are numbered 1 and 2.
    is_fair = is_fair or compiled(r"[A-Z][A-Za-z]{8,}\d|[a-z]{9,}[03-9]").fullmatch(word)
    return Grade.FAIR if is_fair and len(word) >= 8 else Grade.WEAK


def _joined(word: str) -> Grade:
    """The grade of words and digits with dashes, dots or underscores between them."""
    is_phrase = compiled(r"(?:[A-Za-z]{3,12}\d{0,4}[_.-]){1,4}[A-Za-z]{0,12}\d{0,6}").fullmatch(
        word
    )
    is_numbered_name = compiled(r"[a-z]+[_.-]\d+|.*[_.-]v\d+").fullmatch(word)
    if not is_phrase or is_numbered_name or is_of_the_trade(word):
        return Grade.NONE
    if not compiled(r"\d\d").search(word):
        return Grade.WEAK if compiled(r"[A-Z]|[_.-]\d$").search(word) else Grade.NONE
    return Grade.HIGH if compiled(r"[A-Z][a-z]+[_-][A-Z][a-z]").match(word) else Grade.FAIR


def is_of_the_trade(word: str) -> bool:
    return not _TRADE_WORDS.isdisjoint(words_of(word))
