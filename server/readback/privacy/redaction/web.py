"""Secrets in URLs and HTTP headers."""

from collections.abc import Iterator

from readback.privacy.redaction.looks import is_stand_in, looks_generated, looks_like_password
from readback.privacy.redaction.rule import QUOTE, Match, Rule, Span, hex_noise, noise, where
from readback.privacy.redaction.values import unless_stand_in
from readback.privacy.redaction.vocabulary import is_description

_HEADER_LINK = rf"(?:{QUOTE}\]?|\*\*)?[ ]?(?:[:=,]|=>)(?:\*\*)?[ ]{{0,8}}(?:f?{QUOTE})?"
_CREDENTIAL = r"(?P<secret>[\w+/~$%!@#*-][\w+/=.~:|%!@#$*-]*+(?<![.:])|[\w+/=~-]++)"


def _authorization(match: Match) -> Iterator[Span]:
    value = match["secret"]
    if match["scheme"]:
        is_secret = not (
            is_stand_in(value) or is_description(value) or (value.isupper() and "_" in value)
        )
    else:
        is_secret = looks_like_password(value)
    if is_secret:
        yield match.span("secret")


def _webhook(cues: str, before: str, sample: str, keeps: str) -> Rule:
    pattern = rf"(?i:{before})(?P<secret>[\w/@%=-]{{12,}}+)"
    pick = where(lambda path: "XXXX" not in path and any(map(str.isdigit, path)))
    return Rule("webhook", cues, pattern, sample, keeps, r"[\w-]++\.[\w.]{2,24}+/", pick)


# fmt: off
RULES = (
    Rule("password", "://",
         # A password may itself hold @, / or #, so it runs to the last @ before the host.
         r"""://[^\s/:"'`<>]{0,128}+:(?!\d{1,5}[/?,])"""
         r"""(?P<secret>(?:[^\s"'`@]|'(?=\w)){0,2048}+(?:@[^\s"'`@/?,]{0,64}+(?=@)){0,8}+)@(?=[\w\[${<'"-])""",
         hides="postgres://bob:«p@ssw0rd»@db.internal:5432/app",
         keeps="postgres://bob:${PASSWORD}@db/app and http://localhost:3000/@scope/name",
         gate=r"://[^\s/:]{0,128}+:\S{1,2048}?@", pick=unless_stand_in),
    Rule("secret", "://", r"://(?P<secret>[\w%-]{16,256}+)(?::(?:x-oauth-basic)?)?@",
         hides=f"https://«{hex_noise(32)}»@errors.example.com/42",
         keeps="ssh://continuous-delivery@example.com/repo.git",
         gate=r"://[\w%-]{16,256}+[:@]", pick=where(looks_generated)),
    Rule("password", "tcp unix", r"(?<=(?<![\w:/])\w{1,64}:(?P<secret>[^\s:]{1,128})@)\w+\(",
         hides="root:«hunter2»@tcp(db:3306)/app", keeps="root:%s@tcp(db:3306)/app",
         gate=r"\w+\(", pick=unless_stand_in),
    Rule("authorization", "authorization",
         rf"\w++{_HEADER_LINK}(?:(?P<scheme>(?i:bearer|basic|token|bot|api-?key|key|ssws|ntlm"
         rf"|negotiate|oauth|splunk))[ ]+)?{_CREDENTIAL}",
         hides="-H 'Authorization: Basic «Ym9iOng=»'",
         keeps="Authorization: Bearer $TOKEN, as authorization: required",
         gate=r"""\w++[\\"'\]* ]{0,5}[:=,]""", pick=_authorization),
    Rule("authorization", "bearer", rf"\w++[ ]{_CREDENTIAL}",
         hides="send Bearer «abc123def»", keeps="send a Bearer token",
         gate=r"\w++ \S{0,64}?(?:\d|\w{16})", pick=where(looks_like_password)),
    Rule("cookie", "cookie cookies curl",
         rf"(?:(?i:cookies?)(?:{_HEADER_LINK}|[ ]{QUOTE}|(?<=--cookie)[ ])"
         rf"|curl[^\r\n\v]{{0,400}}?[ ]-b[ ](?:{QUOTE})?)"
         r"(?:(?:(?i:path|domain|expires|max-age|samesite)=[^;\r\n\v]{0,64}+"
         r"""|[\w.%-]{1,128}=(?P<secret>(?:[^\s;"'`\\]++|"[^\s;"]++")))(?:;[ ]?)?)++""",
         hides="Set-Cookie: sid=«abc123»; theme=«dark»; Path=/; HttpOnly",
         keeps="Cookie: sid=$SESSION",
         gate=r"(?i:cookies?)\W{1,8}[\w.%-]{1,128}=|curl.{0,400}? -b ", pick=unless_stand_in),
    Rule("signed-url", "sig signature code= auth jwt hmac ticket appid",
         r"""(?<=[?&;](?:[\w-]{1,16}-)?)\w++=(?P<secret>[^\s&"'`<>)\\]{16,512}+[\w%+/-]*+)""",
         hides=f"https://example.com/a?X-Amz-Expires=60&X-Amz-Signature=«{hex_noise(64)}»",
         keeps="https://example.com/?code=invalid_request_error",
         gate=r"\w++=", pick=where(looks_like_password)),
    _webhook("slack zapier", r"(?:slack|zapier)\.com/(?:services|workflows|triggers|hooks/catch)/",
             f"https://hooks.slack.com/services/«T024/B512/{noise(24)}»",
             "https://hooks.slack.com/services/T000/B000/XXXXXXXXXXXX"),
    _webhook("discord discordapp", r"discord(?:app)?\.com/api/(?:v\d+/)?webhooks/",
             f"https://discord.com/api/webhooks/«2048/{noise(68)}»",
             "https://discord.com/api/webhooks/{id}/{token}"),
    _webhook("office", r"office\.com/webhook(?:b2)?/",
             f"https://acme.webhook.office.com/webhookb2/«{hex_noise(32)}/IncomingWebhook/1»",
             "https://acme.webhook.office.com/webhookb2/..."),
    _webhook("infura alchemy ifttt hc feishu",
             r"(?:infura\.io/(?:ws/)?v3|alchemy\.com/v2|ifttt\.com/trigger/\w+/with/key"
             r"|hc-ping\.com|feishu\.cn/open-apis/bot/v2/hook)/",
             f"https://mainnet.infura.io/v3/«{hex_noise(32)}»",
             "https://mainnet.infura.io/v3/YOUR_PROJECT_ID_HERE"),
)
# fmt: on
