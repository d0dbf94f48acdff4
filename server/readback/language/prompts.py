"""What kind of thing a user's prompt is."""

from functools import lru_cache

from readback.language.markdown import without_code_blocks
from readback.matching import any_of, lazy, word_set

# A correction comes first; further down, "never" and "don't" belong to a task's description.
_READ_LIMIT = 400

_REBUKE = any_of(
    r"(?:don'?t|do not) (?!worry|know|mind|think|see|understand|we|you|i\b)",
    r"never (?!mind|seen|heard)|always |stop \w+ing\b|remember(?: to| that|[:,])",
    r"use [^.\n]{1,50}?(?: not| instead| rather than|, never)\b",
    r"th(?:at|is)(?:'s| is| was) (?:wrong|incorrect|not (?:what|right|correct|how))",
    r"you (?:forgot|missed|ignored|broke|keep|must|didn't|did not|were supposed)\b",
    r"you should(?:n't| not| have| never| always)",
    r"we (?:always|never|don't use|do not use|use [^.\n]{1,50}? not)\b",
    r"(?:undo|revert) (?:that|this|it|your)\b",
    r"why (?:did|do) you (?:keep|not|ignore|remove|delete|change)",
    r"(?:in (?:the )?future|next time),? (?:please|use|don't|always|never|ask|run)",
)
_SOFTENERS = (
    r"(?: (?: please | and | but | also | actually | wait | ok | hmm+ | again ) ,? [ ] ){0,2}"
)
_AFTER_BARE_NO = any_of("wait|not? |don|use|i |that|it |we |you |remove")
_CONTENTMENT = any_of(
    r"thank|that's (?:all|it\b)|all good|nothing|i'm good|go ahead",
    r"(?:i think )?(?:it's|that's|this is) (?:fine|ok)",
)
_CORRECTION = lazy(rf"[.!;\n] [ ]*+ {_SOFTENERS} {_REBUKE}")
_CONTRADICTION = lazy(
    rf"""(?: no+ | nope | nah | wrong | stop )
        (?: [,.!:]+ [ ]*+ | [ ][-—–][ ] | [ ] (?= {_AFTER_BARE_NO} ) )
        (?! {_CONTENTMENT} ) \w
      | not [ ] (?: that | like | what | as | there | this ) \b
      | 不要 | 不对 | 不是 | 别 | 違う | いや、 | 아니"""
)
_INSISTENCE = lazy(
    any_of(
        r" i (?:already |just )?(?:told you|said|asked you|didn't ask)\b",
        r" (?:from now on|going forward|how many times (?:do|have) i|not what i )",
        r" (?:make sure (?:you|to) always|we should (?:always|never)) ",
    )
)

_FILLER = word_set(
    """yes yeah yep yup y no nope nah n ok okay k sure fine good great cool nice perfect awesome
    thanks thank thx ty you please pls sorry hi hello hey yo there claude morning bye goodbye
    continue proceed resume go ahead on carry keep going next again retry try do it that this
    these those them both all and or the a an one two three first second last option let's lets
    now then so just sounds looks lgtm done right correct agreed exit quit stop wait hmm hm oh ah
    test testing ping warmup is are was i we me can could with for to of very much lot works
    worked that's it's what why how from where left off yet still too also well same thing got
    like its how's four five makes sense never mind nevermind nothing help clear up"""
)
_FILLER_PHRASES = word_set(
    """继续 请继续 好的 是的 谢谢 你好 可以 はい 続けて ありがとう こんにちは お願いします
    계속 안녕하세요 감사합니다"""
)
_LEANING = word_set("it this that these those them yes yeah yep no ok okay and too")
_WORD = lazy(r"[^\W\d_] [\w']*+")
_PLAN_LABEL = lazy(
    r"""^ [#*\s-]* (?: (?:Implementation[ ])? (?:Plan|Context|Summary|Goal) \s? (?:[:—-]|$) )?"""
)


def is_correction(prompt: str) -> bool:
    """Whether the user corrects the assistant or states a standing rule."""
    return bool(_CONTRADICTION().match(_opening(prompt))) or states_a_rule(prompt)


def states_a_rule(prompt: str) -> bool:
    """Whether it says what to do or to leave, which a bare "no" does not."""
    opening = _opening(prompt)
    return bool(_CORRECTION().search(f"\n{opening}") or _INSISTENCE().search(f" {opening}"))


@lru_cache(maxsize=16)
def is_substantial(prompt: str) -> bool:
    """Whether `prompt` could serve as a session's title or goal."""
    words = _WORD().findall(prompt[:_READ_LIMIT].lower().replace("’", "'"))
    content = [word for word in words if word not in _FILLER and word not in _FILLER_PHRASES]
    if any(len(word) > 3 and max(word) >= "\u0e00" for word in content):
        return True  # a script that puts no spaces between words
    named = sum(len(word) > 1 for word in content)
    # "Fix it" and "yes, commit" lean on an earlier turn.
    return named > 1 or (named == 1 and len(words) > 1 and _LEANING.isdisjoint(words))


def plan_title(plan: str) -> str:
    titles = (_PLAN_LABEL().sub("", line).strip() for line in plan[:2000].splitlines())
    return next(filter(None, titles), "")


def _opening(prompt: str) -> str:
    return without_code_blocks(prompt[:_READ_LIMIT]).strip().lower().replace("’", "'")
