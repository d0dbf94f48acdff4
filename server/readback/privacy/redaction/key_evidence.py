"""Whether a key-shaped value is a key or an id. The nearest word that says anything decides."""

from readback.matching import compiled, word_set
from readback.privacy.redaction.signals import SECRETS, THINGS, Signal, signal_of, words_in
from readback.privacy.redaction.surroundings import (
    OTHER_VALUE,
    QUOTES,
    Evidence,
    Surroundings,
    holds,
)

_KEY_FLAG = (
    r"(?:\s-[kKt][ =]|\s--?(?:encrypt|api|auth\w*)[ =]|\bcurl.* (?:-u|--user) :?|\b(?:auth|login) "
    rf"|(?:-H|--header) {QUOTES}[\w-]+: ?){QUOTES}$"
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
    rf" ?{QUOTES}$|\b[A-Z]\w*={QUOTES}$|\b(?:[A-Z]\w+|load)\([\\\"'`]+$"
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
    if compiled(_KEY_FLAG).search(around.before) and not holds(around.leading, Signal.ID):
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
    if holds(words, Signal.ID) or not _ABOUT_REVISIONS.isdisjoint(words):
        return Evidence.NONE
    is_about_a_thing = not THINGS.isdisjoint(around.leading[-4:])
    is_presented = compiled(_PRESENTS).search(around.before) and not is_about_a_thing
    return Evidence.HINTED if is_presented else Evidence.NONE


def _is_in_listing(around: Surroundings) -> bool:
    """Whether it is a hash beside a file, a commit's subject or a version, or one of many."""
    if compiled(r"""\d\.\d+\.\d+[\\"', ]+$""").search(around.before[-24:]):
        return True
    if not around.opens_line:
        return False
    neighbours = around.above[-1:] + around.below[:1]
    is_one_of_many = any(compiled(r"\W*[\da-f-]{32,}\b").match(line) for line in neighbours)
    if is_one_of_many and not (around.fills_line and holds(around.leading, *SECRETS)):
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
        if signal is Signal.ID and not holds(words[index + 1 : index + 2], Signal.KEY):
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
        if compiled(OTHER_VALUE).search(line):
            continue
        if holds(words, Signal.ID):
            return Evidence.EXPLAINED
        if holds(words, *SECRETS) or holds(words[:2], Signal.SERVICE):
            return Evidence.NAMED
    return Evidence.NONE
