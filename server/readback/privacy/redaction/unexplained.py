"""Words shaped like a key or a password, which nothing explains as an id, a hash or a name.

The other rules start from a name or a phrase. These start from the value, so they work in any
language and for any program. The more a word looks like a secret, the less need be said about it.
"""

from collections.abc import Iterator

from readback.matching import compiled
from readback.privacy.redaction.grades import (
    SERIAL,
    UUID,
    Grade,
    has_sign,
    is_term,
    key_grade,
    password_grade,
)
from readback.privacy.redaction.key_evidence import evidence_on_key
from readback.privacy.redaction.looks import DIGITS, IN_WINDOWS_PATH, LETTERS, PUBLIC_ID, is_hex
from readback.privacy.redaction.password_evidence import evidence_on_password
from readback.privacy.redaction.rule import Guess, Match, Rule, Span, hex_noise
from readback.privacy.redaction.signals import THINGS, Signal, signal_of, words_in
from readback.privacy.redaction.surroundings import Evidence, Surroundings, is_error

_IN_WORD = f"{LETTERS}{DIGITS}_!@#$%^&*?+~.-"
# What is joined to a word on its left and right, up to a space or a quote.
_IN_FIELD = f"{_IN_WORD}/\\:="
_HOST = r"@(?:[\w-]+\.)*[A-Za-z][\w-]*$|@(?:\d+\.){3}\d+$|@$"
_INNER_HOST = r"\.(?:internal|local|lan|amazonaws\.com|\d+)$|@(?:localhost|db)\b"
# A whole text that is a path may have spaces in it.
_ONLY_A_PATH = r"(?:~?/|[A-Za-z]:[\\\v\t])(?!\S*(?:\.\w+|/s?bin/\S+) )[^\n]*"
_MORE_OF_KEY = r"(?:[.-](?=[a-z]*+[A-Z\d])[^\W_]{8,64}+){1,3}"
_ENOUGH = 3


def _may_start_key(word: str) -> bool:
    if len(word) in (4, 5, 6):
        return word.isupper() and not word.isalpha()
    return is_hex(word) if len(word) == 8 else len(word) >= 16 and not word.isalpha()


def _key(match: Match) -> Iterator[Span]:
    source, (start, end) = match.string, match.span()
    grade = key_grade(match[0])
    if not grade:
        return
    # Some keys have several random parts, as some ids do.
    if more := compiled(_MORE_OF_KEY).match(source, end):
        grade, end = Grade.WEAK, more.end()
    left, right = _joined_to(source, start, end)
    if _is_in_path(source, start, left, right) or compiled(r"[-_.+]\w").match(right):
        return
    prefix = _prefix_of_key(left)
    if prefix is None or _is_whole_text(source, start := start - len(prefix), end):
        return
    evidence = evidence_on_key(Surroundings(source, start, end))
    if evidence is Evidence.NAMED:
        yield start, end
    elif evidence is Evidence.HINTED or (grade + evidence >= _ENOUGH and "-" not in prefix):
        yield Guess(start, end)


def _prefix_of_key(left: str) -> str | None:
    """An issuer's prefix, such as `acme_live_`, or None if the value is part of a name or an id."""
    found = compiled(r"(?:(?<![\w.-])-(?:[A-Za-z]$)?)?([\w.-]*)$").search(left)
    prefix = found[1] if found else ""
    if not prefix:
        return None if left.endswith(("@", "#")) else ""
    words = words_in(prefix)
    is_name = not compiled(r"(?:[A-Za-z][A-Za-z\d]{0,11}[_-]){1,2}").fullmatch(prefix)
    is_id = compiled(PUBLIC_ID).fullmatch(prefix) or Signal.ID in map(signal_of, words)
    return None if is_name or is_id or words[0] in THINGS else prefix


def _may_be_in_password(word: str) -> bool:
    if word.isalpha() or not 4 <= len(word) <= 64 or word.isupper() or is_hex(word):
        return False
    return not is_term(word)


def _password(match: Match) -> Iterator[Span]:
    source = match.string
    start, end = word_around(source, match.start())
    is_login = False
    if "@" in source[start:end] and (host := compiled(_HOST).search(source[start:end])):
        # In `user:password@host` the password ends at the host, and an error may echo half of it.
        is_login = bool(compiled(r"\w[:/]").fullmatch(source, max(0, start - 2), start))
        is_inner = compiled(_INNER_HOST).search(host[0])
        if is_login or (is_inner and is_error(Surroundings(source, start, end))):
            end = start + host.start()
        elif "." in host[0]:
            return
    word = source[start:end]
    grade = password_grade(word)
    if not grade or compiled(r"[(\[]|=[^\s`]").match(source, end):
        return
    # A message that is one such word answers a question in the message before it.
    is_answer = len(source) < 48 and source.strip() == word and len(word) >= 8
    is_sure = has_sign(word) and (grade is Grade.HIGH or (is_answer and grade is Grade.FAIR))
    evidence = _evidence_on_password(source, start, end, is_login=is_login, is_sure=is_sure)
    if evidence is Evidence.NAMED or (is_sure and evidence is not None):
        yield start, end
    elif evidence is not None and grade + evidence >= _ENOUGH:
        yield Guess(start, end)


def _evidence_on_password(
    source: str, start: int, end: int, *, is_login: bool, is_sure: bool
) -> Evidence | None:
    """Return None for a part of a path, which stays whatever it looks like."""
    left, right = _joined_to(source, start, end)
    if is_login and compiled(r"(?:.*=)?(?!mailto)[\w.]+[:/]").fullmatch(left):
        return (
            None if compiled(r"@(?:sha\d|v\d|main|master|latest)").match(right) else Evidence.HINTED
        )
    # `bob/Summer@2024` is a user and a password, and `acme/Shop#2024` an issue.
    is_pair = left in ("root/", "admin/") or (
        is_sure
        and compiled(r"(?:.*[=:])?[\w.@-]+/").fullmatch(left)
        and not compiled(r"#\d+$").search(source, start, end)
    )
    if _is_in_path(source, start, left, right) and (right.strip(".:") or not is_pair):
        return None
    if not is_sure and _may_be_name(source, start, end):
        return None
    return evidence_on_password(Surroundings(source, start, end))


def _may_be_name(source: str, start: int, end: int) -> bool:
    """Whether a word stands where a user's name does, or at the end of a path with spaces in it."""
    return bool(
        _is_whole_text(source, start, end)
        or compiled(r":[A-Za-z]").match(source, end)
        or (len(source) < 512 and compiled(_ONLY_A_PATH).fullmatch(source))
        or compiled(r"[/\\](?:[A-Z][a-z]+ ){1,3}$").search(source[max(0, start - 48) : start])
    )


def word_around(source: str, position: int) -> Span:
    """The word at a position, with the signs that passwords hold but no emphasis or full stop."""
    left, right = _joined_to(source, position, position, _IN_WORD)
    start, word = position - len(left), left + right
    # A flag may be glued to its value, and a diff puts its sign at the start of a line.
    lead = compiled(r"-[pP](?=[A-Z\d])|[*_.+~?-]*").match(word)
    start += lead.end() if lead else 0
    word = word[lead.end() if lead else 0 :].rstrip(".?_+-")
    is_emphasised = word.endswith("**") or source.endswith("*", 0, start)
    return start, start + len(word.rstrip("*.") if is_emphasised else word)


def _joined_to(source: str, start: int, end: int, characters: str = _IN_FIELD) -> tuple[str, str]:
    """The runs of `characters` that end at `start` and that begin at `end`."""
    before, after = source[max(0, start - 128) : start], source[end : end + 128]
    return before[len(before.rstrip(characters)) :], after.removesuffix(after.lstrip(characters))


def _is_in_path(source: str, start: int, left: str, right: str) -> bool:
    # What `sed` replaces, or puts in its place.
    if compiled(r"s/(?:[^/]*/)?").fullmatch(left) and right.startswith("/"):
        return False
    if "://" in left or compiled(r"[/\\][^=:]*$").search(left) or compiled(r"/|\\\w").match(right):
        return True
    return not left and bool(compiled(IN_WINDOWS_PATH).search(source[max(0, start - 96) : start]))


def _is_whole_text(source: str, start: int, end: int) -> bool:
    """A name or an id is often redacted by itself, as a field of an answer."""
    return end - start == len(source)


RULES = (
    Rule(
        "secret",
        _may_start_key,
        "",
        hides=f"use this for datadog: «{hex_noise(40)}»\nвот ключик «{hex_noise(32)}»",
        keeps=f"the file's md5 is {hex_noise(32)} since the token fix in {hex_noise(40)}",
        gate=rf"""(?<!/)(?<![Ii][Dd]":")(?<![Ii][Dd]": ")(?<!id=)"""
        rf"(?:{UUID}|{SERIAL}|\w{{16,256}}+)(?!\w)",
        pick=_key,
        is_last_resort=True,
    ),
    Rule(
        "password",
        _may_be_in_password,
        "",
        hides="./.env: line 7: «Velvet0tter!»: not found\nşifrem «maple-cobalt-42»",
        keeps="user maplecobalt1234 ran parseIso8601 on node@20 for acme/shop#123",
        # Not an id, a ticket, a colour code, a folder, a file, or a short name and its number.
        gate=r"(?<!toolu_)(?<![A-Z]{2}-)(?!(?<=[\[;])\d{1,3}m|0o"
        r"|[\w-]{1,64}+(?:/|\.[a-z]{1,4}\b)|(?<=[_.-])(?:\d(?!\d)|(?<![\w.-]{5})\d))",
        pick=_password,
        at_numbers=True,
        is_last_resort=True,
    ),
)
