"""Secrets in sentences: "my pw for staging is ...", "log in with admin / ..."."""

from collections.abc import Iterator

from readback.privacy.redaction.english import is_description, word_set
from readback.privacy.redaction.names import Expect
from readback.privacy.redaction.rule import Match, Picker, Rule, Span, hex_noise, noise, where
from readback.privacy.redaction.shapes import (
    is_hex,
    lazy,
    looks_generated,
    looks_like_password,
)
from readback.privacy.redaction.syntax import NEXT_LINE, QUOTE, VALUE
from readback.privacy.redaction.values import (
    Value,
    bare_value,
    is_expression,
    secret_in,
    value_of,
)

_LINKS = word_set("is was are be = : - — – -> => → ist lautet est es é è it's its try use")
_FILLERS = word_set("""
    now still just simply actually currently always probably literally set changed reset to been
    this here also either like btw ``` something
""")
# The subject is still the secret in "the password for the staging box is", but not in "the
# password field is".
_QUALIFIERS = word_set("""
    for of on in at to from i we you they he she that which there here should will would has must
    got used
""")
_SETTERS = r"(?i)\b(?:re)?(?:set|chang|updat|rotat|mak|made|switch|default)[^.\n]{0,48}$"
_WORD = r"""(?:\*\*)?(?P<quote>\\?["'`])(?P<inner>[^\s`](?:[^\n]{0,126}?))(?P=quote)(?!\w)|\S+"""
_MAX_WORDS = 14

# The rest of the line, and the next one with text on it if this one leads up to it.
_REST = (
    r"(?P<name>[A-Za-z]++)(?![\w/(.-]\w)[*`]{0,2}(?P<rest>[^\r\n\v]{0,400}+[\w+/=-]{0,4096}+"
    rf"(?:(?<=(?:\bis|[:?])[ *]{{0,4}})(?:{NEXT_LINE}(?:```\w*)?){{1,3}}\S{{1,4096}}+(?![ ]\S))?)"
)


def _words_after(match: Match) -> Iterator[tuple[Value, bool]]:
    """Yield each word after the cue, and whether the sentence gives it as the secret's value."""
    source = match.string
    links = _LINKS
    if lazy(_SETTERS).search(source[max(0, match.start() - 64) : match.start()]):
        links |= {"to", "as"}
    on_subject, linked = True, False
    for count, found in enumerate(lazy(_WORD).finditer(source, *match.span("rest"))):
        word = found[0].lower().strip("*")
        if count == _MAX_WORDS:
            return
        if word in links or word == "'s" or (linked and word.strip(":") in _FILLERS):
            linked = on_subject
            continue
        if found["quote"]:
            yield Value(source, *found.span("inner"), quoted=True), linked or count == 0
        else:
            start = found.start() + found[0].startswith(("(", '"', "'", "`"))
            end = found.start() + len(found[0].rstrip("?\"'`\\,."))
            yield bare_value(source, start, end), linked
        is_aside = count == 0 and word not in _QUALIFIERS and not word.startswith("(")
        on_subject = on_subject and not (linked or is_aside or word.endswith((".", ";")))
        linked = on_subject and word.endswith(":")
        if word in ("changed", "reset", "set", "defaults", "updated") and count <= 4:
            on_subject, links = True, links | {"to"}


def _is_code(value: Value) -> bool:
    in_backticks = value.source[value.start - 1] == "`"
    if value.quoted and not in_backticks:
        return False
    is_name = lazy(r"(?i)[a-z_.-]*(?:[_.-]password|password[_.-])[a-z_.-]*").fullmatch(value.text)
    return bool(is_name) or is_expression(value) or (in_backticks and is_description(value.text))


def _stands_out(text: str) -> bool:
    """Whether a word that is merely near the cue is more likely a password than a name."""
    is_name = lazy(r"[a-z\d]+(?:[_.:/-][a-z\d]+)+|[A-Z\d_]+|.*[/=(]\w*[/=(].*").fullmatch(text)
    return (
        looks_like_password(text) and not is_name and not (is_hex(text) and len(text) in (7, 8, 40))
    )


def _password_after(match: Match) -> Iterator[Span]:
    for count, (value, linked) in enumerate(_words_after(match)):
        if _is_code(value):
            continue
        if linked:
            yield from secret_in(value, Expect.PASSWORD)
        elif (
            count == 0 and (looks_like_password(value.text) or lazy(r"\d{4,}$").match(value.text))
        ) or _stands_out(value.text):
            yield value.start, value.end


def _key_after(match: Match) -> Iterator[Span]:
    for count, (value, linked) in enumerate(_words_after(match)):
        text = value.text
        if _is_code(value):
            continue
        # Further off, a uuid or a git hash is more likely to be just that.
        is_id = is_hex(text) and ("-" in text or len(text) == 40)
        is_opaque = looks_generated(text) and lazy(r"(?!toolu_|msg_|req_)[\w+=.~-]+").fullmatch(
            text
        )
        if linked or count == 0:
            if looks_generated(text) or (linked and _stands_out(text)):
                yield value.start, value.end
        elif is_opaque and not is_id:
            yield value.start, value.end


def _linked(expect: Expect) -> Picker:
    def pick(match: Match) -> Iterator[Span]:
        for count, (value, linked) in enumerate(_words_after(match)):
            is_next_number = count == 0 and expect is Expect.DIGITS
            if (linked or is_next_number) and not _is_code(value):
                yield from secret_in(value, expect)

    return pick


def _paired(match: Match) -> Iterator[Span]:
    value = value_of(match)
    is_account = lazy(r"admin\w*|root|guest|postgres|test\w*|demo|.+@.+").fullmatch(match["user"])
    if match["divider"].strip() in ("/", ":") and is_account and "/" not in value.text:
        yield from secret_in(value, Expect.PASSWORD if match["lead"] else Expect.MIXED)
    elif _stands_out(value.text) and "/" not in value.text and not _is_code(value):
        yield value.start, value.end


def _is_seed(phrase: str) -> bool:
    # None of these is in the BIP-39 word list, and English seldom goes twelve words without one.
    absent = word_set("the and for with are was not but from which its has been were should would")
    return absent.isdisjoint(lazy("[a-z]+").findall(phrase))


_PASSWORD_CUES = (
    "password passwords passwd pw pwd pword passphrase passcode passwort kennwort senha"
)
_HAS_MIXED_WORD = r"[A-Za-z]++[ '*`:].{0,200}?(?:\d[A-Za-z]|[A-Za-z]\d|\w{20}|(?:is|:) *[\r\n\v])"
_ACCOUNT = rf"(?:{QUOTE}|\*\*)?(?P<user>[A-Za-z][\w.@+-]{{0,63}}+)(?:{QUOTE}|\*\*)?"

RULES = (
    Rule(
        "password",
        _PASSWORD_CUES,
        rf"(?<![\w$./-]){_REST}",
        hides="my pw for staging is «swordfish», and I changed the password to «open-sesame»",
        keeps="The password is hashed with argon2id, so the password field is required.",
        gate=r"[A-Za-z]++[*`]{0,2}[ ',?:]",
        pick=_password_after,
    ),
    Rule(
        "password",
        _PASSWORD_CUES + " key token secret",
        r"(?<=(?<!\S)[`\"'*]{0,2}(?P<secret>[^\s`\"'*]{5,256})[`\"'*]{0,2}"
        r"[ ](?:(?:is|as|for|was|<-)[ ](?:the|my|our|your|a|its)|as)[ ](?:\w{1,16}[ ]){0,2})",
        hides="use «Tr0ub4dor&3» as the admin password",
        keeps="use sha256 for the password",
        gate=r"\w++(?:[.,;!)\r\n\v]|\Z| (?:for|to|on|and|if|when|in|btw)\b)",
        pick=where(_stands_out),
    ),
    Rule(
        "password",
        "pass",
        rf"(?:(?<=(?i:\b(?:user(?:name)?|login)\b)[^\r\n\v]{{1,48}})pass[ ](?P<secret>\S{{5,128}}+)"
        rf"|pass[ ](?:(?:for|on|to)(?:[ ]\S{{1,32}}){{1,4}}?[ ])?(?:is|was)[ ]{VALUE})",
        hides="the db pass is «hunter2» and user bob pass «S3cret!»",
        keeps="the second pass is slower, so let the user pass options",
        gate=r"pass (?:is |was |(?:for|on|to) .{1,99}? is |\S{0,32}[\d!@#$])",
        pick=where(looks_like_password),
    ),
    Rule(
        "password",
        "密码 密碼 口令 パスワード 비밀번호 비번 пароль Пароль contraseña Contraseña hasło passe",
        r"(?:(?<=de[ ])passe|[Cc]ontraseña|hasło|[^\x00-\x7f]{2,6}?)"
        r"(?:[ ]?[:=是为為は는은가—]|(?:[ ]\S{1,16}){0,3}?[ ](?:es|est|to))?[ :]{0,3}"
        r"""["'`「]?(?P<secret>[!#-&(-+\--_a-~]{4,128}+)(?<![.])""",
        hides="数据库密码是«hunter2»，la contraseña es «S3cret!»",
        keeps="비밀번호는 bcrypt 로 저장합니다",
        pick=where(lambda text: looks_like_password(text) or text.isdigit()),
    ),
    Rule(
        "password",
        "login logins log logged logging sign signin creds credentials credential account auth"
        " authenticate user username connect ssh",
        r"(?:(?P<lead>(?i:(?:log|logged|logging|sign)[ -]?(?:in|on)(?:to|s)?|cred\w+"
        r"|user(?:name)?[ ]?(?:/|and|:)[ ]?p(?:ass\w*|wd?)))|(?i:account|auth\w*|user\w*|connect|ssh))"
        rf"\**:?\**(?:[ ][\w./:-]{{1,48}}){{0,6}}?[ ]{_ACCOUNT}"
        r"(?P<divider>[ ]?/[ ]?|:|[ ]:[ ]|(?<=(?:as|with|using|are|:)[ ]\S{1,68})(?:,|[ ]and|[ ]with)[ ])"
        rf"(?!/){VALUE}",
        hides="log in with admin / «S3cret!» or try the creds root:«toor»",
        keeps="login with GitHub/Google, and the user runs src/main2.py",
        gate=r"(?i:log(?:ged|ging)?[ -]?[io]n|sign[ -]?in|cred|user(?:name)? ?(?:/|and) ?p)"
        r".{0,120}?(?:[/:,]| and | with )"
        r"|[A-Za-z]++:?(?: [\w.@-]{1,48}+:?){1,5}?(?: ?/ ?|:| with )[\w-]{0,24}[\d!@#$]",
        pick=_paired,
    ),
    Rule(
        "secret",
        "token tokens key keys apikey secret secrets credential credentials creds pat bearer",
        rf"(?<![\w$./-]){_REST}",
        hides=f"the API key for staging is «{hex_noise(32)}», and the token is «{noise(10)}»",
        keeps=f"The key change is in commit {hex_noise(40)}, and the token is refreshed.",
        gate=_HAS_MIXED_WORD,
        pick=_key_after,
    ),
    Rule(
        "secret",
        "secret",
        rf"(?<=(?i:client|jwt|shared|signing|webhook|session|app|api)[ ]){_REST}",
        hides="the webhook secret is «swordfish»",
        keeps="the client secret is rotated monthly",
        gate=r"secret (?:is|was|for|to) ",
        pick=_linked(Expect.SECRET),
    ),
    Rule(
        "password",
        "pin otp cvv cvc code",
        r"(?:(?<=(?i:pin|2fa|mfa|otp|security|verification|access|door|unlock)[ ])|(?!(?i:code)))"
        + _REST,
        hides="the PIN for the card is «4821»",
        keeps="pin numpy to 1.26, as the exit code is 137",
        gate=r"[A-Za-z]++(?: (?:for|on|of) .{1,40}?)?(?: is|:)? \W?\d{3}",
        pick=_linked(Expect.DIGITS),
    ),
    Rule(
        "secret",
        "codes",
        r"(?<=(?i:backup|recovery)[ ])codes[^\r\n\v\d:]{0,40}?:?"
        r"(?:(?:[\s,*`+-]|\d\d?\.){1,12}+(?P<secret>(?=[a-zA-Z-]*\d)[^\W_]{4,10}(?:-[^\W_]{4,6}){0,3})\b)++",
        hides="backup codes: «4f9a2-c81d7», «90b3e-77a1c»",
        keeps="recovery codes are shown once",
        gate=r"codes[\s\S]{1,64}?\d",
    ),
    Rule(
        "seed-phrase",
        "seed mnemonic phrase recovery wallet words",
        r"[A-Za-z]++[^\r\n\v]{0,48}?(?:[:=\r\n\v]|[ ]is|[ ]are|(?<=phrase|mnemonic))"
        r"""[\s"'`*\\+]{0,12}+(?:1[.)][ ])?"""
        r"(?P<secret>[a-z]{3,8}(?:[\s,+]{1,6}+(?:\d\d?[.)][ ])?(?!and\b|but\b|for\b)[a-z]{3,8}\b){11,23})",
        hides="seed phrase: «" + " ".join(["ripple", "canyon", "velvet"] * 4) + "»",
        keeps="The seed is used for the tests and for the demo data that ships with every build",
        gate=r"[\s\S]{4,72}?(?:[a-z]{3,8}+[\s,+]{1,6}+(?:\d\d?[.)] )?){11}",
        pick=where(_is_seed),
    ),
)
