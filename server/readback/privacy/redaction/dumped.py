"""The secrets in a credential file or a dump, where a value may be one whatever its name."""

import binascii
from collections.abc import Callable, Iterator

from readback.matching import compiled, word_set
from readback.privacy.redaction.grades import Grade, has_sign, key_grade, password_grade
from readback.privacy.redaction.looks import PUBLIC_ID, is_stand_in, looks_generated, words_of
from readback.privacy.redaction.rule import GUESSED
from readback.privacy.redaction.secret import Secret, is_memorable
from readback.privacy.redaction.secret_names import Expect, expectation
from readback.privacy.redaction.signals import THINGS, Signal, signal_of

_LINE_NUMBER = r"(?m)^ *\d+[→\t]"
_QUOTED_PAIR = r'"([\w./@ -]{1,128})"\s*:\s*"((?:[^"\\\n]|\\.){1,4096}+)"'
_SETTING = (
    r"(?m)^[ \t#;-]*+(?:export |set |declare -x )?(?P<name>[A-Za-z_][\w./-]{0,127}+)"
    r"""(?:[ \t]*=[ \t]*|:[ \t]+|\t| {2,}+)"""
    r"""(?:"(?P<double>(?:[^"\\\n]|\\.)*+)"|'(?P<single>[^'\n]*+)'"""
    r"|(?P<bare>[^\n]*+))"
)
_LONE_VALUE = r"(?m)^[ \t]*+([^\s=:]++={0,2})[ \t\r]*$"
_BASE64 = r"[A-Za-z\d+/]{24,}={0,2}"
_PGPASS = r"(?m)^[\w.*/-]+:(?:\d+|\*):[\w*-]+:[\w*.@-]+:([^\r\n]+)"
# Under a name that ends so, a value is a setting even if it looks random.
_SETTINGS = word_set("""
    logname hostname user username name names email host hosts server port region zone bucket url
    uri endpoint path dir home pwd oldpwd file env environment prefix suffix version release branch
    lang locale term program shell editor display tz timezone color colors theme prompt model arch
    platform type mode level format arn pid date time timestamp at expiry expires expiration public
    pub publishable
""")
_PUBLIC = word_set("public pub publishable")


def secrets_in(text: str, by_rules: Callable[[str], list[Secret]]) -> list[Secret]:
    """Return each secret once. `by_rules` gives those that any other text would also give up."""
    text = compiled(_LINE_NUMBER).sub("", text)
    found = {secret.value: secret for secret in by_rules(text) if secret.kind != GUESSED}
    # A user's or a project's name also shows in the paths of an environment.
    folders = set(compiled(r"[/\\]([\w.-]+)").findall(text))
    for name, value in _pairs(text):
        decoded = _from_base64(value)
        if decoded is None:
            is_secret = _is_secret(name, value) and value not in folders
            secrets = [_named(name, value)] if is_secret else []
        elif secrets := _in_decoded(name, decoded, by_rules):
            secrets.append(_named(name, value))
        elif _is_secret(name, value) and not _is_plain(decoded):
            secrets = [_named(name, value)]
        else:
            found.pop(value, None)
        for secret in secrets:
            # A rule knows the kind better, and the file the name.
            earlier = found.get(secret.value, secret)
            found[secret.value] = earlier._replace(label=secret.label or earlier.label)
    return [
        secret._replace(label="") if secret.label in found else secret for secret in found.values()
    ]


def _pairs(text: str) -> Iterator[tuple[str, str]]:
    yield from compiled(_QUOTED_PAIR).findall(text)
    for found in compiled(_SETTING).finditer(text):
        value = found["double"] or found["single"] or (found["bare"] or "").split(" #")[0].strip()
        # Base64 that stands alone may end in `=`.
        if value.strip("="):
            yield found["name"], value
    for value in compiled(_PGPASS).findall(text):
        yield "password", value
    for value in compiled(_LONE_VALUE).findall(text):
        # A command that prints a secret may also list files or branches.
        if "/" not in value or compiled(_BASE64).fullmatch(value):
            yield "", value


def _named(name: str, value: str) -> Secret:
    is_name = not (password_grade(name) or key_grade(name) or looks_generated(name))
    return Secret(value, "secret", name if is_name else "")


def _is_secret(name: str, value: str) -> bool:
    words = [word for word in words_of(name) if not word.isdigit()]
    last = words[-1] if words else ""
    if is_stand_in(value) and not password_grade(value):
        return False
    if expectation(name) is Expect.PASSWORD:
        return is_memorable(value)
    if password_grade(value) is Grade.HIGH and has_sign(value) and last not in _SETTINGS:
        return True
    is_id = signal_of(last) is Signal.ID and last not in ("hash", "session")
    if is_id or last in _SETTINGS or not _PUBLIC.isdisjoint(words):
        return False
    if last in THINGS or last in ("hash", "session"):
        return key_grade(value) is Grade.HIGH or (_is_generated(value) and not key_grade(value))
    return bool(key_grade(value)) or _is_generated(value) or password_grade(value) >= Grade.FAIR


def _is_generated(value: str) -> bool:
    is_one_token = compiled(r"[\w+/=.~|:-]+").fullmatch(value) and not compiled(
        r"/[a-z]{3,}/"
    ).search(value)
    return (
        bool(is_one_token) and looks_generated(value) and not compiled(PUBLIC_ID).fullmatch(value)
    )


def _from_base64(value: str) -> str | None:
    """Kubernetes and Docker keep their secrets so, and a session then uses them decoded."""
    if len(value) < 8 or len(value) % 4 or not value.isascii():
        return None
    try:
        decoded = binascii.a2b_base64(value, strict_mode=True).decode("ascii").rstrip("\n")
    except ValueError:
        return None
    return decoded if decoded.replace("\n", "").isprintable() else None


def _in_decoded(name: str, decoded: str, by_rules: Callable[[str], list[Secret]]) -> list[Secret]:
    if name.lower().endswith("auth") and ":" in decoded:
        return [_named(name, decoded.partition(":")[2])]
    if _is_secret(name, decoded) or expectation(name) in (Expect.PASSWORD, Expect.SECRET):
        return [_named(name, decoded)]
    return [secret for secret in by_rules(decoded) if secret.kind != GUESSED]


def _is_plain(decoded: str) -> bool:
    return bool(compiled(r"[\w./:@ -]+").fullmatch(decoded)) and not looks_generated(decoded)
