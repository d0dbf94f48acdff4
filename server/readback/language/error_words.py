"""The words by which two occurrences of one error are recognised."""

import re

from readback.language.error_shapes import Shape, message_of, shape_of, without_escapes
from readback.matching import any_of, lazy, word_set

_READ_LIMIT = 1000

_EXTENSION = any_of(
    r"py[ic]?|[cm]?[jt]sx?|go|rs|java|kts?|scala|rb|php|cs|csproj|fs|swift|exs?|heex|erl|dart",
    r"c|cc|cpp|h|hpp|o|vue|svelte|json[lc]?|ya?ml|toml|xml|tf|sh|sql|md|txt|html|s?css|lock|csv",
    r"sock|tmp",
)
_AT_START = r"(?<![\w.@-])"
# What differs between two occurrences of one error.
_CHANGING = any_of(
    r"[a-z]{2,12}://[^\s'\"]++",  # an address
    r"['\"](?:[A-Za-z]:\\|/)[^'\"\n]{1,200}+['\"]",  # a quoted path, which may hold spaces
    r"(?<![\w.])(?:[A-Za-z]:|[~.]{0,2})[\\/][^\s'\"`:,()]++",  # a rooted path
    rf"{_AT_START}(?:[\w.@$+\[\]-]++[\\/]){{2,}}+[\w.@$+-]*+",  # a nested path
    rf"{_AT_START}[\w.@-]++[\\/](?:[\w.-]+\.\w++|(?![\w.]))",  # folder/file.ext or folder/
    rf"{_AT_START}[\w.-]+\.{_EXTENSION}\b(?![.(][a-z])",  # a file name
    r"\b(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})",  # a UUID
    r"\b(?=[a-f]*+\d)[0-9a-f]{7,}+\b",  # a hash
    r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\d+ )?[A-Z][a-z]{2}\b",  # the words of a date
    r"\b(?:line|column|col|port|pid) \d++",
    r"\b\d[\d.,]*+ (?:ms|s|sec(?:ond)?s?|min(?:ute)?s?)\b",
    r"\b(?:localhost|v\d++(?:\.\d++)++)\b",
    r"\d\w*+",
)
# Modules, names, codes and subtests look like paths and numbers, so they are tried first.
_PART = lazy(
    rf"""(?P<module> (?i: module | package | resolve | import | such[ ]file[ ]-- )
                     [ ] ['"`]? [\w@.~/\\:-]++ )
       | (?P<name> (?: undefined: | property | attribute | find[ ]name ) [ ] ['"`]? [\w.]++ )
       | (?P<imported> " [\w./-]++ " (?= [ ]imported ) )
       | (?P<code> (?i: http (?:/[\d.]+)? | status | errno | error | code ) :? [ ] \(?
                   \d{{3,4}} \b (?![.:]\d) )
       | (?P<subtest> \b Test\w++ (?: / [\w-]++ )++ (?!\.\w) )
       | (?P<changing> {_CHANGING} )
       | (?P<word> [^\W\d] \w*+ )"""
)
_WORD = lazy(r"\w++")
GENERIC_WORDS = word_set(
    """error errors err fail failed failure failures fatal exit exited code status with non zero
    task command process job script build test tests the a an e npm make occurred returned"""
)


def error_words(line: str) -> list[str]:
    """Return the lower-case words that identify the error in `line`; [] for a generic trailer."""
    line = without_escapes(line[:_READ_LIMIT]).strip()
    if shape_of(line) is Shape.TRAILER:
        return []
    # pytest marks with an E the exception that Python prints bare.
    message = message_of(line).removeprefix("E  ")
    words = [word for part in _PART().finditer(message) for word in _words_of(part)]
    return [] if GENERIC_WORDS.issuperset(words) else words


def _words_of(part: re.Match[str]) -> list[str]:
    text = part[0].lower()
    if part.lastgroup == "changing":
        return []
    if part.lastgroup == "module":
        # A module given by its path is known by its last part, wherever the project lies.
        keyword, _, name = text.replace("\\", "/").rpartition(" ")
        name = name.lstrip("'\"`")
        if name.startswith(("/", ".", "~")) or name[1:2] == ":":
            text = f"{keyword} {name.rpartition('/')[2]}"
    return _WORD().findall(text)
