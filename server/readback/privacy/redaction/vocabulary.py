"""Enough words to tell "the password is wrong" from "the password is swordfish"."""

from readback.matching import word_set

# With the usual slips of the finger, and in other languages.
PASSWORD_WORDS = word_set("""
    password passwd passphrase passcode pasword passowrd passwrod passwrd pssword paswd pswd
    passwort kennwort wachtwoord senha contrasena mdp salasana adgangskode passord heslo haslo sifre
""")

FUNCTION_WORDS = word_set("""
    a about after all also am an and any are as at be because been before being both but by can
    could did do does each either for from had has have he her here his how i if in into is it its
    may me might must my no nor not of off on once one only or our out over per she should since so
    some such than that the their them then there these they this those through to too under unless
    until up us very via was we were what whatever when where whether which while who why will with
    within without would yes yet you your
""")

# Where passwords are kept, and how they are hashed.
TOOLS = word_set("""
    argon bitwarden dotenv getpass keepass keychain keyring keyvault lastpass openssl passlib pwgen
    sops ssm stdin vault
""")

# What is said about a secret, or stands in its place in code, and so is not one.
_DESCRIPTIONS = FUNCTION_WORDS | word_set("""
    above absent accepted access active again already always argument ask async auth authenticate
    authentication auto available await bad basic bcrypt bearer below better big bigint blank blind
    blob bool boolean broken buffer built bytes case-sensitive char clear cleartext complex
    compliant config continue correct critical current data default dict different done down dummy
    easy else empty enough enter entry env environment equal error essential everywhere example
    expires fail fails fake false field file fine finish fixed flag float fn forgotten found func
    function given gone good hard hash header held here hidden identical important include incorrect
    inherit input insecure inside int integer invalid irrelevant just kept key known lambda large
    leaked left length let list literal local logic login long longer lost manager mandatory manual
    map match maximum minimum mismatch missing more n/a na name necessary needed never new next nil
    non-empty none nothing now null nullable number object ok okay old omit one-time option optional
    other out parameter part pass plain plaintext please policy present private proceed prompt
    protection public random raw read read-only ready redacted ref required reset return right rules
    safe same same-origin scrypt secure see self sensitive sent set short shown similar simple small
    something somewhere stale still str strength string strong sufficient support sure symbol tbd
    text todo token true type typeof unchanged unclear undefined unique unit unknown unnecessary
    unsafe unset up update use used user user-provided uuid valid validation value var varchar
    visible void weak write write-only written wrong yield
""")
# Parts of a login form, and the usual remarks in other languages.
_DESCRIPTIONS |= word_set("""
    box button check column complete dialog flow form generator grant hint label opaque otherwise
    page screen submit
    abgelaufen bereits ein eine falsch gespeichert immer korrekt kurz leer nicht noch nur richtig
    sicher fout niet onjuist verplicht bon dans faux les pas stocké trop très une vide muy una
    demasiado igual muito não uma non troppo errata sbagliata fel inte nie
""")
_DESCRIPTION_ENDINGS = tuple(word_set("""
    ed ing ly able ible tion sion n't 's less
    lich ig ada ado ida ido ide oire toria ória rrecta rreta aria é ée
"""))  # fmt: skip


def is_description(word: str) -> bool:
    """Whether a word is one that prose or code would put after the name of a secret."""
    lower = word.lower()
    if lower in _DESCRIPTIONS:
        return True
    if lower.endswith(("-encoded", "-encrypted", "-hashed", "-protected", "-based", "-generated")):
        return True
    is_word = word[1:].islower() and lower.replace("-", "").replace("'", "").isalpha()
    return (
        is_word
        and len(word) <= 14
        and lower.count("-") < 2
        and lower.endswith(_DESCRIPTION_ENDINGS)
    )
