"""A reply that asks for a credential, and the credentials in the answer to it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from readback.matching import compiled, word_set
from readback.privacy.redaction.grades import (
    Grade,
    has_sign,
    is_of_the_trade,
    key_grade,
    password_grade,
)
from readback.privacy.redaction.key_evidence import evidence_on_key
from readback.privacy.redaction.looks import PUBLIC_ID, is_stand_in, looks_generated
from readback.privacy.redaction.rule import Span
from readback.privacy.redaction.signals import SECRETS, signal_of, words_in
from readback.privacy.redaction.surroundings import Evidence, Surroundings
from readback.privacy.redaction.vocabulary import FUNCTION_WORDS, TOOLS, is_description

# The request

# A request that is to be answered comes near the end of a reply.
_TAIL = 1200
_CODES = word_set("pin otp totp mfa passcode mnemonic")
_TWO_WORD_NAMES = (
    r"(?i)\b(?:(?:verification|security|access|auth\w*|2fa|login|sms|one-time|\w+-digit|recovery)"
    r" code|login (?:details|info\w*)|(?:the|a|your) login(?= for|[?.])|connection string"
    r"|(?:seed|recovery) phrase)\b"
)
_IN_TWO_WORD_NAMES = word_set("code login string phrase")
# After one of these, the credential's word only describes it: "the password field".
_OTHER_THINGS = word_set("""
    field fields form page screen input reset flow policy rules hashing hash validation strength
    length manager rotation refresh expiry expiration lifetime limit limits count counts usage
    budget storage store file files name names format type handling logic check checks column
    endpoint question questions point points decision decisions difference differences change
    changes feature features finding findings thing things binding bindings insight issue issues
    takeaway takeaways scanning management header prefix id ids
""")
_ONLY_DESCRIBE = word_set("private secure signed signing cipher keychain aes contra")
_NOT_CREDENTIALS = word_set("""
    primary foreign cache sort partition public shortcut hot modifier dictionary json config design
    input output many max which
""")
_ASKS = (
    r"(?i)\b(?:(?:please|you|kindly|just|or|and|then) (?:\w+ )?|^\W*)"
    r"(?:send|share|paste|provide|give|enter|type|tell|supply|drop|reply|let me (?:know|have))\b"
    r"|\b(?:i|we)(?:'ll|'d| will| would| still| also| just| only)* (?:need|require)\b(?! to)"
    r"|\b(?:do you have|do you know|have you got|(?:can|could|may) i (?:have|get)"
    r"|waiting (?:for|on))\b"
    r"|\bwhat(?:'s| is| are| was)? (?:\S+ ){0,5}?(?:pass|pw|cred|key|token|secret|pin|code|licen)"
    r"|\bwhich (?:\S+ ){0,2}?(?:pass|cred|api key|token)\w* (?:should|do|did|shall|can|is)\b"
    r"|\bonce (?:i|you) (?:have|send|share|give|paste)\b"
    # A bare prompt, such as "Password:".
    r"|^\W{0,4}(?:\S+ ){0,3}\S+[:?]\W{0,4}$"
)
_OFFERS = r"(?i)^\W*(?:should|shall|would you|do you want|want me|how|why|where|is it|does)\b"
_ASKS_FOR_IT = (
    r"(?i)\b(?:send|share|paste|provide|give|enter|supply|drop)(?: me)? "
    r"(?:it|them|one|both|those|these|that|yours|the (?:\w+ )?(?:ones?|values?))\b|what is it\?"
)
_ASKS_ABROAD = (
    r"\b(?:bitte|brauche|benötige|schick|necesito|envía|comparte|proporciona|pásame|besoin|envoie"
    r"|envoyez|fournir|veuillez|preciso|envie|informe|serve|bisogno|invia|nodig|stuur|behöver"
    r"|skicka|podaj|potrzebuj|potřebuj|pošl|gönder|lütfen|gerek|kirim|butuh|tolong|gửi|cần|tarvitsen)"
    r"|пришл|нуж[ен]|укаж|введ|отправ|дайте|скинь|надішл|потріб|请|請|需要|提供|发给|告诉|ください"
    r"|下さい|必要|教えて|주세요|주시|필요|알려|أرسل|أحتاج|يرجى|لطفا|שלח|צריך|भेज|चाहिए|कृपया|กรุณา|ขอ"
)
_ENGLISH = word_set("the you your to is it should what which this that are can of and with")
_SENTENCE = r"(?:[^\n.!?。！？؟]|[.!?](?![\s*\"')]|$))+[.!?。！？؟]?"


def asks_for_credential(reply: str) -> bool:
    """Whether an assistant's reply or question asks the person for a password, key or code."""
    tail = reply[-_TAIL:]
    if not _may_name_credential(tail):
        return False
    # The items of a list belong to the line that introduces them.
    tail = compiled(r"(?<=:)\**(?:\s*\n *(?:[-*•]|\d+[.)]) [^\n]*)+").sub(_on_one_line, tail)
    is_named = False
    for sentence in compiled(_SENTENCE).findall(tail):
        if _may_name_credential(sentence) and _names_credential(sentence):
            is_named = True
            if _is_request(sentence):
                return True
        elif is_named and compiled(_ASKS_FOR_IT).search(sentence):
            return True
    return False


def _may_name_credential(text: str) -> bool:
    return any(map(_may_be_in_a_name, text.split()))


@lru_cache(maxsize=1 << 13)
def _may_be_in_a_name(token: str) -> bool:
    return any(
        word in _CODES or word in _IN_TWO_WORD_NAMES or signal_of(word) in SECRETS
        for word in words_in(token)
    )


def _on_one_line(items: re.Match[str]) -> str:
    return compiled(r"\s*\n *(?:[-*•]|\d+[.)])|[.!?]").sub(",", items[0])


def _names_credential(sentence: str) -> bool:
    words = ["", *words_in(sentence), ""]
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if word in _CODES or (signal_of(word) in SECRETS and word not in _ONLY_DESCRIBE):
            is_other = word in ("key", "keys", "token") and not _is_credential_key(before, after)
            if not is_other and after not in _OTHER_THINGS:
                return True
    return bool(compiled(_TWO_WORD_NAMES).search(sentence))


def _is_credential_key(before: str, after: str) -> bool:
    """Unlike the key in "the primary key" and in "the key files"."""
    if before in _NOT_CREDENTIALS:
        return False
    is_last_of_name = len(after) <= 3 or after in FUNCTION_WORDS or after in ("please", "here")
    return (
        is_last_of_name or not after.isascii() or before not in ("the", "a", "few", "some", "for")
    )


def _is_request(sentence: str) -> bool:
    if compiled(_ASKS).search(sentence):
        is_heading = sentence.lstrip().startswith(("#", "**")) and "?" not in sentence
        return not is_heading and not compiled(_OFFERS).match(sentence)
    if len(_ENGLISH.intersection(words_in(sentence))) > 1 or compiled(_OFFERS).match(sentence):
        return False
    return sentence.endswith(("?", "？", "؟")) or bool(
        compiled(_ASKS_ABROAD).search(sentence.lower())
    )


# The answer

_MAX_ANSWER = 4000
_SHORT_ANSWER = 200
_WORD = r"""[!#-&*+\--9?-Z^_a-z~=:;]{6,}"""
_SHORTEST_WITHOUT_DIGITS = 16
_OPENERS = (
    r"(?:ok(?:ay)?|sure|yes|yep|here(?: you go| it is)?|it'?s|it is|its|use|try|that'?s|sorry"
    r"|es ist|c'est|es|é|это|вот)"
)
# A word of another script is far more often "yes" or "done" than a password.
_LATIN = r"[!#-&(-_a-~\xc0-\u024f]"
_LONE_WORD = rf"(?i)[*>]{{0,2}}(?:{_OPENERS}\b[ ,:!.-]*)*[`\"']?(?P<value>{_LATIN}+?)[`\"']?[.,]?"
_PAIR = r"[\w.@+-]+(?: ?/ ?| ?: ?| \| |(?<=[a-z])@[\w.-]+,? )(?P<value>[^\s/]+)"
_GROUPS = r"(?P<value>[a-z]{3,10}(?: [a-z]{3,10}){3,23}|\d{3,4}[ -]\d{3,4})"
# Words joined into a passphrase, or the four groups of an app password.
_PHRASE = (
    r"(?<![\w/.-])(?:[A-Za-z]{3,10}(?:-[A-Za-z]{3,10}){3,}|[a-z]{4}(?: [a-z]{4}){3})(?![\w/-])"
)
_ADDRESS = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
# A file, a host, an address, a slash command, a variable's name.
_PLACE = rf"[.~/].*|.*\.[a-z]{{2,8}}|{_ADDRESS}|[A-Z]+(?:_[A-Z]+)+|1[Pp]assword"
_REPLIES = word_set("""
    lgtm lets main master
    yeah yep yup nope nah cancel skip stop wait later thanks thx cheers idk dunno retry resume abort
    quit exit help hello hmm huh nevermind whatever anything neither cool great perfect nice sorry
    mock stub generate create commit push deploy test tests production staging dev development
    sandbox undo revert next go why ahead unsure maybe google github oauth sso nein danke weiter
    fertig oui merci fait vale listo gracias hecho sim pronto obrigado fatto grazie klaar tak evet
    tamam
""")


def credentials_in_answer(text: str) -> Iterator[Span]:
    """Yield what looks like a credential, given that one was asked for."""
    for word in compiled(_WORD).finditer(text, 0, _MAX_ANSWER):
        is_plain = len(word[0]) < _SHORTEST_WITHOUT_DIGITS and not compiled(r"\d").search(word[0])
        if not is_plain and (span := _credential_in(text, *word.span())):
            yield span
    for phrase in compiled(_PHRASE).finditer(text if len(text) <= _SHORT_ANSWER else ""):
        if _may_be_credential(phrase[0].replace("-", " ")):
            yield phrase.span()
    lines = list(compiled(r"\S(?:[^\r\n\v]*\S)?").finditer(text, 0, _MAX_ANSWER))
    # A plain word can only be told from the rest of a message by standing alone.
    if 1 <= len(lines) <= 3 and all(len(line[0].split()) <= 2 for line in lines[:-1]):
        yield from _standing_alone(text, *lines[-1].span())


def _credential_in(text: str, start: int, end: int) -> Span | None:
    word = text[start:end].rstrip(".:;?")
    # Of `name=value` and `user:password`, only the last part.
    name = compiled(r"[\w.@-]+[:=](?=[^=/])|\*\*").match(word)
    value = word[name.end() if name else 0 :].removesuffix("**")
    start += name.end() if name else 0
    end = start + len(value)
    if compiled(PUBLIC_ID).fullmatch(value) or text.endswith("\x1b[", 0, start):
        return None
    if key_grade(value) or _is_token(value):
        is_given = evidence_on_key(Surroundings(text, start, end)) is not Evidence.EXPLAINED
    elif (grade := password_grade(value)) and not compiled(r"[/;]|^~").search(value):
        # A long message is a new request or a paste, with names of its own.
        is_given = grade is Grade.HIGH or len(text) <= _SHORT_ANSWER
        is_sure = grade is Grade.HIGH and has_sign(value)
        is_given = is_sure or (is_given and not Surroundings(text, start, end).is_named_otherwise)
    else:
        return None
    return (start, end) if is_given else None


def _is_token(value: str) -> bool:
    is_name = compiled(r"/[a-z]{3,}/|\.[a-z]{1,4}$|\d{4}-\d\d-\d\d").search(value)
    has_long_run = compiled(r"(?=[A-Za-z]*\d)[A-Za-z\d]{8}").search(value)
    is_serial = compiled(r"(?=.*\d)[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){2,}").fullmatch(value)
    is_prefixed = compiled(r"[A-Za-z_-]{2,16}[_-][\da-f]{24,}").fullmatch(value)
    return not is_name and bool(
        is_serial or is_prefixed or (has_long_run and looks_generated(value))
    )


def _standing_alone(text: str, start: int, end: int) -> Iterator[Span]:
    for shape in (_GROUPS, _PAIR, _LONE_WORD):
        if end - start <= 240 and (found := compiled(shape).fullmatch(text, start, end)):
            if _may_be_credential(found["value"]):
                yield found.span("value")
            return


def _may_be_credential(value: str) -> bool:
    words = value.lower().rstrip(".!?").split()
    is_remark = not words or any(
        word in _REPLIES or word in TOOLS or is_description(word) for word in words
    )
    if len(words) > 1 and is_of_the_trade(value):
        return False
    is_place = is_stand_in(value) or compiled(_PLACE).fullmatch(value)
    return len(value) >= 4 and not (is_remark or is_place)
