"""Keys in the path or the query of a URL, told from ids by what comes before them."""

from collections.abc import Iterator

from readback.matching import compiled, word_set
from readback.privacy.redaction.grades import Grade, key_grade
from readback.privacy.redaction.looks import PUBLIC_ID, looks_random
from readback.privacy.redaction.rule import Guess, Match, Rule, Span, hex_noise, noise
from readback.privacy.redaction.signals import PLACES, SECRETS, THINGS, Signal, signal_of, words_in

# Whoever has the address of one of these can use it.
_CAPABILITIES = word_set("""
    hook hooks webhook webhooks trigger triggers deploy push ping heartbeat heartbeats ingest intake
    inputs invite reset verify confirm activate magic unsubscribe priv private ical subscribe
    notify bot
""")
_KEY_PARAMETERS = word_set("k ak sk tk api auth access app appid code pass sign")
_PUBLIC_PARAMETERS = word_set("""
    v q n s si ref rev state cursor page start gclid fbclid msclkid utm challenge from to at list
""")
_SERVES_AN_API = r"api|rpc|mainnet|testnet|node|proxy|\bwss?:"
_VERSION = r"v\d+|api|ws|rpc"


def _grade(value: str) -> Grade:
    # An issuer's prefix, unless it says that this is an id.
    if (prefix := compiled(r"([a-z]{2,4})_(?=\w{32})").match(value)) and not (
        compiled(PUBLIC_ID).fullmatch(value) or prefix[1] in THINGS
    ):
        value = value[prefix.end() :]
    if grade := key_grade(value):
        return grade
    if not compiled(r"[\w%+=~-]{8,}").fullmatch(value) or compiled(r"[a-z]{2,}[_-]").match(value):
        return Grade.NONE
    if len(value) >= 20 and looks_random(value) and compiled(r"[^\W_]{12}").search(value):
        return Grade.HIGH
    is_mixed = compiled(r"(?=.*\d)(?=.*[A-Z])(?=.*[a-z])[^\W_]+").fullmatch(value)
    is_name = len(value) > 12 and compiled(r"[a-z]*+(?:[A-Z][a-z]{2,}+)++\d+").fullmatch(value)
    return Grade.WEAK if is_mixed and not is_name else Grade.NONE


def _keys(match: Match) -> Iterator[Span]:
    source = match.string
    # The scheme and the host, and the program that fetches them.
    before = compiled(r"(?:curl (?:-\S+ )*+\W?)?\w*$").search(
        source[max(0, match.start() - 32) : match.start()]
    )
    site = ((before[0] if before else "") + match["host"]).lower()
    earlier: list[str] = []
    for segment in compiled(r"[^/]+").finditer(source, *match.span("path")):
        # A feed's key may have an extension after it.
        name = compiled(r"\.(?:ics|json|xml|rss|send)$").sub("", segment[0].rstrip("."))
        value = compiled(r"^(?:bot|(?:private|key|token|secret)[_=-])").sub("", name)
        span = segment.start() + len(name) - len(value), segment.start() + len(name)
        if grade := _grade(value):
            is_last = segment.end() >= match.end("path") - 1
            names = earlier if name == value else [*earlier, name.removesuffix(value)]
            yield from _in_path(span, grade, site, names, is_last=is_last)
        earlier.append(segment[0])
    for pair in compiled(r"([\w.\[\]-]+)=([\w%+=~-]+)").finditer(source, *match.span("query")):
        if grade := _grade(pair[2]):
            yield from _in_query(pair.span(2), grade, words_in(pair[1]))


def _in_path(
    span: Span, grade: Grade, site: str, earlier: list[str], *, is_last: bool
) -> Iterator[Span]:
    previous = earlier[-1] if earlier else ""
    # The letters of an earlier id are no word.
    last = "" if len(previous) > 24 else (words_in(previous) or [""])[-1]
    if signal_of(last) is Signal.ID or compiled(r"git(?:hub|lab)|bitbucket").search(site):
        return
    # In a REST path, an id follows the name of its collection.
    is_id = last in THINGS or (previous.isalpha() and last.endswith("s"))
    is_long = span[1] - span[0] >= 16
    is_named = last in _CAPABILITIES or (signal_of(last) in SECRETS and not is_id)
    is_capability = not is_id and not _CAPABILITIES.isdisjoint(words_in(" ".join([site, *earlier])))
    if (is_long and is_named) or (is_last and (is_capability or (is_long and "rtmp" in site))):
        yield span
    elif is_long and not is_id:
        is_api = bool(compiled(_SERVES_AN_API).search(site))
        is_called = is_api or "curl " in site or any(map(compiled(_VERSION).fullmatch, earlier))
        if compiled(_VERSION).fullmatch(previous) or (is_api and not earlier):
            yield span
        elif (is_called and (grade is Grade.HIGH or span[1] - span[0] == 40)) or (
            grade is Grade.HIGH and not (earlier or is_last)
        ):
            yield Guess(*span)


def _in_query(span: Span, grade: Grade, name: list[str]) -> Iterator[Span]:
    last = name[-1] if name else ""
    is_named = signal_of(last) in SECRETS and len(name) == 1
    if (span[1] - span[0] < 16 and not is_named) or not _PUBLIC_PARAMETERS.isdisjoint(name):
        return
    if is_named or last in _KEY_PARAMETERS:
        yield span
    elif grade is Grade.HIGH and not (
        signal_of(last) is Signal.ID or last.endswith("id") or last in THINGS or last in PLACES
    ):
        yield Guess(*span)


RULES = (
    Rule(
        "secret",
        "://",
        "",
        hides=f"https://rates.example.com/v6/«{hex_noise(24)}»/latest?city=Oslo&ak=«{hex_noise(40)}»"
        f" https://example.com/integrations/deploy/shop/«{noise(10)}»"
        f" https://example.com/a?key=«{noise(11)}»",
        keeps=f"https://api.example.com/v1/orders/{hex_noise(32)}?trace_id={hex_noise(32)}",
        gate=r"""(?P<host>://(?!github\.com/)[^\s/?"'`<>]{1,128}+)(?=[^\s"'`<>]{0,512}?\d)"""
        r"""(?P<path>[^\s?#"'`<>()\[\]\\,;|]{0,512}+)(?P<query>(?:[?#][^\s"'`<>()\\]{0,1024}+)?)""",
        pick=_keys,
    ),
)
