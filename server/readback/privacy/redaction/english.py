"""Enough English to tell "the password is wrong" from "the password is swordfish"."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FUNCTION_WORDS = word_set("""
    a about after all also am an and any are as at be because been before being both but by can
    could did do does each either for from had has have he her here his how i if in into is it its
    may me might must my no nor not of off on once one only or our out over per she should since so
    some such than that the their them then there these they this those through to too under unless
    until up us very via was we were what whatever when where whether which while who why will with
    within without would yes yet you your
""")

# What is said about a secret, or stands in its place in code, and so is not one.
_DESCRIPTIONS = FUNCTION_WORDS | word_set("""
    above absent accepted active again already always ask async auto available await bad bearer
    basic below better bigint blank blob bool boolean broken buffer built bytes char clear
    cleartext complex config correct current data default dict different done down dummy else empty
    enough enter entry env environment error everywhere example expires false fail fails field file
    fine fixed float fn forgotten found func function given gone good hard hash header held here
    hidden identical important include incorrect input insecure inside int integer invalid just
    kept key known lambda leaked left length let list literal local logic long longer lost
    mandatory manual map match maximum minimum mismatch missing more n/a na name necessary needed
    never new next nil none nothing now null nullable number object ok okay old omit optional other
    out part pass plain plaintext please present private prompt public random raw read ready
    redacted ref required reset return right safe same-origin same secure see self sensitive sent
    set short shown simple something somewhere stale still str string strong sure symbol tbd text
    todo token true type typeof unchanged undefined unique unit unknown unsafe unset up update use
    used user uuid valid validation value var varchar visible void weak write written wrong yield
    bcrypt scrypt case-sensitive write-only read-only one-time non-empty
""")
_DESCRIPTION_ENDINGS = ("ed", "ing", "ly", "able", "ible", "tion", "sion", "n't", "'s", "less")


def is_description(word: str) -> bool:
    """Whether a word is one that prose or code would put after the name of a secret."""
    lower = word.lower()
    if lower in _DESCRIPTIONS:
        return True
    is_word = word[1:].islower() and lower.replace("-", "").replace("'", "").isalpha()
    return (
        is_word
        and len(word) <= 14
        and lower.count("-") < 2
        and lower.endswith(_DESCRIPTION_ENDINGS)
    )
