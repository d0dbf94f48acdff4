"""What the name of a variable, field or flag says about its value."""

from enum import Enum, auto

from readback.matching import word_set
from readback.privacy.redaction.looks import is_hex, words_of
from readback.privacy.redaction.vocabulary import PASSWORD_WORDS


class Expect(Enum):
    """How much a value must look like a secret, given its name."""

    PASSWORD = auto()  # any literal, even a dictionary word in the middle of a sentence
    SECRET = auto()  # any literal that stands alone
    MIXED = auto()  # letters with digits or symbols
    GENERATED = auto()  # long and random
    DIGITS = auto()


_PASSWORDS = tuple(PASSWORD_WORDS)
_SHORT_PASSWORDS = word_set("pass pw pwd pword psw psk")
_GLUED_PASSWORDS = word_set("""
    dbpass dbpw dbpwd sshpass storepass keypass userpass adminpass rootpass rootpw bindpw smtppass
    requirepass masterauth pgpass mypass
""")
_SECRETS = ("secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "privkey")
_ENDINGS = _PASSWORDS + _SECRETS
_MIXED = word_set("auth credential credentials creds cred salt pepper bearer jwt cookie passwords")
_GENERATED = word_set(
    "key keys pat tokens secrets sid sessionid phpsessid jsessionid hmac seed totp"
)
_DIGITS = word_set("pin otp cvv cvc")
_WHOLE_WORDS = _SHORT_PASSWORDS | _GLUED_PASSWORDS | _MIXED | _GENERATED | _DIGITS

_SECRET_KEYS = word_set("""
    api secret access private signing encryption master license licence auth app client account
    shared subscription admin service role session consumer deploy webhook hmac jwt crypto preshared
""")
_OTHER_PASSES = word_set("""
    first second third last final next one two single multi per test tests should must all render
    compiler lint low high
""")
_OTHER_TOKENS = word_set("""
    max min next prev page continuation eos bos pad unk sep cls mask stop start end first last
    current input output per cancel cancellation design color lexer
""")
# After the secret's word, these still name the secret; the next set names something else.
_SAME_THING = word_set("""
    value val str string text plain raw b base hex data hash prod production staging stage dev test
    live local old new confirm confirmation admin root db default override
""")
_OTHER_THING = word_set("""
    file files path dir id ids name names url uri type kind count length len size field label env
    var ref arn header prefix pattern regex re policy ttl expiry expires timeout limit usage error
    message method mode provider endpoint format hint prompt placeholder required enabled stdin
    fingerprint algorithm version command cmd helper store at index input selector
""")


def mentions_secret(word: str) -> bool:
    """The cue of the rules that go by a name."""
    lower = word.lower()
    # Most often these are a model's tokens. The rules for prose find the rest.
    if lower.endswith("tokens") and not word.isupper():
        return False
    if word.isalpha() and word[1:].islower():
        return _is_secret_word(lower)
    return not is_hex(word) and expectation(word) is not None


def expectation(name: str) -> Expect | None:
    """Return what a value of this name must look like, or None if the name is no secret's."""
    words = [word for word in words_of(name) if not word.isdigit()]
    found = [index for index, word in enumerate(words) if _is_secret_word(word)]
    if not found or (words[-1] in _OTHER_THING and words[-3:] != ["access", "key", "id"]):
        return None
    before, word, after = words[: found[-1]], words[found[-1]], words[found[-1] + 1 :]
    expect = _of_word(word, before, is_constant=name.isupper())
    if expect in (Expect.PASSWORD, Expect.SECRET) and not _SAME_THING.issuperset(after):
        return Expect.MIXED
    return expect


def _is_secret_word(word: str) -> bool:
    return word in _WHOLE_WORDS or word.endswith(_ENDINGS)


def _of_word(word: str, before: list[str], *, is_constant: bool) -> Expect | None:
    previous = before[-1] if before else ""
    if word.endswith(_PASSWORDS) or word in _GLUED_PASSWORDS:
        return Expect.PASSWORD
    if word in _SHORT_PASSWORDS:
        is_other_pass = word == "pass" and (not previous or previous in _OTHER_PASSES)
        return Expect.MIXED if is_other_pass else Expect.PASSWORD
    if word.endswith(_SECRETS):
        return Expect.GENERATED if previous in _OTHER_TOKENS else Expect.SECRET
    if word == "key":
        if previous in ("public", "pub", "cache", "idempotency", "primary", "foreign", "sort"):
            return None
        if previous in _SECRET_KEYS:
            return Expect.SECRET
        return Expect.MIXED if is_constant else Expect.GENERATED
    if word in _DIGITS:
        return Expect.DIGITS
    return Expect.MIXED if word in _MIXED else Expect.GENERATED
