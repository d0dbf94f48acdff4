"""Personal data: card numbers always, and the rest on request."""

from readback.privacy.redaction.rule import Rule, where


def _may_start_card(word: str) -> bool:
    # No card starts as a year of this century does.
    is_issuer = word.isdigit() and "22" <= word < "7"
    return is_issuer and (len(word) == 4 or 14 <= len(word) <= 19)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    doubled = (sum(divmod(2 * digit, 10)) for digit in digits[1::2])
    return (sum(digits[::2]) + sum(doubled)) % 10 == 0


def _identifies_someone(address: str) -> bool:
    import ipaddress

    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return False
    return not (parsed.is_loopback or parsed.is_unspecified or address.startswith("255."))


CARD_RULES = (
    Rule(
        "card",
        _may_start_card,
        r"(?<![\w/-]|(?<![A-Za-z])\.)(?=4|5[1-5]|2[2-7]|3[04-8]|6[0245])(?P<secret>\d{16}|3\d{13,14}"
        r"|\d{4}(?P<gap>[ ]?[ .-][ ]?)(?:\d{4}(?P=gap)\d{4}(?P=gap)\d{4}|\d{6}(?P=gap)\d{4,5}))"
        r"(?![\w-]|\.\w|/(?!\d\d/\d))",
        hides="card «" + " ".join(["4242"] * 4) + "» was declined",
        keeps="order " + " ".join(["4243"] * 4),
        gate=r"\d{14}|\d{4}[ .-]{1,3}\d{4}",
        pick=where(_passes_luhn),
    ),
)

PII_RULES = (
    Rule(
        "email",
        "@",
        r"(?<=(?<![\w.%+/-])(?!git@)(?P<secret>[\w.%+-]{1,64}))"
        r"(?P<secret>@(?!\dx\.)(?:[\w-]{1,63}\.){1,8}[A-Za-z]{2,24}\b)",
        hides="write to «ada@example.com».",
        keeps="git@example.com:ada/repo.git needs react@18.2.0 and logo@2x.png",
    ),
    Rule(
        "phone",
        "",
        r"(?<![\w.+/-])(?P<secret>(?<!^|\n)\+[1-9](?:[ .-]?\(?\d\)?){8,14}"
        r"|\+[1-9]\d{0,2}(?:[ -]\d{2,5}){3,4}"
        r"|\+[1-9]\d{10,13}|(?:1[ -])?(?:\(\d{3}\)[ ]?|\d{3}[.-])\d{3}[.-]\d{4}"
        r"|0[1-9]\d{1,3}[ -]\d{3,4}[ -]?\d{3,4})(?![\w-]|\.\d)",
        hides="call «+44 20 7946 0958» or «(415) 555-0132»",
        keeps="on 2026-12-03 12:30 it took 1733229000 ms",
    ),
    Rule(
        "ip-address",
        "",
        r"(?<![\w.])(?P<secret>\d{1,3}(?:\.\d{1,3}){3}"
        r"|(?<!:)[\da-fA-F]{4}(?::[\da-fA-F]{0,4}){2,7}(?<!:))(?!\w|\.\d)",
        hides="from «203.0.113.7» and «2001:db8::7»",
        keeps="127.0.0.1 runs 1.2.3 at 12:30:45",
        pick=where(_identifies_someone),
    ),
    Rule(
        "ssn",
        "",
        r"(?<![\w-])(?P<secret>(?!000|666|9)\d{3}-\d\d-\d{4})(?![\w-])",
        hides="SSN «078-05-1120»",
        keeps="on 2026-12-03",
    ),
)
