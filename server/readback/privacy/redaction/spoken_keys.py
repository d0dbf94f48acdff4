"""Keys and tokens in sentences: "the API key for staging is ..."."""

from collections.abc import Iterator

from readback.matching import compiled
from readback.privacy.redaction.looks import (
    is_hex,
    looks_generated,
    stands_out,
)
from readback.privacy.redaction.rule import (
    Match,
    Rule,
    Span,
    hex_noise,
    noise,
    where,
)
from readback.privacy.redaction.secret_names import Expect
from readback.privacy.redaction.sentences import (
    EARLIER_WORD,
    SENTENCE,
    STANDS_ALONE,
    is_code,
    linked_value,
    text_before,
    words_after,
)

_KIND_OF_KEY = (
    r"(?i)\b(?:api|access|secret|private|admin|master|licen[cs]e|product|signing|encryption|totp"
    r"|client|recovery|try this|use this|my)[ -]$"
)
_OTHER_KEY = r"(?i)\b(?:public|primary|foreign|cache|idempotency|partition|duplicate) $"
_SERIAL = r"(?=.*\d)(?:[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){2,}|[A-Z\d]{10,})|[A-Z]{16,}"
_NAMES_AN_ID = r"(?i)\b(?:commit|sha\d*|hash|rev|session|id|uuid|checksum|digest|fingerprint)\b"
_LEADS_TO_A_KEY = (
    r"(?<!\.)[A-Za-z\xc0-\u1eff]++(?:'s)?[*`:?,]{0,3}+(?![^\s])(?:\s{1,12}+\S{1,64}+){0,20}?(?:\s{0,12}+(?:\d++→)?\W{0,3}+"
    r"(?=[\w+/=.~-]{12})(?:[\w+/.~-]{0,15}\d|\w{0,12}[a-z][A-Z]{2}|[A-Z]{16}|[\w+/]{16,99}+=)"
    r"|(?:[ ]is|[ ]was|(?<=:)|[ ]to|(?<=token)|(?<=secret))[ ][^\s\d!@#$]{1,16}+[\d!@#$])"
)


def _key_after(match: Match) -> Iterator[Span]:
    # A key is more often a dictionary's than a secret, so "key user1" is not enough.
    is_qualified = compiled(_KIND_OF_KEY).search(text_before(match))
    is_sure = bool(is_qualified) or match["name"].lower() not in ("key", "keys", "auth", "tokens")
    if compiled(_OTHER_KEY).search(text_before(match)):
        return
    for value, linked in words_after(match):
        text, between = value.text, match.string[match.end("name") : value.start]
        if len(text) < 5:
            continue
        if len(between) <= len(': "'):
            is_secret = looks_generated(text) or (is_sure and stands_out(text))
            is_secret = is_secret or bool(is_qualified and compiled(_SERIAL).fullmatch(text))
        elif linked:
            is_secret = looks_generated(text) or stands_out(text)
        else:
            is_secret = _is_opaque(text, may_be_id=not is_qualified)
            is_secret = is_secret and not compiled(_NAMES_AN_ID).search(between[-24:])
        if is_secret and not is_code(value):
            yield value.start, value.end


def _is_opaque(text: str, *, may_be_id: bool) -> bool:
    """Whether a word is generated, and is no path, uuid, git hash or id of a message."""
    is_id = may_be_id and is_hex(text) and ("-" in text or len(text) == 40)
    is_token = compiled(r"(?!toolu_|msg_|req_)[\w+=.~-]+|[\w+/]+==?").fullmatch(text)
    return bool(is_token) and not is_id and looks_generated(text)


RULES = (
    Rule(
        "secret",
        "key token secret",
        rf"(?<={EARLIER_WORD}[ ](?:is|as|was|for)[ ](?:the|my|our|your)[ ]"
        rf"(?:\w{{1,16}}[ ]){{0,2}})",
        hides=f"use «{hex_noise(32)}» as the API key",
        keeps="use user_id as the key",
        gate=r"(?i)(?:(?<=the )|(?<=my )|(?<=our )|(?<=api ))\w++"
        r"(?:[.,;!)\r\n\v]|\Z| (?:for|and)\b)",
        pick=where(looks_generated),
    ),
    Rule(
        "secret",
        "密钥 秘钥 令牌 キー トークン 토큰 key token",
        r"(?:key|token)?[^\x00-\x7f]{1,12}[ :=`\"']{0,4}(?P<secret>[\w+/=-]{16,}+)",
        hides=f"密钥是«{hex_noise(32)}»",
        keeps="キーは user_profile_settings です",
        gate=r"[a-z]*+[^\x00-\x7f]{1,12}\W{0,4}[\w+/-]{16}",
        pick=where(looks_generated),
    ),
    Rule(
        "secret",
        "token tokens key keys apikey secret secrets credential credentials creds pat bearer login"
        " auth hmac keyed clé clave chave schlüssel Schlüssel ключ Ключ токен Токен",
        rf"(?:{STANDS_ALONE}|(?<=(?i:api)-|\w_(?=tokens))){SENTENCE}",
        hides=f"the API key for staging is «{hex_noise(32)}», and the token is «{noise(10)}»",
        keeps=f"The key change is in commit {hex_noise(40)}, and the token is refreshed.",
        gate=_LEADS_TO_A_KEY,
        pick=_key_after,
    ),
    Rule(
        "secret",
        "secret token key",
        r"(?:(?<=(?i:client|jwt|shared|signing|webhook|session|app|api)[ ])(?=secret)"
        rf"|(?<=(?i:api|secret|master|auth|access|admin|wifi|encryption|my)[ ])){SENTENCE}",
        hides="the webhook secret is «swordfish»",
        keeps="the client secret is rotated monthly",
        gate=r"(?<=[A-Za-z] )(?<![Tt]he )\w++ (?:(?:for|to) .{1,40}? )?(?:is|was) ",
        pick=linked_value(Expect.SECRET),
    ),
)
