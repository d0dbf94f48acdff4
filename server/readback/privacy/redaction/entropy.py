"""The backstop: long random strings that no name or prefix gives away."""

from collections.abc import Iterator

from readback.matching import compiled
from readback.privacy.redaction.looks import IN_WINDOWS_PATH, PUBLIC_ID, looks_random
from readback.privacy.redaction.rule import LINE_END, NEXT_LINE, Match, Rule, Span, noise

_MIN_LENGTH = 20
_RUN = r"[\w+/~-]"
_PADDED = (
    r"(?=.*[a-z])(?=.*[A-Z]{2})(?:[\w+/-]{42}[AEIMQUYcgkosw048]=|(?:[\w+/-]{64})?[\w+/-]{22}==)"
)
_ORDINARY_WORD = (
    r"[a-z]*+(?:[A-Z][a-z]{2,}+|I[Ddfns]|O[fnr]|To|By|No|Up|At)*+|[A-Z]++|[\da-f]++|[\dA-F]++"
)

_INTRODUCES_PUBLIC = (
    r"""(?:(?:\b|_)(?i:id|ids|sha\d*|hash|digest|checksum|integrity|etag|h1|nonce|cursor)|[a-z]Id)"""
    r"""[\\"']*[:=] ?[\\"']*$|\b(?:ssh-\w+|ecdsa-[\w-]+) $"""
)


def _may_be_random(word: str) -> bool:
    """A quick test that some word of any long random string passes."""
    if len(word) < 8 or compiled(_ORDINARY_WORD).fullmatch(word):
        return False
    return len(compiled(r"[a-z][A-Z]|\D\d|\d\D").findall(word)) * 7 >= len(word)


def _is_random(run: str) -> bool:
    if len(run) < _MIN_LENGTH or compiled(PUBLIC_ID).fullmatch(run):
        return False
    # With its padding, 16, 32 or 64 bytes in base64 are known even if they can be pronounced.
    if compiled(_PADDED).fullmatch(run):
        return True
    # Hashes, uuids and numbers inside a name do not make it random, nor a prefix readable.
    rest = compiled(r"^(?:[a-z]+_)+|(?<![^_/-])(?:[\da-f]+|[\dA-F]+|[\dTZ]+)(?![^_/-])").sub(
        "", run
    )
    if rest.islower() or rest.isupper():
        return bool(compiled(r"[A-Za-z\d]{24}").search(rest)) and looks_random(rest)
    return len(rest) >= _MIN_LENGTH and looks_random(rest)


def _is_path(run: str, before: str, after: str) -> bool:
    if compiled(IN_WINDOWS_PATH).search(before):
        return True
    if compiled(r"\.[a-z][a-z\d]{0,4}\b(?![+/=-])").match(after):
        return True
    if "/" not in run or "+" in run or run.endswith("="):
        return False
    has_folder = compiled(r"^[~/]*(?:[a-z_-]{3,}|[A-Z][a-z]{4,}|Temp)/|/[a-z]{4,}/").search(run)
    return bool(has_folder) or (before.endswith((".", ":", "$", "}")) and not run[0].isupper())


def _random_run(match: Match) -> Iterator[Span]:
    source = match.string
    start, end = match.start("head"), match.end("tail")
    # A sign at the start of a line belongs to a diff.
    if source[start] in "+-" and source[start - 1 : start] in ("", "\n", "\v"):
        start += 1
    run, before = source[start:end], source[max(0, start - 48) : start]
    if not _is_random(run[:512]) or source.startswith("(", end):
        return
    if not (
        compiled(_INTRODUCES_PUBLIC).search(before) or _is_path(run, before, source[end : end + 8])
    ):
        yield start, end


def _block(match: Match) -> list[Span]:
    return match.spans("secret") if looks_random("".join(match.captures("secret")[:4])) else []


RULES = (
    Rule(
        "entropy",
        _may_be_random,
        # Only the first 256 characters of a run look back for its start, which bounds the cost.
        rf"(?<=(?<!{_RUN})(?P<head>{_RUN}{{0,256}}))(?P<tail>{_RUN}++(?:={{1,2}}(?![\w\"'$]{{2}}))?)",
        hides=f"try «{noise(32)}» instead",
        keeps=f"toolu_01{noise(22)} read /tmp/{noise(32)}/out in useHttp2ServerPushV3Handler",
        gate=rf"(?<!toolu_)(?<!msg_)(?<!req_)(?:(?<={_RUN}{{6}})|{_RUN}{{14}})",
        pick=_random_run,
    ),
    Rule(
        "entropy",
        _may_be_random,
        # The middle of a key: some of its lines are too regular to be found one by one.
        r"(?<=(?<![A-Za-z0-9/])(?P<head>[A-Za-z0-9+/]{0,76}))[A-Za-z0-9+/]{1,76}+"
        rf"(?<=(?<![A-Za-z0-9/])(?P<secret>[A-Za-z0-9/][A-Za-z0-9+/]{{59,75}}))"
        rf"(?:{NEXT_LINE}(?P<secret>[A-Za-z0-9+/]{{60,76}}+={{0,2}}){LINE_END})*+"
        rf"(?:{NEXT_LINE}(?P<secret>(?=[\w+/]+[A-Z\d=])[A-Za-z0-9+/]{{2,59}}+={{0,2}}){LINE_END})?"
        r"(?<=[\r\n\v][^\r\n\v]{1,96})(?<![/.][a-z]{4,12}/[\w/]{0,76})",
        hides=f"«{noise(64)}»\n«{noise(20) + 'A' * 44}»\n«Qw==»\n",
        keeps=f"{'/usr/lib/python3' * 4}\n{'/usr/lib/python3' * 4}\n",
        gate=r"[A-Za-z0-9+/]{1,76}+[\r\n\v][\s\d→+-]{0,16}?[A-Za-z0-9+/]{2,76}+={0,2}(?![^\r\n\v])",
        pick=_block,
    ),
)
