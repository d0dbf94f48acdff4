"""Secrets in sentences: "my pw for staging is ...", "log in with admin / ..."."""

from collections.abc import Iterator

from readback.privacy.redaction.english import is_description, word_set
from readback.privacy.redaction.lazy import lazy
from readback.privacy.redaction.names import Expect
from readback.privacy.redaction.rule import Match, Picker, Rule, Span, hex_noise, noise, where
from readback.privacy.redaction.shapes import (
    is_hex,
    looks_generated,
    looks_like_password,
)
from readback.privacy.redaction.syntax import NEXT_LINE, QUOTE, VALUE
from readback.privacy.redaction.values import (
    Value,
    bare_value,
    is_expression,
    is_variable,
    secret_in,
    value_of,
)

_LINKS = word_set("is was are be = : - -- — – -> => → ist lautet est es é è 's it's its")
_FILLERS = word_set("""
    now still just simply actually currently always probably literally set changed reset to been
    this here also either like btw
""")
# The subject is still the secret in "the password for the staging box is", but not in "the
# password field is".
_QUALIFIERS = word_set("""
    for of on in at to from i we you they he she that which there here here: should will would has
    must got used ,
""")
# After these, "to" links as "is" does: "I changed the password to swordfish".
_SETTERS = r"(?i)\b(?:re)?(?:set|chang|updat|rotat|mak|made|switch|default)[^.\n]{0,48}$"
# After these, the very next word is the password: "with user bob and password swordfish".
_HANDS_OVER = (
    r"(?i)\b(?:use|try|with(?: the)?|set"
    r"|(?:user(?:name)?|login|as) (?!and )\S+(?: and(?: the)?| /)?) $"
)
_WORD = (
    r"(?<=[\n\v])(?: *\d+→|[+>-])"
    r"""|(?:\*\*)?(?P<quote>\\?["'`])(?P<inner>[^\s`,][^\n]{0,126}?)(?P=quote)(?!\w)|\S+"""
)
_MAX_WORDS = 14
_STANDS_ALONE = r"(?<![\w$./]|[\w-]-)"

# The rest of the line, and the next one with text on it if this one leads up to it.
_REST = (
    r"(?P<name>[A-Za-z]++)(?![\w/(.-]\w)[*`]{0,2}(?P<rest>[^\r\n\v]{0,400}+[\w+/=-]{0,4096}+"
    rf"(?:(?<=(?:\bis|[:?])[ *]{{0,4}})(?:{NEXT_LINE}(?:```\w*)?){{1,4}}+\S{{1,4096}}+(?![ ]\S))?)"
)


def _before(match: Match) -> str:
    return match.string[max(0, match.start() - 64) : match.start()]


def _words_after(match: Match) -> Iterator[tuple[Value, bool]]:
    """Yield each word after the cue, and whether the sentence gives it as the secret's value."""
    source = match.string
    links = _LINKS
    if lazy(_SETTERS).search(_before(match)):
        links |= {"to", "as"}
    on_subject, linked = True, False
    for count, found in enumerate(lazy(_WORD).finditer(source, *match.span("rest"))):
        word = found[0].lower().strip("* ")
        if count == _MAX_WORDS:
            return
        is_advice = word in ("try", "use") and source[found.start() - 2] in ",:?-"
        is_link = is_advice or (word.removesuffix(":") or word) in links
        if is_link or (linked and _is_filler(word)):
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


def _is_filler(word: str) -> bool:
    """Whether a word may come between "is" and the value, as a margin or a code fence also may."""
    return word.strip(":") in _FILLERS or bool(lazy(r"(?:\d+→|[+>-])?(?:```\w*)?").fullmatch(word))


def _is_code(value: Value) -> bool:
    in_backticks = value.source[value.start - 1] == "`"
    if value.quoted and not in_backticks:
        return False
    if is_variable(value):
        return True
    is_name = lazy(r"(?i)[a-z_.-]*(?:[_.-]password|password[_.-])[a-z_.-]*").fullmatch(value.text)
    return bool(is_name) or is_expression(value) or (in_backticks and is_description(value.text))


def _stands_out(text: str) -> bool:
    """Whether a word that is merely near the cue is more likely a password than a name."""
    is_name = lazy(r"[a-z\d]+(?:[_.:/-][a-z\d]+)+|[A-Z\d_]+|.*[/=(]\w*[/=(].*").fullmatch(text)
    is_git_hash = is_hex(text) and len(text) in (7, 8, 40)
    return looks_like_password(text) and not (is_name or is_git_hash)


def _hands_over(match: Match, value: Value) -> bool:
    """Whether the word right after the cue is the password: "root pw swordfish"."""
    is_terse = match["name"] in ("pw", "pwd") and lazy(r"\s*$|[,.)\r\n\v]").match(value.after)
    return bool(is_terse or lazy(_HANDS_OVER).search(_before(match)))


def _may_follow_directly(text: str) -> bool:
    is_number_or_phrase = lazy(r"\d{4,}|[a-z]{3,}(?:-[a-z]{3,}){2,}").fullmatch(text)
    return bool(is_number_or_phrase) or looks_like_password(text)


def _password_after(match: Match) -> Iterator[Span]:
    for count, (value, linked) in enumerate(_words_after(match)):
        if _is_code(value):
            continue
        if linked or (count == 0 and _hands_over(match, value)):
            yield from secret_in(value, Expect.PASSWORD)
        elif _stands_out(value.text) or (count == 0 and _may_follow_directly(value.text)):
            yield value.start, value.end


def _key_after(match: Match) -> Iterator[Span]:
    # A key is more often a dictionary's than a secret, so "key user1" is not enough.
    is_key = match["name"].lower() == "key"
    for value, linked in _words_after(match):
        if value.start - match.start("rest") <= len(': "'):
            is_secret = looks_generated(value.text) or (not is_key and _stands_out(value.text))
        elif linked:
            is_secret = looks_generated(value.text) or _stands_out(value.text)
        else:
            is_secret = _is_opaque(value.text)
        if is_secret and not _is_code(value):
            yield value.start, value.end


def _is_opaque(text: str) -> bool:
    """Whether a word is generated, and is no path, uuid, git hash or id of a message."""
    is_id = is_hex(text) and ("-" in text or len(text) == 40)
    is_token = lazy(r"(?!toolu_|msg_|req_)[\w+=.~-]+").fullmatch(text)
    return bool(is_token) and not is_id and looks_generated(text)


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
    is_account = is_account or lazy(r"(?i)\w+(?::| are| is) \S+ /").match(match[0])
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
_LEADS_TO_A_KEY = (
    r"[A-Za-z]++[*`:]{0,3}+(?:[ ][^\s]{0,64}+){0,14}?(?:[ ]\W{0,3}+[\w+/=.~-]{16}"
    r"|(?:[ ]is|[ ]was|(?<=:)|[ ]to|(?<=token)|(?<=secret))[ ][^\s\d!@#$]{0,16}+[\d!@#$]"
    r"|(?:(?<=is)|(?<=:))[\s`+\d→-]{1,48}?\w{12})"
)
_EARLIER_WORD = (
    r"""(?<![^\s→])[`"'*+\\-]{0,3}(?P<secret>[^\s`"'*→+\\-][^\s`"→]{0,255}?)[`"'*\\]{0,3}"""
)
_ACCOUNT = rf"(?:{QUOTE}|\*\*)?(?P<user>[A-Za-z][\w.@+-]{{0,63}}+)(?:{QUOTE}|\*\*)?"

RULES = (
    Rule(
        "password",
        _PASSWORD_CUES,
        rf"{_STANDS_ALONE}{_REST}",
        hides="my pw for staging is «swordfish», and I changed the password to «open-sesame»",
        keeps="The password is hashed with argon2id, so the password field is required.",
        gate=r"[A-Za-z]++[*`]{0,2}(?! = )(?:[ \t?]|'s|[,.:] )",
        pick=_password_after,
    ),
    Rule(
        "password",
        _PASSWORD_CUES,
        rf"(?<=(?:{_EARLIER_WORD}[,.]?[ ]){{1,9}})[A-Za-z]++(?![\w(=]|[:.]\S)",
        hides="use «Tr0ub4dor&3» as the admin password",
        keeps="use sha256 or argon2id for the password",
        gate=r"(?<=\S )[A-Za-z]++(?:[.,;!?)\\\"\r\n\v]|\Z| (?:for|to|on|and|if|when|in|btw)\b)",
        pick=where(lambda text: _stands_out(text) and not lazy(r"[:=(]").search(text)),
    ),
    Rule(
        "secret",
        "key token secret",
        rf"(?<={_EARLIER_WORD}[ ](?:is|as|was|for)[ ](?:the|my|our|your)[ ]"
        rf"(?:\w{{1,16}}[ ]){{0,2}})",
        hides=f"use «{hex_noise(32)}» as the API key",
        keeps="use user_id as the key",
        gate=r"(?i)(?:(?<=the )|(?<=my )|(?<=our )|(?<=api ))\w++"
        r"(?:[.,;!)\r\n\v]|\Z| (?:for|and)\b)",
        pick=where(looks_generated),
    ),
    Rule(
        "password",
        "admin root u auth enable",
        r"(?<![\w/.@:]|\w-)(?:(?:admin|root)(?:[ ]?/[ ]?|:)|u:[ ]?\S{1,64}[ ,/]{1,3}p:[ ]?|AUTH[ ]"
        r"|enable[ ]secret[ ](?:\d[ ])?)(?P<secret>[^\s\"'`/:]{5,128}+)(?![/:])",
        hides="it is admin / «S3cret!» on the router",
        keeps="chown root:www-data admin/page2.html",
        gate=r"\w++(?: ?/ ?|:)[\w*%^&-]{0,24}[\d!@#$]|u: |AUTH |enable secret",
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
        pick=where(_may_follow_directly),
    ),
    Rule(
        "password",
        "密码 密碼 パスワード 비밀번호 비번 пароль Пароль contrase passe",
        r"(?:(?<=de[ ])passe|[Cc]ontraseña|[^\x00-\x7f]{2,6}?)"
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
        r"|user(?:name)?[ ]?(?:/|and|:)[ ]?p(?:ass\w*|wd?)))"
        r"|(?i:account|auth\w*|user\w*|connect|ssh))"
        rf"\**:?\**(?:[ ][\w./:-]{{1,48}}){{0,6}}?[ ]{_ACCOUNT}"
        r"(?P<divider>[ ]?/[ ]?|:|[ ]:[ ]"
        r"|(?<=(?:as|with|using|are|:)[ ]\S{1,68})(?:,|[ ]and|[ ]with)[ ])"
        rf"(?!/){VALUE}",
        hides="log in with admin / «S3cret!» or try the creds root:«toor»",
        keeps="login with GitHub/Google, and the user runs src/main2.py",
        gate=r"(?i:log(?:ged|ging)?[ -]?[io]n|sign[ -]?in|cred|user(?:name)? ?(?:/|and) ?p)"
        r".{0,120}?(?:[/:,]| and | with )"
        r"|[A-Za-z]++:?(?: [\w.@-]{1,48}+:?){1,5}?(?: ?/ ?|:| with )[\w*%^&-]{0,24}[\d!@#$]",
        pick=_paired,
    ),
    Rule(
        "secret",
        "token tokens key keys apikey secret secrets credential credentials creds pat bearer login",
        rf"{_STANDS_ALONE}{_REST}",
        hides=f"the API key for staging is «{hex_noise(32)}», and the token is «{noise(10)}»",
        keeps=f"The key change is in commit {hex_noise(40)}, and the token is refreshed.",
        gate=_LEADS_TO_A_KEY,
        pick=_key_after,
    ),
    Rule(
        "secret",
        "secret token key",
        r"(?:(?<=(?i:client|jwt|shared|signing|webhook|session|app|api)[ ])(?=secret)"
        rf"|(?<=(?i:api|secret|master|auth|access|admin|wifi|encryption|my)[ ])){_REST}",
        hides="the webhook secret is «swordfish»",
        keeps="the client secret is rotated monthly",
        gate=r"(?<=[A-Za-z] )(?<![Tt]he )\w++ (?:(?:for|to) .{1,40}? )?(?:is|was) ",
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
        r"(?P<secret>[a-z]{3,8}"
        r"(?:[\s,+]{1,6}+(?:\d\d?[.)][ ])?(?!and\b|but\b|for\b)[a-z]{3,8}\b){11,23})",
        hides="seed phrase: «" + " ".join(["ripple", "canyon", "velvet"] * 4) + "»",
        keeps="The seed is used for the tests and for the demo data that ships with every build",
        gate=r"[\s\S]{4,72}?(?:[a-z]{3,8}+[\s,+]{1,6}+(?:\d\d?[.)] )?){11}",
        pick=where(_is_seed),
    ),
)
