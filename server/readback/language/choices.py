"""The wordings in which English states a choice.

Patterns meet one sentence, in lower case, with emphasis and openers such as "ok, so" taken off
and every quotation replaced by the word "name".
"""

from typing import NamedTuple

from readback.matching import Lazy, any_of, lazy


class Wording(NamedTuple):
    cues: frozenset[str]  # the pattern is tried only on a sentence that holds one of these
    pattern: Lazy
    example: str


def _wording(example: str, cues: str, *alternatives: str) -> Wording:
    return Wording(frozenset(cues.split(", ")), lazy(any_of(*alternatives)), example)


_ALTERNATIVE = r"\b(?:instead of|rather than|in favou?r of)\b"
_ALTERNATIVE_CUES = "instead, rather, favor of, favour of"
_REASON = r"\b(?:because|since|for now)\b"
_WE = r"\b(?:we|i|team)(?:'ve| have| has)? (?:also |finally |deliberately )?"
_WILL = r"\b(?:i|we)(?:'ll| will) (?:just )?"
_LETS = r"\blet'?s (?:just |also |not |only )?"
_EDIT = r"(?:add|put|make|move|remove|inline|store)"
_LOOK = r"(?:need|check|look|see|try|read|search|run|verify|get|help|wait|ask|found|noticed)"

OF_ANYONE = (
    _wording(
        "We decided on Postgres.",
        "decided, chose, chosen, opted, settled, agreed, went with, gone with, picked",
        rf"(?:^|{_WE})(?:decided (?:on|to|that|against|not)|opted (?:for|to|against|not)) ",
        rf"(?:^|{_WE})(?:chose|chosen|settled on|agreed (?:on|to|that)|went with|gone with) ",
        rf"(?:^|{_WE})picked (?!up).*\b(?:over|because|for|as)\b",
    ),
    _wording(
        "Going with SQS for outgoing webhooks.",
        "going with, go with, sticking, stick, staying, stay with, opting, settle on",
        r"(?:^|[,;:—–-] | (?:so|but|and) |\b(?:we're|i'm|we are|i am) )"
        r"(?:going with|sticking (?:with|to)|staying with|opting for) ",
        rf"(?:{_WILL}|{_LETS}|\blet me )(?:go with|stick (?:with|to)|stay with|settle on) ",
    ),
    _wording(
        "Decision: one queue for each tenant.",
        "decision, decided",
        r"^(?:(?:final |design |the |our )?decision|decided)(?::| (?:is|was) to) \S",
    ),
    _wording(
        "Redis it is.",
        "it is",
        r"^(?!(?:there|here|that|as|if|what\w*|how\w*)\b)\S+(?: \S+)? it is[.!]$",
    ),
    _wording(
        "Switched from polling to server-sent events.",
        "switched, switching",
        r"(?:^|(?<!since )\b(?:we|i)(?:'ve|'re|'m| have| are)? |[-—–] )switch(?:ed|ing) "
        r"(?:from .{1,80} to|(?:\S+ ){0,4}to) (?!.{0,40}\b(?:branch|mode|directory)|main|master)",
    ),
)

# Without a reason or an alternative, what the assistant will do is only its next step.
OF_ASSISTANT = (
    _wording(
        "I'll keep the old endpoint, since two clients still call it.",
        "since, because, for now",
        rf"{_WILL}(?:use|keep|leave|drop|switch) ",
        rf"\bi'll (?:just )?{_EDIT} (?!it |them |this |that ).* (?:because|since) ",
        rf"^since .*, i'll (?:just )?{_EDIT} ",
        r"\bi (?:intentionally |deliberately )?(?:kept|left) ",
        rf"^(?:keeping|leaving|kept) (?!.*?\b(?:is|are|adds|would|means|makes)\b.*{_REASON})",
        r"^(?:i |i've )?(?:dropped|replaced|reverted|used) .* (?:because|since) ",
    ),
    _wording(
        "I'll store offsets instead of whole lines.",
        _ALTERNATIVE_CUES,
        rf"{_WILL}(?:use|keep|leave|drop|switch) ",
        rf"^(?=.*{_ALTERNATIVE})"
        + any_of(
            rf".*?\b(?:i|we)(?:'ll| will|'ve| have) (?!{_LOOK}|be |been|got|to |a |seen|completed)",
            r".*?\bi (?:used|made|put|moved|stored|kept|left) ",
            r"(?:.*?[:—–-] )?(?:used|(?:fixed|solved) (?:\S+ )?by using) "
            r"(?!by|for|in |to |when|name instead of name$)",
            r"(?:the )?(?:fix|solution|approach|plan)(?::| is to) (?!.* or )",
        ),
    ),
    _wording(
        "We'll use UTC in the database.",
        "ll use, ll keep, will use, will keep",
        r"\bwe(?:'ll| will) (?:use|keep) ",
    ),
)

# In a reply that ends by asking, this is a proposal.
VERDICT = _wording(
    "The cleanest fix is to pass the clock in.",
    "best, cleanest, simplest, safest",
    r"\b(?:best|cleanest|simplest|safest) (?:approach|fix|solution|option) is "
    rf"(?:to (?!{_LOOK}|test|commit|add tests)|\w+ing )(?!.*(?: or |probably))\S+ \S+ \S",
)

OF_USER = (
    _wording(
        "Use integer cents instead of floats",
        f"{_ALTERNATIVE_CUES}, not",
        r"^(?:use|keep|store|make|put|return|do|call|write|move|add|run|go) "
        r".*(?:\binstead\b|rather than|, not | and not )",
        r"\b(?:let'?s|we should|i want|i'?d like(?! your)|we need to|we'll) "
        rf".*(?:{_ALTERNATIVE}|instead \w)",
    ),
    _wording(
        "keep the REST API, drop GraphQL",
        "use, keep, go with, stick, stay, switch",
        r"^(?:go with|stick (?:with|to)|stay (?:with|on)|switch (?:\S+ ){0,3}to) ",
        r"^use (?:.* (?:for|as|everywhere|spelling|from now on|because)\b|[^\s:]+$)",
        r"^keep (?!going|in mind|it up|an eye|working|trying|.*\b(?:length|answer|reply))",
        r"^(?:drop|ditch|don'?t use|do not use|never use) .*(?:[,;]| and) (?:just )?(?:use|keep) ",
        r", use \S+ (?:as|for) ",
        r"^(?:don'?t|do not|never) use \S+ .*\b(?:in|for|because)\b",
    ),
    _wording(
        "ok, let's rename it to ledger",
        "let's, lets",
        _LETS
        + any_of(
            r"(?:use|keep(?! going)|drop|ditch|remove|rename|switch|adopt|leave|abandon|skip) ",
            r"(?:standardi[sz]e|replace|get rid of|limit|call it|store|default to) ",
            r"have (?:one|two|only) ",
            r"make (?:it|them|both|the|this|that) ",
            r"(?:move|put) \S+ .*\b(?:in|into|to|back|under)\b",
            r"go (?!back|ahead|through|over|on|and|to|again|step|\W|\d)",
            r"do (?!\w+ing\b|tests|more|some|all)[a-z]\S\S+(?: only)?\W*$",
        ),
    ),
    _wording(
        "I think we should fail on unknown keys",
        "we should, we'll, we will, we're, we are",
        r"\b(?:we'll|we will|we're going to|we are going to|we should) (?:just |not )?"
        r"(?:use|be using|keep(?! in mind)|drop|switch|stick|remove|rename|only|always|never) ",
        r"(?:^|i think )we should (?:also |just |at least |not )?"
        r"(?:error|fail|log|warn|show|print|store|record|support|return|default|move|change) ",
        r"\bwe(?:'re| are) (?:changing|moving|migrating) .*from .* to ",
    ),
    _wording(
        "I'd prefer one table for each event type",
        "prefer, rather, want to, would",
        r"\bi(?:'d| would)? (?:actually )?(?:prefer|rather) ",
        r"\bi (?:want to|would) (?:use|replace|switch|keep) ",
    ),
    _wording("option 2, a flag in the settings", "option", r"^option \w, \S+ \S+ \S"),
)

# Under a heading such as "Design decisions", an item may be a choice or a mere feature.
LISTED = lazy(any_of(r"(?:^|: )(?:use|keep|store|chose|no) ", " over ", _ALTERNATIVE, _REASON))

NOT_A_CHOICE = lazy(
    any_of(
        # Asked, supposed or offered.
        r"\?",
        r"\b(?:maybe|perhaps|might|whether|either|wonder\w*|not sure|(?:how|what) about)\b",
        r"\b(?:(?:we|i|you) could|(?:can|could) (?:we|you)|should (?:we|i)|want me|if you)\b",
        r"\b(?:haven't|not yet|let me know|or (?:i|we)'ll|(?:once|until|if) we)\b",
        r"^(?:if|when|unless|suppose)\b",
        # How the assistant goes about its work.
        r"\b(?:use|using|with|to) (?:the |an? |your )?(?:\S+ )?"
        r"(?:skill|sub-?agents?|(?:dev|explore|task) agent|(?:read|edit|write|bash|glob|task) tool"
        r"|grep|rg|sed|cat|webfetch|websearch|todowrite|different approach)\b",
        # What was chosen is named in another turn: "let's go with option 2".
        r"\b(?:with|use|keep|do|go|on|prefer|remove|drop|leave|skip)"
        r"(?: (?:it|that|this|these|those|them|both|the|your|my|one|option|approach|plan|first"
        r"|second|latter|former|recommendations?|suggestions?|and|too|then|now|for|please|instead"
        r"|as-is|as|is|simple|later|#?\d|[a-d])\b){1,8}+(?:\W*$| alone\b| future\b)",
    )
)
