"""The names that a piece of source code defines."""

from readback.matching import any_of, lazy

_MAX_NAMES = 20

_MODIFIER = any_of(
    r"export|default|declare|pub(?:\(\w+\))?|public|private|protected|internal|static|final",
    r"abstract|sealed|partial|virtual|override|async|unsafe|inline|extern|data|open|suspend",
    r"local|typedef|readonly|case|const(?= (?:fn|enum))",
)
_KIND_OF_TYPE = any_of(
    r"class|interface|struct|enum(?: class)?|trait|record|object|protocol|union",
    r"module|defmodule|defprotocol",
)
_STATEMENT = any_of(
    r"if|for|foreach|while|switch|return|else|catch|new|go|defer|await|func|function|match|with",
    r"using|lock|when|synchronized",
)
_PARAMETERS = r"\( [^()]{0,400}+ (?: \( [^()]{0,200}+ \) [^()]{0,400}+ ){0,4}+ \)"
_TYPE = r"[\w:.]++ (?: < [^()\n=]{1,80} > )? (?:\[\])? [?*&]{0,2}+"
_ANNOTATION = r"(?: : [^=\n{;]{1,80}+ )?"

# The leading line break is a literal, which the engine finds far faster than it tries `^`.
_DEFINITION = lazy(
    rf"""\n [ \t]*+
    # Most lines end here: a definition starts with two words, or else opens a block.
    (?= [A-Za-z_] \w*+ (?: [ *<:\[] [\w(*:\]] | \( [^\n]{{0,300}}+ (?<=[{{\r]) | \(\w+\)[ ]\w ) )
    (?: {_MODIFIER} [ ] )*+
    (?: func [ ] (?: \( [^()\n]{{1,100}}+ \) [ ] )? (?P<go> \w++ ) [(\[<]
      | def (?: p | macrop? | guardp? )? [ ] (?: self\. )? (?P<def> \w++ [?!]? )
        (?= [(\[:,\r\n] | [ ]do\b | \Z )
      | (?: function \*? | fn | fun ) [ ] (?: \w++ \. )? (?P<function> [\w$]++ ) [ ]? [(<{{]
      | {_KIND_OF_TYPE} [ ] (?P<class> [A-Z_]\w*+ (?: (?:\.|::) \w++ )*+ | \w++ (?=[ ]?\{{) )
        (?= [ ]? [:;({{<\[\r\n] | [ ] (?: extends | implements | do | where ) \b | \Z )
      | type [ ] (?P<type> \w++ )
        (?= [<\[] | [ ] (?: = | struct | interface | func | [\w.*\[\]]++ (?: \r?\n | \Z ) ) )
      | (?: const | let | var ) [ ] (?P<arrow> [\w$]++ ) {_ANNOTATION} [ ]? = [ ] (?: async[ ]? )?
        (?: function \b | (?: {_PARAMETERS} {_ANNOTATION} | \w++ ) [ ]? => )
      # Functions of C, Java, C# and the shell, and JavaScript methods, have no keyword.
      | (?! {_STATEMENT} \b ) (?: {_TYPE} [ ] [*&]{{0,2}} ){{0,3}} (?: \w++ :: )?
        (?! {_STATEMENT} \b ) (?P<bare> [A-Za-z_]\w*+ ) {_PARAMETERS}
        (?: [ ] (?: const | throws [\w ,.]{{1,100}}+ ) )? {_ANNOTATION} \s{{0,20}}+ \{{
    )"""
)


def defined_names(source: str) -> list[str]:
    """Return the names of up to 20 functions, classes and types that `source` defines."""
    names = dict.fromkeys(map("".join, _DEFINITION().findall("\n" + source)))
    return list(names)[:_MAX_NAMES]
