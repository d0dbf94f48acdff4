"""Passwords in sentences: "my pw for staging is ..."."""

from collections.abc import Iterator

from readback.matching import compiled
from readback.privacy.redaction.looks import (
    stands_out,
)
from readback.privacy.redaction.rule import (
    VALUE,
    Match,
    Rule,
    Span,
    where,
)
from readback.privacy.redaction.secret_names import Expect
from readback.privacy.redaction.sentences import (
    EARLIER_WORD,
    SENTENCE,
    STANDS_ALONE,
    is_code,
    may_follow_directly,
    text_before,
    words_after,
)
from readback.privacy.redaction.values import (
    Value,
    is_plain_password,
    secret_in,
)
from readback.privacy.redaction.vocabulary import PASSWORD_WORDS

# After these, the very next word is the password: "with user bob and password swordfish".
_HANDS_OVER = (
    r"(?i)(?:\b(?:(?:use|try|with)(?: the)?|set|make the"
    r"|(?:user(?:name)?|login|as) (?!and )\S+(?: and(?: the)?| /)?)|\w@[\w.-]+,?) $"
)
_IS_THE_PASSWORD = r"""[`"'*\\]* (?:is|was|as|for) (?:(?:the|my|our|your|its|a) )?(?:\w+ )?"""
_OPENS_CLAUSE = (
    r"""(?i)(?:^|[\n\v→\t]|[.,:] |\b(?:use|try|type|enter|think|used|using) )[`"'*+\\-]*$"""
)
_PASSWORD_CUES = " ".join(PASSWORD_WORDS) + " passwords pw pwd pword"
_FOREIGN_CUES = (
    "passe clave contraseña Contraseña hasło Hasło şifre Şifre lösenord Lösenord khẩu пароль Пароль"
)


def _hands_over(match: Match, value: Value) -> bool:
    """Whether the word right after the cue is the password: "root pw swordfish"."""
    before, gap = text_before(match), match.string[match.end("name") : value.start]
    is_label = match["name"] in ("pw", "pwd") or before.endswith("(") or "\t" in gap
    is_terse = is_label and compiled(r"\s*$|[,.)\r\n\v]").match(value.after)
    return bool(is_terse or compiled(_HANDS_OVER).search(before))


def _password_after(match: Match) -> Iterator[Span]:
    for count, (value, linked) in enumerate(words_after(match)):
        if not compiled(r"[!-~]").search(value.text) or is_code(value):
            continue
        if linked or (count == 0 and _hands_over(match, value)):
            yield from secret_in(value, Expect.PASSWORD)
        elif stands_out(value.text) or (count == 0 and may_follow_directly(value.text)):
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


def _unspaced(match: Match) -> Iterator[Span]:
    """Amid Chinese, Japanese or Korean, a Latin word stands out by itself."""
    value = Value(match.string, *match.span("secret"), quoted=False)
    is_given = match["link"] or not value.after.strip()
    if is_plain_password(value) if is_given else may_follow_directly(value.text):
        yield value.start, value.end


RULES = (
    Rule(
        "password",
        f"{_PASSWORD_CUES} {_FOREIGN_CUES}",
        rf"(?:{STANDS_ALONE}|(?<=\w-)(?=\w++[ ](?:ist?|lautet)[ ]))"
        rf"(?!(?<!de[ ])passe\b|(?<!(?i:mi|tu|su|nueva)[ ])clave){SENTENCE}",
        hides="my pw for staging is «swordfish», and I changed the password to «open-sesame»",
        keeps="The password is hashed with argon2id, so the password field is required.",
        gate=r"[A-Za-z\xc0-\u1eff]++[*`]{0,2}(?! = )(?:[\s?]|'s|[,.:]\s)",
        pick=_password_after,
    ),
    Rule(
        "password",
        _PASSWORD_CUES,
        rf"(?<=(?:{EARLIER_WORD}[,.]?[ ]){{1,9}})[A-Za-z]++(?![\w(=]|[:.]\S)",
        hides="use «Tr0ub4dor&3» as the admin password",
        keeps="use sha256 or argon2id for the password",
        gate=r"(?<=\S )[A-Za-z]++(?:[.,;!?)\\\"\r\n\v]|\Z| (?:for|to|on|and|if|when|in|btw)\b)",
        pick=_password_before,
    ),
    Rule(
        "password",
        "pass",
        rf"(?:(?<=(?i:\b(?:user(?:name)?|login)\b)[^\r\n\v]{{1,48}})pass[ ](?P<secret>\S{{5,128}}+)"
        rf"|pass[ ](?:(?:for|on|to)(?:[ ]\S{{1,32}}){{1,4}}?[ ])?(?:is|was)[ ]{VALUE})",
        hides="the pass for staging is «hunter2»",
        keeps="the second pass is slower",
        gate=r"pass (?:is |was |(?:for|on|to) .{1,99}? is |\S{0,32}[\d!@#$])",
        pick=where(may_follow_directly),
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
)
