"""Whether a password-shaped word is a password or a name, going by the text around it."""

from readback.matching import compiled
from readback.privacy.redaction.signals import Signal, signal_of
from readback.privacy.redaction.surroundings import (
    QUOTES,
    Evidence,
    Surroundings,
    holds,
    is_error,
)

_ACCOUNT = (
    r"(?i)(?:\b(?:\w*admin\w*|root|sa|sys|system|postgres|guest|ubuntu|pi|elastic|neo4j)"
    r"|\w@[\w.-]+|(?:\b(?:user(?:name)?|login|in as)(?: |[:=] ?)|\s-u )[\w.`'\"-]+)"
    rf"{QUOTES}(?:[\s,/|:(，、]|- |\b(?:and|with|und|mit|et|avec|y|e|con|com)\b|и|và)+{QUOTES}$"
)
_PASSWORD_FLAG = (
    r"(?:\s-(?:[pPwWaAxX]|pw)|/[st]?p:|\bit'?s"
    rf"|\becho|\bprintf|<<<|\bwith|[\"'], ?[\"'])[ =]?{QUOTES}$"
)
_NAME_FLAG = (
    rf"(?:\s-[uUhHdDnbolCfitcr]|\b(?:cd|ls|mkdir|ssh|ping|import|def|new|install)|@) ?{QUOTES}$"
)


_ECHOED = ("host", "hostname", "user")


def evidence_on_password(around: Surroundings) -> Evidence:
    """What is said about a word that mixes letters and digits."""
    if signal_of(around.label) is Signal.PASSWORD or _is_after_foreign_link(around):
        return Evidence.NAMED
    follows_account = compiled(_ACCOUNT).search(around.lead_in[-80:])
    if follows_account and around.label not in ("user", "username", "as"):
        return Evidence.HINTED if around.opens_line else Evidence.NAMED
    if _is_a_name(around):
        return Evidence.EXPLAINED
    words = around.leading[-10:] + around.following[:6]
    if holds(words, Signal.PASSWORD):
        return Evidence.NAMED if holds(around.leading[-4:], Signal.PASSWORD) else Evidence.HINTED
    is_setting = compiled(r"""(?:=|["']:)[ \\"']*$""").search(around.before[-8:])
    if is_setting and around.is_assigned and signal_of(around.label) is None:
        return Evidence.EXPLAINED
    is_hinted = (
        holds(words, Signal.ACCESS, Signal.KEY)
        or compiled(_PASSWORD_FLAG).search(around.before[-12:])
        or compiled(r"\w@\w").search(around.lead_in)
        or is_error(around)
    )
    return Evidence.HINTED if is_hinted else Evidence.NONE


def _is_after_foreign_link(around: Surroundings) -> bool:
    """In Finnish, "on" means "is"."""
    return around.label == "on" and any(word.startswith("salasana") for word in around.leading)


def _is_a_name(around: Surroundings) -> bool:
    if compiled(_NAME_FLAG).search(around.before[-16:]):
        return True
    # An error may quote a password that was put in the wrong place: `role "..." does not exist`.
    is_quoted = around.before.endswith(("'", '"')) and not around.is_assigned
    is_refused = around.leading[-2:-1] in (["resolve"], ["invalid"]) and around.label in _ECHOED
    if is_refused or (is_quoted and (around.is_called or is_error(around))):
        return signal_of(around.label) is Signal.ID and not around.is_called
    return around.is_named_otherwise or around.label == "as"
