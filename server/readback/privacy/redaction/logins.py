"""A user and a password, given as a pair: "log in with admin / ..."."""

from collections.abc import Iterator

from readback.matching import compiled
from readback.privacy.redaction.looks import (
    stands_out,
)
from readback.privacy.redaction.rule import (
    QUOTE,
    VALUE,
    Match,
    Rule,
    Span,
    where,
)
from readback.privacy.redaction.secret_names import Expect
from readback.privacy.redaction.sentences import (
    is_code,
)
from readback.privacy.redaction.values import (
    Value,
    secret_in,
    value_of,
)

_USUAL_ACCOUNT = r"admin\w*|root|guest|postgres|test\w*|demo|.+@.+"
_ACCOUNT = rf"(?:{QUOTE}|\*\*)?(?P<user>[A-Za-z][\w.@+-]{{0,63}}+)(?:{QUOTE}|\*\*)?"


def _paired(match: Match) -> Iterator[Span]:
    value = value_of(match)
    if "/" in value.text:
        return
    if _is_login(match, value):
        is_sure = match["lead"] or "@" in match["user"]
        yield from secret_in(value, Expect.PASSWORD if is_sure else Expect.MIXED)
    elif stands_out(value.text) and not is_code(value):
        yield value.start, value.end


def _is_login(match: Match, value: Value) -> bool:
    """Whether two words are a user and a password, unlike those of "log in with GitHub/Google"."""
    if match["divider"].strip() in ("/", ":"):
        is_introduced = compiled(r"(?i)\w+(?::| are| is) \S+ /|cred\w+(?::| are) [\w.]+:").match
        return bool(compiled(_USUAL_ACCOUNT).fullmatch(match["user"]) or is_introduced(match[0]))
    ends_line = compiled(r"\.?(?:[\r\n\v]|$)").match(value.after)
    return bool(match["lead"] and ends_line) and ("@" in match["user"] or " as " in match[0])


RULES = (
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
        "@",
        r"(?<=(?<!mailto|npm|git|ssh|sip|xmpp)(?<=\w):(?P<secret>[^\s:/@\"'`]{6,64}))@\w",
        hides="cannot parse 'postgres//app:«S3cret!x»@db.example.com/app'",
        keeps="image postgres:alpine3@sha256 for mailto:bob1984@example.com",
        gate=r"@(?!sha\d)[a-z][\w-]{0,40}+(?:\.[a-z][\w.-]{1,80}+|:\d++)[:/]",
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
)
