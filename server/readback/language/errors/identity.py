"""The words by which two occurrences of one error are recognised."""

import re

from ..patterns import lazy, word_set
from .shapes import Shape, message_of, shape_of, without_escapes

_READ_LIMIT = 1000

_EXTENSION = r"""
    (?: py[ic]? | [cm]?[jt]sx? | go | rs | java | kts? | scala | rb | php | cs | csproj | fs | swift | exs?
      | heex | erl | c | cc | cpp | h | hpp | o | vue | svelte | json[lc]? | ya?ml | toml | xml | tf
      | sh | sql | md | txt | html | s?css | lock | csv | sock | tmp | dart )
"""
_PART = lazy(
    rf"""
      (?P<module> (?i: module | package | resolve | import | such[ ]file[ ]-- ) [ ] ['"`]? [\w@.~/\\:-]++ )
    | (?P<status> (?i: http (?:/[\d.]+)? | status (?:[ ]code)? | errno | error | code ) :? [ ] \(? \d{{3,5}} \b (?![.:]\d) )
    | (?P<test> \b Test\w++ (?: / [\w-]++ )++ (?!\.\w) )
    | (?P<changing>
        [a-z]{{2,12}}:// [^\s'"]++                                                      # address
      | (?<![\w.]) (?: [A-Za-z]:[\\/] | [~.]{{0,2}} [\\/] ) [^\s'"`:,()]++              # rooted path
      | ['"] (?: [A-Za-z]:\\ | / ) [^'"\n]{{1,200}}+ ['"]                               # ... with spaces
      | (?<![\w.@-]) (?: [\w.@$+\[\]-]++ [\\/] ){{2,}}+ [\w.@$+-]*+                     # nested path
      | (?<![\w.@-]) [\w.@-]++ [\\/] (?: [\w.-]+ \.\w++ | (?![\w.]) )                   # short path
      | (?<![\w.@-]) [\w.-]+ \. {_EXTENSION} (?![\w.(]\w*[a-z]) \b                      # file name
      | \b (?i: [0-9a-f]{{8}} (?: -[0-9a-f]{{4}} ){{3}} -[0-9a-f]{{12}} )               # UUID
      | \b (?= [a-f]*+ \d ) [0-9a-f]{{7,}}+ \b                                          # hash
      | \b (?: line | column | col | port | pid ) [ ] \d++
      | \b \d [\d.,]*+ [ ] (?: ms | s | sec(?:ond)?s? | min(?:ute)?s? ) \b              # duration
      | \b (?: localhost | v\d++ (?:\.\d++)++ ) \b
      | \d \w*+                                                                         # any other number
      )
    | (?P<word> [^\W\d] \w*+ )"""
)
_WORD = lazy(r"\w++")
_GENERIC = word_set(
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
    return [] if _GENERIC.issuperset(words) else words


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
