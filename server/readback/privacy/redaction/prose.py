"""Secrets in sentences: "my pw for staging is ...", "log in with admin / ..."."""

from collections.abc import Iterator

from readback.matching import compiled, word_set
from readback.privacy.redaction.names import Expect
from readback.privacy.redaction.rule import (
    QUOTE,
    VALUE,
    Match,
    Picker,
    Rule,
    Span,
    hex_noise,
    noise,
    where,
)
from readback.privacy.redaction.sentences import SENTENCE, text_before, words_after
from readback.privacy.redaction.shapes import (
    is_hex,
    looks_generated,
    looks_like_password,
    stands_out,
)
from readback.privacy.redaction.values import (
    Value,
    is_expression,
    is_plain_password,
    is_variable,
    secret_in,
    value_of,
)
from readback.privacy.redaction.vocabulary import PASSWORD_WORDS, is_description

# After these, the very next word is the password: "with user bob and password swordfish".
_HANDS_OVER = (
    r"(?i)(?:\b(?:(?:use|try|with)(?: the)?|set|make the"
    r"|(?:user(?:name)?|login|as) (?!and )\S+(?: and(?: the)?| /)?)|\w@[\w.-]+,?) $"
)
_STANDS_ALONE = r"(?<![\w$./]|[\w-]-)"
_IS_THE_PASSWORD = r"""[`"'*\\]* (?:is|was|as|for) (?:(?:the|my|our|your|its|a) )?(?:\w+ )?"""
_OPENS_CLAUSE = (
    r"""(?i)(?:^|[\n\v→\t]|[.,:] |\b(?:use|try|type|enter|think|used|using) )[`"'*+\\-]*$"""
)
_KIND_OF_KEY = (
    r"(?i)\b(?:api|access|secret|private|admin|master|licen[cs]e|product|signing|encryption|totp"
    r"|client|recovery|try this|use this|my)[ -]$"
)
_SERIAL = r"(?=.*\d)(?:[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){2,}|[A-Z\d]{10,})|[A-Z]{16,}"
_USUAL_ACCOUNT = r"admin\w*|root|guest|postgres|test\w*|demo|.+@.+"
_NAMES_AN_ID = r"(?i)\b(?:commit|sha\d*|hash|rev|session|id|uuid|checksum|digest|fingerprint)\b"


def _is_code(value: Value) -> bool:
    in_backticks = value.source[value.start - 1] == "`"
    if value.quoted and not in_backticks:
        return False
    if is_variable(value):
        return True
    is_name = compiled(r"(?i)[a-z_.-]*(?:[_.-]password|password[_.-])[a-z_.-]*").fullmatch(
        value.text
    )
    return bool(is_name) or is_expression(value) or (in_backticks and is_description(value.text))


def _hands_over(match: Match, value: Value) -> bool:
    """Whether the word right after the cue is the password: "root pw swordfish"."""
    before, gap = text_before(match), match.string[match.end("name") : value.start]
    is_label = match["name"] in ("pw", "pwd") or before.endswith("(") or "\t" in gap
    is_terse = is_label and compiled(r"\s*$|[,.)\r\n\v]").match(value.after)
    return bool(is_terse or compiled(_HANDS_OVER).search(before))


def _may_follow_directly(text: str) -> bool:
    is_number_or_phrase = compiled(r"\d{4,}|[a-z]{3,}(?:-[a-z]{3,}){2,}").fullmatch(text)
    return bool(is_number_or_phrase) or looks_like_password(text)


def _password_after(match: Match) -> Iterator[Span]:
    for count, (value, linked) in enumerate(words_after(match)):
        if not compiled(r"[!-~]").search(value.text) or _is_code(value):
            continue
        if linked or (count == 0 and _hands_over(match, value)):
            yield from secret_in(value, Expect.PASSWORD)
        elif stands_out(value.text) or (count == 0 and _may_follow_directly(value.text)):
            yield value.start, value.end


def _password_before(match: Match) -> Iterator[Span]:
    for start, end in match.spans("secret"):
        value = Value(match.string, start, end, quoted=False)
        # "Use X as the password" and "X is the password" leave no doubt about X.
        is_named = compiled(_IS_THE_PASSWORD).fullmatch(match.string, end, match.start())
        is_subject = compiled(_OPENS_CLAUSE).search(match.string[max(0, start - 12) : start])
        if (is_named and is_subject and is_plain_password(value)) or (
            stands_out(value.text) and not compiled(r"[:=(]").search(value.text)
        ):
            yield start, end


def _key_after(match: Match) -> Iterator[Span]:
    # A key is more often a dictionary's than a secret, so "key user1" is not enough.
    is_qualified = compiled(_KIND_OF_KEY).search(text_before(match))
    is_sure = bool(is_qualified) or match["name"].lower() not in ("key", "keys", "auth", "tokens")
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
        if is_secret and not _is_code(value):
            yield value.start, value.end


def _is_opaque(text: str, *, may_be_id: bool) -> bool:
    """Whether a word is generated, and is no path, uuid, git hash or id of a message."""
    is_id = may_be_id and is_hex(text) and ("-" in text or len(text) == 40)
    is_token = compiled(r"(?!toolu_|msg_|req_)[\w+=.~-]+|[\w+/]+==?").fullmatch(text)
    return bool(is_token) and not is_id and looks_generated(text)


def _linked(expect: Expect) -> Picker:
    def pick(match: Match) -> Iterator[Span]:
        for count, (value, linked) in enumerate(words_after(match)):
            is_next_number = count == 0 and expect is Expect.DIGITS
            if (linked or is_next_number) and not _is_code(value):
                yield from secret_in(value, expect)

    return pick


def _unspaced(match: Match) -> Iterator[Span]:
    """Amid Chinese, Japanese or Korean, a Latin word stands out by itself."""
    value = Value(match.string, *match.span("secret"), quoted=False)
    is_given = match["link"] or not value.after.strip()
    if is_plain_password(value) if is_given else _may_follow_directly(value.text):
        yield value.start, value.end


def _paired(match: Match) -> Iterator[Span]:
    value = value_of(match)
    if "/" in value.text:
        return
    if _is_login(match, value):
        is_sure = match["lead"] or "@" in match["user"]
        yield from secret_in(value, Expect.PASSWORD if is_sure else Expect.MIXED)
    elif stands_out(value.text) and not _is_code(value):
        yield value.start, value.end


def _is_login(match: Match, value: Value) -> bool:
    """Whether two words are a user and a password, unlike those of "log in with GitHub/Google"."""
    if match["divider"].strip() in ("/", ":"):
        is_introduced = compiled(r"(?i)\w+(?::| are| is) \S+ /|cred\w+(?::| are) [\w.]+:").match
        return bool(compiled(_USUAL_ACCOUNT).fullmatch(match["user"]) or is_introduced(match[0]))
    ends_line = compiled(r"\.?(?:[\r\n\v]|$)").match(value.after)
    return bool(match["lead"] and ends_line) and ("@" in match["user"] or " as " in match[0])


def _is_seed(phrase: str) -> bool:
    # None of these is in the BIP-39 word list, and English seldom goes twelve words without one.
    absent = word_set("the and for with are was not but from which its has been were should would")
    return absent.isdisjoint(compiled("[a-z]+").findall(phrase))


_PASSWORD_CUES = " ".join(PASSWORD_WORDS) + " passwords pw pwd pword"
_FOREIGN_CUES = (
    "passe clave contraseña Contraseña hasło Hasło şifre Şifre lösenord Lösenord khẩu пароль Пароль"
)
_LEADS_TO_A_KEY = (
    r"(?<!\.)[A-Za-z\xc0-\u1eff]++(?:'s)?[*`:?,]{0,3}+(?![^\s])(?:\s{1,12}+\S{1,64}+){0,20}?(?:\s{0,12}+(?:\d++→)?\W{0,3}+"
    r"(?=[\w+/=.~-]{12})(?:[\w+/.~-]{0,15}\d|\w{0,12}[a-z][A-Z]{2}|[A-Z]{16}|[\w+/]{16,99}+=)"
    r"|(?:[ ]is|[ ]was|(?<=:)|[ ]to|(?<=token)|(?<=secret))[ ][^\s\d!@#$]{1,16}+[\d!@#$])"
)
_EARLIER_WORD = (
    r"""(?<![^\s→])[`"'*+\\-]{0,3}(?P<secret>[^\s`"'*→+\\-][^\s`"→]{0,255}?)[`"'*\\]{0,3}"""
)
_ACCOUNT = rf"(?:{QUOTE}|\*\*)?(?P<user>[A-Za-z][\w.@+-]{{0,63}}+)(?:{QUOTE}|\*\*)?"

RULES = (
    Rule(
        "password",
        f"{_PASSWORD_CUES} {_FOREIGN_CUES}",
        rf"(?:{_STANDS_ALONE}|(?<=\w-)(?=\w++[ ](?:ist?|lautet)[ ]))"
        rf"(?!(?<!de[ ])passe\b|(?<!(?i:mi|tu|su|nueva)[ ])clave){SENTENCE}",
        hides="my pw for staging is «swordfish», and I changed the password to «open-sesame»",
        keeps="The password is hashed with argon2id, so the password field is required.",
        gate=r"[A-Za-z\xc0-\u1eff]++[*`]{0,2}(?! = )(?:[\s?]|'s|[,.:]\s)",
        pick=_password_after,
    ),
    Rule(
        "password",
        _PASSWORD_CUES,
        rf"(?<=(?:{_EARLIER_WORD}[,.]?[ ]){{1,9}})[A-Za-z]++(?![\w(=]|[:.]\S)",
        hides="use «Tr0ub4dor&3» as the admin password",
        keeps="use sha256 or argon2id for the password",
        gate=r"(?<=\S )[A-Za-z]++(?:[.,;!?)\\\"\r\n\v]|\Z| (?:for|to|on|and|if|when|in|btw)\b)",
        pick=_password_before,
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
        "admin root auth secret",
        r"(?<![\w/.@:]|\w-)(?:(?:admin|root)(?:[ ]?/[ ]?|:)|AUTH[ ]"
        r"|(?<=enable[ ])secret[ ](?:\d[ ])?)(?P<secret>[^\s\"'`/:]{5,128}+)(?![/:])",
        hides="it is admin / «S3cret!» on the router",
        keeps="chown root:www-data admin/page2.html",
        gate=r"\w++(?: ?/ ?|:)[\w*%^&-]{0,24}[\d!@#$]|AUTH |(?<=enable )",
        pick=where(stands_out),
    ),
    Rule(
        "password",
        "@",
        rf"(?<=\w)@[\w.-]++[ ][/|][ ]{VALUE}",
        hides="qa@example.com / «S3cret!»",
        keeps="qa@example.com / admin",
        gate=r"@[\w.-]{1,64}+ [/|] ",
        pick=where(stands_out),
    ),
    Rule(
        "password",
        "pass p",
        r"(?:(?<=(?i:\b(?:user(?:name)?|login|u):?[ ]\S{1,48}(?<![ ](?:can|to|will|must|may))"
        r"[ ,/]{1,3}))(?:pass[ ]|p:[ ]?)"
        r"|(?<=(?i:\b(?:root|admin|db|wifi|sudo|ssh|my))[ ])pass[ ](?:is[ ]|-[ ])?)" + VALUE,
        hides="user bob pass «swordfish», and the wifi pass is «sunshine»",
        keeps="let the user pass options",
        gate=r"p: |(?<=\w[ ,])(?<!ts )(?<!to )pass (?:is |- |\S*[,\d]|\S++(?! [a-z]++ ))",
        pick=lambda match: secret_in(value_of(match), Expect.PASSWORD),
    ),
    Rule(
        "password",
        "pass",
        rf"(?:(?<=(?i:\b(?:user(?:name)?|login)\b)[^\r\n\v]{{1,48}})pass[ ](?P<secret>\S{{5,128}}+)"
        rf"|pass[ ](?:(?:for|on|to)(?:[ ]\S{{1,32}}){{1,4}}?[ ])?(?:is|was)[ ]{VALUE})",
        hides="the pass for staging is «hunter2»",
        keeps="the second pass is slower",
        gate=r"pass (?:is |was |(?:for|on|to) .{1,99}? is |\S{0,32}[\d!@#$])",
        pick=where(_may_follow_directly),
    ),
    Rule(
        "password",
        "密码 密碼 口令 パスワード 비밀번호 비번 암호",
        r"[^\x00-\x7f]{2,8}?(?:(?P<link>[ ]?[:=是为為成はを는은가—])[ :]{0,3}|[ ]?)"
        r"""["'`「]?(?P<secret>[!#-&(-+\--_a-~]{4,128}+)(?<![.])""",
        hides="数据库密码是«swordfish»，パスワード «S3cret!»",
        keeps="비밀번호는 bcrypt 로 저장합니다",
        pick=_unspaced,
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
        "password",
        "",
        r"\A(?P<secret>\S++)\s*+\Z",
        hides="«Tr0ub4dor&3»",
        keeps="React@18.2",
        # A message that is one such word answers a question in the message before it.
        gate=r"(?=[\w!@#$%^&*.-]{8,40}+\s*+\Z)(?=.*\d)(?![a-z]++@[a-z]++\d\b).*[!@#$%^&*]",
        pick=where(stands_out),
    ),
    Rule(
        "password",
        "login logins log logged sign signin creds credentials credential account auth"
        " authenticate user username connect ssh",
        r"(?:(?P<lead>(?i:(?:log|logged|sign)[ -]?(?:in|on)(?:to|s)?|cred\w+"
        r"|user(?:name)?[ ]?(?:/|and|:)[ ]?p(?:ass\w*|wd?)))"
        r"|(?i:account|auth\w*|user\w*|connect|ssh))"
        rf"\**:?\**(?:[ ][\w./:-]{{1,48}}){{0,6}}?[ ]{_ACCOUNT}"
        r"(?P<divider>[ ]?/[ ]?|:|[ ]:[ ]"
        r"|(?<=(?:as|with|using|are|:)[ ]\S{1,68})(?:,|[ ]and|[ ]with)[ ])"
        rf"(?!/){VALUE}",
        hides="log in with admin / «S3cret!» or try the creds root:«toor»",
        keeps="login with GitHub/Google, and the user runs src/main2.py",
        gate=r"(?<!\.)(?i:log(?:ged)?[ -]?[io]n|sign[ -]?in|cred|user(?:name)? ?(?:/|and) ?p)"
        r"\w*+[*:]*+(?: \S++){0,6}? \S{1,68}?(?:[/:]| [/:] |, \S*[\d!@#$]| and | with )"
        r"|(?!log )[A-Za-z]++:?(?: [\w.@-]{1,48}+:?){1,5}?(?: ?/ ?|:| with )"
        r"(?:[A-Za-z*%^&-]{0,24}+[\d!@#$](?<![: /]\d)|\d++[A-Za-z])|\w++:? \S{1,64}@\w",
        pick=_paired,
    ),
    Rule(
        "secret",
        "token tokens key keys apikey secret secrets credential credentials creds pat bearer login"
        " auth hmac keyed clé clave chave schlüssel Schlüssel ключ Ключ токен Токен",
        rf"(?:{_STANDS_ALONE}|(?<=(?i:api)-|\w_(?=tokens))){SENTENCE}",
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
        pick=_linked(Expect.SECRET),
    ),
    Rule(
        "password",
        "pin otp cvv cvc 2fa mfa security verification access door unlock",
        rf"(?:\w++[ ](?=(?i:code))|(?=(?i:pin|otp|cv|2fa))){SENTENCE}",
        hides="the PIN for the card is «4821»",
        keeps="pin numpy to 1.26, as the exit code is 137",
        gate=r"\w++(?i: code)?(?: (?:for|on|of) .{1,40}?)?(?: is|:)? \W?\d{3}",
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
