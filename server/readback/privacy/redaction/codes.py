"""PINs, backup codes and seed phrases."""

from readback.matching import compiled, word_set
from readback.privacy.redaction.rule import (
    Rule,
    where,
)
from readback.privacy.redaction.secret_names import Expect
from readback.privacy.redaction.sentences import (
    SENTENCE,
    linked_value,
)


def _is_seed(phrase: str) -> bool:
    # None of these is in the BIP-39 word list, and English seldom goes twelve words without one.
    absent = word_set("the and for with are was not but from which its has been were should would")
    return absent.isdisjoint(compiled("[a-z]+").findall(phrase))


RULES = (
    Rule(
        "password",
        "pin otp cvv cvc 2fa mfa security verification access door unlock",
        rf"(?:\w++[ ](?=(?i:code))|(?=(?i:pin|otp|cv|2fa))){SENTENCE}",
        hides="the PIN for the card is «4821»",
        keeps="pin numpy to 1.26, as the exit code is 137",
        gate=r"\w++(?i: code)?(?: (?:for|on|of) .{1,40}?)?(?: is|:)? \W?\d{3}",
        pick=linked_value(Expect.DIGITS),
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
