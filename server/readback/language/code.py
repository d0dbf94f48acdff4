"""The names that a piece of source code defines."""

from .patterns import lazy

_MAX_NAMES = 20

_MODIFIER = r"""
    (?: export | default | declare | pub (?:\(\w+\))? | public | private | protected | internal
      | static | final | abstract | sealed | partial | virtual | override | async | unsafe | inline
      | extern | data | open | suspend | local | typedef | readonly | case | const (?=[ ](?:fn|enum)) )
"""
_ARGUMENTS = r"\( [^()]{0,400}+ (?: \( [^()]{0,200}+ \) [^()]{0,400}+ ){0,4}+ \)"
_TYPE = r"[\w:.]++ (?: < [^()\n=]{1,80} > )? (?:\[\])? [?*&]{0,2}+"
_NOT_A_STATEMENT = r"(?! (?: if | for | while | switch | return | else | catch | new | go | defer | await | func | function | match | with | using | lock | foreach | when ) \b )"

# The leading line break is a literal, which the engine finds far faster than it tries `^`.
_DEFINITION = lazy(
    rf"""\n [ \t]*+
    # Most lines end here: a definition starts with two words, or else opens a block.
    (?= [A-Za-z_] \w*+ (?: [ *<:\[] [\w(*:\]] | \( [^\n]{{0,300}}+ (?<=\{{) ) )
    (?: {_MODIFIER} [ ] )*+
    (?: func [ ] (?: \( [^()\n]{{1,100}}+ \) [ ] )? (\w++) [(\[<]
      | def (?: p | macrop? | guardp? )? [ ] (?: self\. )? (\w++ [?!]?) (?= [(\[:,\r\n] | [ ]do\b | \Z )
      | (?: function \*? | fn | fun ) [ ] (?: \w++ \. )? ([\w$]++) [ ]? [(<{{]
      | (?: class | interface | struct | enum (?:[ ]class)? | trait | record | object | protocol
          | module | defmodule | defprotocol | union )
        [ ] ( [A-Z_] \w*+ (?: (?:\.|::) \w++ )*+ | \w++ (?=[ ]?\{{) )
        (?= [ ]? [:({{<\[\r\n] | [ ] (?: extends | implements | do | where ) \b | (?<=[A-Za-z]); | \Z )
      | type [ ] (\w++) (?= [<\[] | [ ] (?: = | struct | interface | func | [\w.*\[\]]++ (?: \r?\n | \Z ) ) )
      | (?: const | let | var ) [ ] ([\w$]++) (?: : [^=\n]{{1,80}}+ )? [ ]? = [ ] (?: async [ ]? )?
        (?: function \b | (?: {_ARGUMENTS} (?: : [^=\n]{{1,80}}+ )? | \w++ ) [ ]? => )
      # C, Java, C#, shell functions and JavaScript methods have no keyword.
      | {_NOT_A_STATEMENT} (?: {_TYPE} [ ] [*&]{{0,2}} ){{0,3}} (?: \w++ :: )? {_NOT_A_STATEMENT} ([A-Za-z_]\w*+)
        {_ARGUMENTS} (?: [ ] (?: const | throws [\w ,.]{{1,100}}+ ) | : [^\n{{;]{{1,80}}+ )? \s{{0,20}}+ \{{
    )"""
)


def defined_names(source: str) -> list[str]:
    """Return the names of up to 20 functions, classes and types that `source` defines."""
    names = dict.fromkeys(map("".join, _DEFINITION().findall("\n" + source)))
    return list(names)[:_MAX_NAMES]
