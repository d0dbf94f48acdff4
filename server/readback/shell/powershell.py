"""Takes the text that a PowerShell command writes to a file out of the command.

PowerShell is not parsed, so in a command that writes, only what is plainly a path or a name stays.
"""

import re

from readback.matching import lazy

_WRITES = lazy(
    r"""(?i) \b (?: (?:set|add)-content | out-file | tee(?:-object)? | export-csv | ac
                  | (?:new-item|ni) \b .{0,300} -value | (?:write|append)all\w+ ) \b
      | (?<![\d=-]) > (?! & | \s* \$null )"""
)
_STRING = r"""@' .*? (?: \n'@ | \Z ) | @" .*? (?: \n"@ | \Z )
    | ' (?: [^'] | '' )*+ '? | " (?: [^"`] | `. | "" )*+ "?"""
_ANY_STRING = lazy(_STRING, re.DOTALL)
_PATH = rf"(?: {_STRING} | [^\s;|]++ )"
_PIECE = lazy(
    rf"""(?P<kept>
            (?: -(?:literal|file)?path \s+ | >>? \s*
              | \b (?: get-content | out-file | cd | set-location )
                \s+ (?: -(?:append|force|raw) \s+ )* (?!-) ) {_PATH} )
       | (?P<cmdlet> \b (?: (?:set|add)-content | ac ) \s+ (?!-) {_PATH} )
         (?P<value> [ \t]++ (?!-) (?: {_STRING} | [^;|\n'"] )++ )?
       | (?P<option> (?: -value | -inputobject | \b write-output | \b echo ) [ \t:]++ )
         (?: {_STRING} | [^\s;|>] | [ \t]++ (?![->]) )++
       | {_STRING}""",
    re.IGNORECASE | re.DOTALL,
)


def without_strings(command: str, marker: str) -> str:
    def masked(piece: re.Match[str]) -> str:
        if piece["cmdlet"]:
            return piece["cmdlet"] + (f" {marker}" if piece["value"] else "")
        return piece["kept"] or (piece["option"] or "") + marker

    writes = _WRITES().search(_ANY_STRING().sub("", command))
    return _PIECE().sub(masked, command) if writes else command
