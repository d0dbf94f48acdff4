"""Sentences in which a choice is stated.

A cheap scan finds the few lines that hold a cue; only their sentences meet the full rules.
"""

from collections.abc import Iterator

from .patterns import Lazy, lazy
from .sentences import sentences, without_code_blocks

_MAX_DECISIONS = 3
_MAX_LENGTH = 300
_MAX_LINE = 3000
_MAX_TEXT = 40_000


def _rule(pattern: str) -> Lazy:
    """Compile a pattern for lower-case prose, in which `_` stands for the space between words."""
    return lazy(pattern.replace("_", "[ ]"))


# The leading space is a literal, which the engine skips to without trying each alternative.
_CUE = lazy(
    r"""[ ] (?: with (?: (?<=ing[ ]with) | (?<=go[ ]with) | (?<=ent[ ]with) | (?<=ick[ ]with) )
              | instead | rather | in[ ]favou?r | decided | decision | chose | opt(?:ed|ing)
              | on (?<=ed[ ]on) | picked | switch(?:ed|ing) | agreed
              | use (?<=ll[ ]use) | keep (?<=ll[ ]keep) | leave (?<=ll[ ]leave) | skip (?<=ll[ ]skip)
              | drop (?<=ll[ ]drop) | s(?:tick|witch|tay) (?<=ll[ ]s....) | kept | left (?<=I[ ]left)
              | is (?: (?<=approach[ ]is) | (?<=fix[ ]is) | (?<=solution[ ]is) | (?<=option[ ]is) )
            )"""
)
# Cues that open a line have no space before them.
_OPENING_CUES = ("Decision", "Decided", "Chose", "Opted", "Switched", "Keeping", "Leaving")

_LEAD = r"""
    ^ (?: (?: yes | yeah | yep | no | nope | ok | okay | fine | cool | good | great | right | sure | so
            | then | and | but | also | actually | please | just | well | hmm+ | alright | agreed | now
            | got_it | i_think | for_now | from_now_on | in_that_case | [a-d1-9]\) ) \b? [,.:!]* _ (?:[-—–]_)? )*+
""".replace(r"\b?", "")
_CLAUSE = r"(?: ^ | [,;:—–]_ | _-_ | \b(?:so|but|and|then)_ )"
_CONTRAST = r"\b (?: instead | rather_than | in_favou?r_of ) \b"
_REASON = r"\b (?: because | since | so_that | to_avoid | for_now | as_is | as-is | for_(?:backward|consistency|compat|simplicity) )"

_ANYONE = _rule(
    rf"""
    # We decided on X. I chose X over Y.
      (?: \b(?:we|i) (?:'ve|_have)? _ (?:also_|finally_|deliberately_)? | {_LEAD} )
      (?: decided_(?:on|to|that|against|not) | chose | chosen | opted_(?:for|to|against|not) | settled_on
        | agreed_(?:on|to|that) | went_with | gone_with | standardi[sz]ed_on | picked (?=_.*\b(?:over|because|for|as)\b) ) \b
    # Going with X. We'll stick with X.
    | (?: {_CLAUSE} | \b(?:we|i) (?:'re|'m|_are|_am) _ ) (?: going_with | sticking_(?:with|to) | staying_with | opting_for ) _
    | \b (?: we'll | i'll | we_will | i_will | let'?s | let_me ) _ (?:just_)? (?: go_with | stick_(?:with|to) | stay_with | settle_on ) _
    | ^ (?: (?:final_|design_|the_|our_)? decision | decided ) (?: : | _is_to ) _ \S+ _ \S
    | (?: {_LEAD} | \b(?:we|i) (?:'ve|'re|'m|_have|_are)? _ | [-—–]_ )
      switch(?:ed|ing) _ (?: from_.{{1,80}}_to | (?:\S+_){{0,4}} to ) _ (?! .{{0,40}}\bbranch | main | master )
    """
)
_ASSISTANT = _rule(
    rf"""
    # A commitment, with the alternative or the reason that makes it a choice.
      ^ (?= .* (?: {_CONTRAST} | {_REASON} ) ) .*?
      (?: \b (?: i'll | we'll | i_will | we_will ) _ (?:just_)? (?: use | keep | leave | skip | drop | switch )
        | \b i _ (?:intentionally_|deliberately_)? (?: kept | left )
        | ^ (?: keeping | leaving ) (?! .* \b(?:is|are|adds|would|means|makes)\b ) ) _
    | \b (?: i'll | we'll | we_will | i_will | i've | i (?=_(?:used|made|put|moved|added|stored)) ) _
      (?! need | check | look | see | try | read | search | run | verify | get | have | be_ ) .* {_CONTRAST}
    | \b (?: we'll | we_will ) _ (?: use | keep ) _
    | \b (?: best | right | cleanest | simplest | safest ) _ (?: approach | fix | solution | option ) _ is _ (?:to_)? \S+ _ \S+ _ \S
    """
)
_USER = _rule(
    rf"""
    # Use X instead of Y. Keep X, drop Y.
      {_LEAD} (?: use | keep | store | make | put | return | do | call | write | move | add | run | go ) _
      .* (?: {_CONTRAST} | ,_not_ | _and_not_ | \b(?:drop|ditch)_ )
    | {_LEAD} (?: go_with | stick_(?:with|to) | stay_(?:with|on) | switch_(?:\S+_){{0,3}}to | standardi[sz]e_on
                | use_(?! .{{0,40}} \b(?:tools?|skills?|sub-?agents?|agents?|superpowers?|tags?)\b | ['"<] )
                  (?= .* \b(?:for|as|everywhere|spelling)\b )
                | keep_(?! going | in_mind | it_up | an_eye | working | trying | (?:the|your)_(?:answer|repl|respons) | .*\blength )
              )
    | {_LEAD} (?: don'?t | do_not | never ) _ use _ .* [,;] _ (?:just_)? use _
    | \b let'?s _ (?:just_|also_|not_)?
      (?: use | keep | drop | ditch | remove | rename | switch | adopt | leave | stick | abandon | go_for
        | standardi[sz]e | replace | get_rid_of | limit | call_it | store | default_to
        | make_(?!sure|some|a_(?:plan|pr|commit|new|start)) | go_(?!back|ahead|through|over|on|and|to|again|-)
      ) \b (?! _going | , )
    | \b (?: let'?s | we_should | i_want | i'?d_like | we_need_to | we'll ) _ .* {_CONTRAST}
    | \b (?: we'll | we_will | we're_going_to | we_are_going_to | we_should ) _ (?:just_|only_|not_)?
      (?: use | be_using | keep | drop | switch | stick | go_with | remove | rename ) _
    | \b i (?:'d|_would)? _ (?:actually_)? (?: prefer | rather ) _
    | \b i_want_to _ (?: use | replace | switch | keep ) _
    """
)
_NOT_A_CHOICE = _rule(
    r"""
    # Asked, supposed, offered or reported.
      \? | \b (?: maybe | perhaps | might | whether | either | wonder\w* | not_sure | how_about | what_about
                | we_could | i_could | you_could | can_we | can_you | should_we | should_i | want_me | if_you
                | haven't | not_yet | let_me_know | or_(?:i|we)'ll | once_(?:we|you) | until_we ) \b
    | ^ (?: if | when | unless | suppose | option_\w+: ) \b
    # How the assistant goes about its work.
    | \b (?: use | using | with | to ) _ (?: the_ | an?_ )? (?: \S+_ )?
      (?: skill | sub-?agents? | (?:dev|explore|task)_agent | (?:read|edit|write|bash|grep|glob|task)_tool
        | grep | rg | sed | cat | webfetch | websearch | todowrite | different_approach ) \b
    """
)
_NOTHING_NAMED = _rule(
    r"""\b (?: with | use | keep | do | go | on | for | prefer | remove | drop | leave | like | to )
        (?: _ (?: it | that | this | these | those | them | both | the | your | my | one | option | approach
                | plan | first | second | latter | former | recommendations? | suggestions? | and | too
                | then | now | for | please | instead | as | is | \#?\d | [a-d] ) \b )++ \W* $"""
)
_PASTED = lazy(
    r"""\ {4} | \t | [ ]* (?: [>|\#$❯⏺⎿│+] | // | \d+[ ]*[-+→|:] | \d{4}[-/]\d\d | \[[\w: -]+\] )"""
)
_QUOTATION = lazy(r""" "[^"]*+" | “[^”]*+” | `[^`]*+` """)


def decisions(text: str, *, by_user: bool) -> list[str]:
    """Return up to three sentences of `text`, verbatim, in which a choice is stated."""
    found: list[str] = []
    for line in _lines_with_cues(text[:_MAX_TEXT], by_user):
        if len(line) > _MAX_LINE or _PASTED().match(line):
            continue
        for sentence in sentences(line):
            if sentence not in found and _states_choice(sentence, by_user):
                found.append(sentence)
                if len(found) == _MAX_DECISIONS:
                    return found
    return found


_USER_CUE = lazy(
    r"let | use | keep | instead | rather | with | we | prefer | decid | decis | swi | drop | not | st[ai] | cho | opt | want | settl | pick | agree"
)


def _lines_with_cues(text: str, by_user: bool) -> Iterator[str]:
    text = without_code_blocks(text)
    if by_user:
        yield from (line for line in text.split("\n") if _USER_CUE().search(line.lower()))
        return
    starts = {text.rfind("\n", 0, cue.start()) + 1 for cue in _CUE().finditer(text)}
    for cue in _OPENING_CUES:
        if cue in text:
            starts.add(text.rfind("\n", 0, text.index(cue)) + 1)
    for start in sorted(starts):
        end = text.find("\n", start)
        yield text[start:end] if end >= 0 else text[start:]


def _states_choice(sentence: str, by_user: bool) -> bool:
    if len(sentence) > _MAX_LENGTH:
        return False
    # Quoted words are someone else's: they can name what was chosen, but not state a choice.
    prose = _QUOTATION().sub("name", sentence).lower().replace("*", "").replace("’", "'")
    if not (_ANYONE().search(prose) or (_USER if by_user else _ASSISTANT)().search(prose)):
        return False
    if prose.endswith(":") and prose.count(" ") < 8:
        return False
    return not _NOT_A_CHOICE().search(prose) and not _NOTHING_NAMED().search(prose)
