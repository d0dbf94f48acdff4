"""What the text around a value says about it. The nearest word that says anything decides."""

from enum import IntEnum
from functools import cached_property

from readback.matching import compiled, word_set
from readback.privacy.redaction.signals import PLACES, SECRETS, THINGS, Signal, signal_of, words_in


class Evidence(IntEnum):
    EXPLAINED = -3  # it is an id, a hash or a name
    NONE = 0
    HINTED = 1
    NAMED = 2


_REACH = 240
_LINE_BREAK = r"[\r\n\v]+"
_QUOTES = r"""[\\"'`*]*"""
# Only quotes and one sign lie between a label and its value.
_LABEL = (
    r"""(?<![\w.-])-*([A-Za-z][\w.-]*+)[\\"'`*\])]*+"""
    r"""(\(|[ \t]*(?::=|=>|[:=#])[ \t*]*|[ \t]+|(?<=[_-]))[\\"'`*(\[<{]*$"""
)
_MARGIN = r"""(?:[ -@\[-`{-~\t→•]|\b[bru](?=['"]))*"""
_OTHER_VALUE = r"(?<![\w-])(?=[A-Za-z-]*+\d)[\w-]{12,}+"
# A settings page puts these between a label and its value.
_BUTTONS = word_set("copy copied show hide reveal value edit regenerate text bash sh")


class Surroundings:
    """The lines around `source[start:end]`."""

    def __init__(self, source: str, start: int, end: int) -> None:
        self.value = source[start:end]
        earlier = source[max(0, start - _REACH) : start]
        *self.above, self.before = compiled(_LINE_BREAK).split(earlier)
        self.after, *self.below = compiled(_LINE_BREAK).split(source[end : end + _REACH // 2])
        label = compiled(_LABEL).search(self.before[-64:])
        self.label = (words_in(label[1]) or [""])[-1] if label else ""
        self.is_called = bool(label and label[2] == "(")
        self.is_assigned = bool(label and label[2].strip() not in ("", "("))

    @cached_property
    def opens_line(self) -> bool:
        return bool(compiled(_MARGIN).fullmatch(self.before))

    @cached_property
    def fills_line(self) -> bool:
        return self.opens_line and not self.following

    @cached_property
    def lead_in(self) -> str:
        """The text that leads up to the value: its line, or else the last that says anything."""
        if self.opens_line or _BUTTONS.issuperset(words_in(self.before)):
            for line in reversed(self.above):
                if not _BUTTONS.issuperset(words := words_in(line)):
                    leads_on = len(words) <= 3 or line.rstrip(" *").endswith((":", "?"))
                    if leads_on or not self.following:
                        return f"{line} {self.before}"
                    break
        return self.before

    @cached_property
    def leading(self) -> list[str]:
        return _words_leading_to_value(self.lead_in)

    @cached_property
    def following(self) -> list[str]:
        return words_in(compiled(_OTHER_VALUE).sub(" ", self.after))

    @property
    def is_named_otherwise(self) -> bool:
        """Whether the word just before says what the value is, as in "order X" and "fixed in X"."""
        if signal_of(self.label) is Signal.ID:
            return True
        if self.label in PLACES:
            is_quoted = self.before.endswith(("'", '"')) and is_error(self)
            is_sql = self.leading[-2:] == ["identified", "by"]
            return not (self.is_called or self.is_assigned or is_quoted or is_sql)
        if self.label == "login" and self.before.endswith("="):
            return False
        return self.label in THINGS and not (self.is_assigned and self._names_which_secret())

    def _names_which_secret(self) -> bool:
        """Whether a thing only says which secret is meant, as in "key for the app: X"."""
        words = self.leading[-8:]
        signals = set(map(signal_of, words))
        is_qualified = "for" in words and not signals.isdisjoint((*SECRETS, Signal.SERVICE))
        return is_qualified or "unlock" in words


def _words_leading_to_value(text: str) -> list[str]:
    """The words of a text, less other values and each "id" or "hash" that one of those used up."""
    *earlier, last = map(words_in, compiled(_OTHER_VALUE).split(text))
    is_list = not set(last) - {"and", "or", "to"}
    words: list[str] = []
    for part in earlier:
        used_up = [] if is_list else [word for word in part[-2:] if signal_of(word) is Signal.ID]
        words += [word for word in part if word not in used_up]
    return words + last


# Keys

_KEY_FLAG = (
    r"(?:\s-[kKt][ =]|\s--?(?:encrypt|api|auth\w*)[ =]|\bcurl.* (?:-u|--user) :?|\b(?:auth|login) "
    rf"|(?:-H|--header) {_QUOTES}[\w-]+: ?){_QUOTES}$"
)
# A library is handed its key when it is set up.
_SETS_UP = (
    r"(?:Client(?:\.new)?|Signature|Api|API|SDK|Auth|Credentials?"
    r"|\b(?:init\w*|configure|sign|setup|authorize|(?:bot|client)\.run))"
    r"""\((?:[^()]{0,80}, ?)?[bu]?[\\"'`]+$"""
)
_HANDS_OVER = (
    r"(?i)(?:\b(?:use|try) (?:this|that)(?: one)?(?: instead| for [\w -]{1,32})?"
    r"|\bhere (?:you go|it is)|\b(?:new|right|correct|real) one(?: is)?"
    r"|\b(?:live|prod\w*|staging|sandbox|test|dev) one(?: is)?"
    r"|\b(?:re)?generated(?: it| one| a new one)?)\W*$"
)
_TRIED = (
    r"(?i)^\W*(?:\w+ ){0,2}(?:works?\b|revoked|unauthori[sz]ed|(?:gives|returns) (?:a )?40[13])"
)
_PRESENTS = (
    r"(?:(?:\w \S*\w|^[A-Z][a-z]+(?<!ed)(?<!ing)) ?[:：]|[是は은는→]|\b[A-Z_]{4,}(?: to)?"
    r"|\b(?:(?:mine|ours|it|one|value|thing) is|it's|placeholder with|got|use|put|inline|export:))"
    rf" ?{_QUOTES}$|\b[A-Z]\w*={_QUOTES}$|\b(?:[A-Z]\w+|load)\([\\\"'`]+$"
)
_ABOUT_REVISIONS = word_set("""
    push pushed pull pulled branch main master base latest diff log tip bump pinned fix fixes fixed
    culprit parse mock fixture assert expect seed random
""")
_LINKS = word_set("is was as ist als est comme es como é è это как")
_COMPARED = word_set("expected actual got want wanted computed calculated old new before after")
_OTHER_KEYS = word_set("public pub foreign cache idempotency partition duplicate")
# A service reports ids as often as it issues keys: "Vercel shows X".
_REPORTS = word_set("""
    shows showed returns returned reports reported says said lists logged logs built deployed
    created failed fails responds responded
""")
# These suggest a key only when it is close behind them.
_TAKES_A_KEY = word_set("""
    api auth oauth authenticate authenticates authorization access login register registration
    enroll enrol attach activate activation join install cookie rolled rotated dashboard console env
    environment paste jwt provided supplied sig encryptor header
""")


def evidence_on_key(around: Surroundings) -> Evidence:
    """What is said about a hexadecimal number or a uuid."""
    if signal_of(around.label) is Signal.ID:
        return Evidence.EXPLAINED
    if compiled(_KEY_FLAG).search(around.before) and not _holds(around.leading, Signal.ID):
        return Evidence.NAMED
    is_set_up = compiled(_SETS_UP).search(around.before)
    if not is_set_up and (around.is_named_otherwise or _is_in_listing(around)):
        return Evidence.EXPLAINED
    for evidence in (_before_key, _after_key, _above_key, _near_key, _compared, _by_position):
        if found := evidence(around):
            is_about_a_fix = not _ABOUT_REVISIONS.isdisjoint(around.leading[-4:])
            return Evidence.NONE if found is Evidence.HINTED and is_about_a_fix else found
    return Evidence.NONE


def _compared(around: Surroundings) -> Evidence:
    """Hashes are what tests and downloads compare: "expected X, got Y"."""
    is_compared = around.label in _COMPARED and not around.is_called
    if around.label == "got":
        is_compared = not _COMPARED.isdisjoint(around.leading[:-1])
    return Evidence.EXPLAINED if is_compared else Evidence.NONE


def _by_position(around: Surroundings) -> Evidence:
    """With no word about ids anywhere near, a value that is presented or passed is a key."""
    words = words_in(" ".join([*around.above[-2:], around.before, around.after, *around.below[:1]]))
    if _holds(words, Signal.ID) or not _ABOUT_REVISIONS.isdisjoint(words):
        return Evidence.NONE
    is_about_a_thing = not THINGS.isdisjoint(around.leading[-4:])
    is_presented = compiled(_PRESENTS).search(around.before) and not is_about_a_thing
    return Evidence.HINTED if is_presented else Evidence.NONE


def _holds(words: list[str], *signals: Signal) -> bool:
    return any(signal_of(word) in signals for word in words)


def _is_in_listing(around: Surroundings) -> bool:
    """Whether it is a hash beside a file, a commit's subject or a version, or one of many."""
    if compiled(r"""\d\.\d+\.\d+[\\"', ]+$""").search(around.before[-24:]):
        return True
    if not around.opens_line:
        return False
    neighbours = around.above[-1:] + around.below[:1]
    is_one_of_many = any(compiled(r"\W*[\da-f-]{32,}\b").match(line) for line in neighbours)
    if is_one_of_many and not (around.fills_line and _holds(around.leading, *SECRETS)):
        return True
    return bool(compiled(r" [ *]\S*\w[./]\w| \S*\w[./]\w\S*$|  -$").match(around.after))


def _before_key(around: Surroundings) -> Evidence:
    words = around.leading[-16:]
    for index in reversed(range(len(words))):
        signal, between = signal_of(words[index]), words[index + 1 :]
        if signal is Signal.ID:
            return Evidence.EXPLAINED
        if signal in SECRETS:
            # A cloud console also has a primary key, but that is no uuid.
            is_row = words[index - 1] == "primary" and "-" in around.value
            is_other = is_row or words[index - 1] in _OTHER_KEYS or "belongs" in between
            return Evidence.EXPLAINED if is_other else Evidence.NAMED
        if signal is Signal.SERVICE and THINGS.isdisjoint(between) and _REPORTS.isdisjoint(between):
            return Evidence.NAMED if len(between) <= 4 else Evidence.HINTED
    return Evidence.NONE


def _near_key(around: Surroundings) -> Evidence:
    if any(compiled(lead).search(around.lead_in) for lead in (_SETS_UP, _HANDS_OVER)):
        return Evidence.HINTED
    words = around.leading[-5 if around.is_assigned or around.fills_line else -3 :]
    is_hinted = not _TAKES_A_KEY.isdisjoint(words) and _REPORTS.isdisjoint(words)
    was_tried = compiled(_TRIED).search(around.after)
    return Evidence.HINTED if is_hinted or was_tried else Evidence.NONE


def _after_key(around: Surroundings) -> Evidence:
    words = around.following[:10]
    # `git log` puts a subject after each hash, which may well be about tokens.
    is_about_it = not around.opens_line or not _LINKS.isdisjoint(words[:1])
    is_about_it = is_about_it or not compiled(r"`? (?:[|-] )?[A-Za-z(]").match(around.after)
    for index, word in enumerate(words):
        signal = signal_of(word)
        if signal is Signal.ID and not _holds(words[index + 1 : index + 2], Signal.KEY):
            return Evidence.EXPLAINED if index < 5 else Evidence.NONE
        if is_about_it and (signal in SECRETS or (signal is Signal.SERVICE and words[0] == "for")):
            is_same_sentence = not compiled(rf"(?i)[.?!] .*{word[:4]}").search(around.after)
            return Evidence.HINTED if is_same_sentence else Evidence.NONE
    return Evidence.NONE


def _above_key(around: Surroundings) -> Evidence:
    """In a pasted page or table, the heading may be some lines up."""
    is_cell = compiled(r"(?:\t|  |\| ?)`?$").search(around.before[-4:])
    if not (around.fills_line or is_cell or around.label in ("value", "revealed")):
        return Evidence.NONE
    for line in reversed(around.above[-5:]):
        words = words_in(line) if len(line) < 80 else []
        if compiled(_OTHER_VALUE).search(line):
            continue
        if _holds(words, Signal.ID):
            return Evidence.EXPLAINED
        if _holds(words, *SECRETS) or _holds(words[:2], Signal.SERVICE):
            return Evidence.NAMED
    return Evidence.NONE


# Passwords

_ACCOUNT = (
    r"(?i)(?:\b(?:\w*admin\w*|root|sa|sys|system|postgres|guest|ubuntu|pi|elastic|neo4j)"
    r"|\w@[\w.-]+|(?:\b(?:user(?:name)?|login|in as)(?: |[:=] ?)|\s-u )[\w.`'\"-]+)"
    rf"{_QUOTES}(?:[\s,/|:(，、]|- |\b(?:and|with|und|mit|et|avec|y|e|con|com)\b|и|và)+{_QUOTES}$"
)
_PASSWORD_FLAG = (
    r"(?:\s-(?:[pPwWaAxX]|pw)|/[st]?p:|\bit'?s"
    rf"|\becho|\bprintf|<<<|\bwith|[\"'], ?[\"'])[ =]?{_QUOTES}$"
)
_NAME_FLAG = (
    rf"(?:\s-[uUhHdDnbolCfitcr]|\b(?:cd|ls|mkdir|ssh|ping|import|def|new|install)|@) ?{_QUOTES}$"
)
_ERROR = (
    r"(?i)not found|not a valid|does not exist|no such|no match"
    r"|unknown|recognized|unexpected|invalid"
    r"|denied|failed|error|could not"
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
    if _holds(words, Signal.PASSWORD):
        return Evidence.NAMED if _holds(around.leading[-4:], Signal.PASSWORD) else Evidence.HINTED
    is_setting = compiled(r"""(?:=|["']:)[ \\"']*$""").search(around.before[-8:])
    if is_setting and around.is_assigned and signal_of(around.label) is None:
        return Evidence.EXPLAINED
    is_hinted = (
        _holds(words, Signal.ACCESS, Signal.KEY)
        or compiled(_PASSWORD_FLAG).search(around.before[-12:])
        or compiled(r"\w@\w").search(around.lead_in)
        or is_error(around)
    )
    return Evidence.HINTED if is_hinted else Evidence.NONE


def _is_after_foreign_link(around: Surroundings) -> bool:
    """In Finnish, "on" means "is"."""
    return around.label == "on" and any(word.startswith("salasana") for word in around.leading)


def is_error(around: Surroundings) -> bool:
    return bool(compiled(_ERROR).search(around.before + around.after))


def _is_a_name(around: Surroundings) -> bool:
    if compiled(_NAME_FLAG).search(around.before[-16:]):
        return True
    # An error may quote a password that was put in the wrong place: `role "..." does not exist`.
    is_quoted = around.before.endswith(("'", '"')) and not around.is_assigned
    is_refused = around.leading[-2:-1] in (["resolve"], ["invalid"]) and around.label in _ECHOED
    if is_refused or (is_quoted and (around.is_called or is_error(around))):
        return signal_of(around.label) is Signal.ID and not around.is_called
    return around.is_named_otherwise or around.label == "as"
