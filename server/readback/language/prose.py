"""What a prompt or a reply amounts to."""

import re
from collections.abc import Iterator

from .patterns import lazy, word_set
from .sentences import LIST_MARKER, plain, sentences, shortened, without_code_blocks

_READ_LIMIT = 6000
_QUESTION_LENGTH = 300
_GIST_LENGTH = 200
# How much prose, options aside, may follow a question that is still waiting for its answer.
_AFTERWORD_LENGTH = 320

_COURTESY = lazy(
    r"""\b(?: (?: anything | something ) [ ] (?: else | more | further | specific | in[ ]particular )
                (?! [ ] (?: changed | uses? | depends? | running | happened ) )
            | (?: how | what ) (?: [ ]else )? [ ] (?: can | may ) [ ] I [ ] (?: help | assist | do[ ]for )
            | what [ ] (?: else[ ] )? (?: would | do ) [ ] you [ ] (?: like | want | need ) (?: [ ]me )?
                (?: [ ]to[ ] (?: do | work[ ]on | tackle | help[ ](?:you[ ])?with ) | [ ]help[ ]with )?
                (?: [ ] (?: next | today | now ) )? \?
            | what [ ] (?: are | shall | should ) [ ] (?: we | you ) [ ] work(?:ing)? [ ] on
            | what (?: 's | [ ]is ) [ ] (?: next | up | on[ ]your[ ]mind ) \?
            | any [ ] (?: other | more | further ) [ ] (?: questions | changes | tasks )
            | any[ ]questions | let[ ]me[ ]know[ ]if | how[ ]are[ ]you | need[ ]anything
            | does [ ] (?: that | this ) [ ] (?: help | clarify | clear | answer )
          )
      | ^ (?: does[ ]th(?:at|is)[ ] )? makes?[ ]sense \?
      | 还有(?:什么|其他) | 有什么(?:可以|我能) | (?:他|ほか)に(?:何|なに) | お手伝い | 도와드릴까요""",
    re.IGNORECASE,
)
_OFFER = lazy(
    r"(?: should[ ]I | shall[ ] | want[ ]me | do[ ]you[ ]want | would[ ]you[ ]like[ ]me | which )",
    re.IGNORECASE,
)
_ADDRESSES_USER = lazy(
    r"""\b (?: you | your | we | I | me | should | shall | want | which | prefer | ready | ok | okay
             | proceed | thoughts | sounds? | looks?[ ](?:right|good) ) \b | [^\x00-\u2e7f]""",
    re.IGNORECASE,
)
_ANSWERS_ITSELF = lazy(
    r"""(?: because | yes | no | nope | not[ ]really | (?:it[ ])?turns[ ]out | the[ ]answer
          | let[ ]me[ ](?!know) | let's[ ](?:see|check|find) | good[ ]question ) \b""",
    re.IGNORECASE,
)
_ASKS_FOR_ANSWERS = lazy(r"\b(?: questions? | clarif\w+ | confirm | decide | know | you ) \b", re.I)
_ENDS_AS_QUESTION = lazy(r"[?？؟] [*_)]{0,3} (?: [ ] [(\[] [^()\n]{1,40} [)\]] )? $")

_INTERJECTION = r"""
    (?: perfect | great | excellent | awesome | good | nice | ok(?:ay)? | alright | sure | got[ ]it
      | (?:all[ ])?(?:done|set) | understood | right | ah | hmm+ | thanks | success | absolutely
      | (?:good|great|fair|excellent)[ ](?:catch|question|point|idea|call|news|insight)
      | you(?:'re|[ ]are)[ ](?:absolutely[ ])?(?:right|correct) | I[ ]see(?:[ ]the[ ]\w+)?(?:[ ]now)?
    )"""
_OPENING = lazy(
    rf"^ (?: {_INTERJECTION} (?: [.!,]+ (?:[ ]|$) | [ ]?[—–][ ]? | [ ]-[ ] | $ ) )+", re.I
)
_SIGNPOST = lazy(
    r"""(?: (?:now[ ])? let[ ]me | here(?:'s|[ ]is|[ ]are) | now[ ]I[ ](?:have|see|understand)
          | (?:\w+[ ])? summary (?:[ ]of[ ][\w ]+)? \W* $ | feel[ ]free ) """,
    re.IGNORECASE,
)

_CORRECTION = lazy(
    r"""(?: ^ | [.!;\n] [ ]* ) (?: (?: please | and | but | also | actually | wait | ok | hmm+ ) ,? [ ] ){0,2}
        (?: (?: don'?t | do[ ]not ) [ ] (?! worry | know | mind | think | see | understand | we | you | i\b )
          | never [ ] (?! mind | seen | heard ) | always [ ] | stop [ ] \w+ing \b | remember (?: [ ]to | [ ]that | [:,] )
          | use [ ] [^.\n]{1,50}? (?: ,[ ]not | [ ]not | [ ]instead | [ ]rather[ ]than | ,[ ]never ) \b
          | (?: that | this ) (?: 's | [ ]is | [ ]was ) [ ] (?: wrong | incorrect | not[ ](?:what|right|correct|how) )
          | you [ ] (?: forgot | missed | ignored | broke | keep | should(?:n't|[ ]not|[ ]have|[ ]never|[ ]always)
                      | must | didn't | did[ ]not | were[ ]supposed )
          | we [ ] (?: always | never | don't[ ]use | do[ ]not[ ]use ) \b
          | we[ ]use [ ] [^.\n]{1,50}? [ ] not \b
          | (?: undo | revert ) [ ] (?: that | this | it | your ) \b
          | why [ ] (?: did | do ) [ ] you [ ] (?: keep | not | ignore | remove | delete | change )
        )
      | ^ (?: no+ | nope | nah | wrong | stop )
          (?: [,.!:]+ [ ]* | [ ][-—–][ ] | [ ] (?= wait | no\b | not\b | don | use | i[ ] | that | it\b | we[ ] | you[ ] | remove ) )
          (?! thank | that's[ ](?:all|it|fine|ok) | it's[ ](?:fine|ok) | all[ ]good | nothing | i'm[ ]good | go[ ]ahead ) \w
      | ^ not [ ] (?: that | like | what | as | there | this ) \b
      | ^ (?: 不要 | 不对 | 不是 | 别 | 違う | いや、 | 아니 )"""
)
_INSISTENCE = (
    "i told you",
    "i already told",
    "i already said",
    "i said ",
    "i asked you",
    "i didn't ask",
    "from now on",
    "in the future,",
    "in future,",
    "going forward",
    "how many times do i",
    "how many times have i",
    "not what i ",
    "should always",
    "should never",
    "make sure you always",
)
_CORRECTION_LENGTH = 400

_FILLER = word_set(
    """yes yeah yep yup y no nope nah n ok okay k sure fine good great cool nice perfect awesome
    thanks thank thx ty you please pls sorry hi hello hey yo there claude morning bye goodbye
    continue proceed resume go ahead on carry keep going next again retry try do it that this
    these those them both all and or the a an one two three first second last option let's lets
    now then so just sounds looks lgtm done right correct agreed exit quit stop wait hmm hm oh ah
    test testing ping warmup is are was i we me can could with for to of very much lot works
    worked that's it's what why how from where left off yet still too also well same thing got
    makes sense never mind nevermind nothing help clear up"""
)
_FILLER_PHRASES = word_set(
    "继续 好的 是的 谢谢 你好 可以 请继续 はい 続けて ありがとう こんにちは お願いします 계속 안녕하세요 감사합니다"
)
_WORD = lazy(r"[^\W\d_] [\w']*+")


def closing_question(reply: str) -> str:
    """Return the question on which `reply` waits for the user, or ""."""
    if not any(mark in reply for mark in "?？؟"):
        return ""
    lines = without_code_blocks(reply)[-_READ_LIMIT:].splitlines()
    listed = ""  # a question inside a list, which may be one option of a question above it
    afterword: list[str] = []
    for line in reversed(lines):
        if line.lstrip().startswith((">", "|")):
            continue
        if LIST_MARKER().match(line) or line.startswith(("  ", "\t")):
            listed = next(filter(_is_question, map(plain, sentences(line))), listed)
            continue
        for sentence in reversed([plain(part) for part in sentences(line.lstrip("# "))]):
            if _is_question(sentence) and _awaits_answer(sentence, afterword, line):
                return shortened(sentence, _QUESTION_LENGTH)
            if listed:
                asks = _ADDRESSES_USER().search(listed) or _ASKS_FOR_ANSWERS().search(line)
                return shortened(listed, _QUESTION_LENGTH) if asks else ""
            afterword.append(sentence)
            if sum(map(len, afterword)) > _AFTERWORD_LENGTH:
                return ""
    return shortened(listed, _QUESTION_LENGTH) if _ADDRESSES_USER().search(listed) else ""


def _is_question(sentence: str) -> bool:
    if not _ENDS_AS_QUESTION().search(sentence) or sentence.count('"') % 2:
        return False
    courtesy = _COURTESY().search(sentence)
    # "Should I push, or is there anything else?" still asks for a go-ahead.
    return not courtesy or (
        _OFFER().match(sentence) is not None and " or " in sentence[: courtesy.start()]
    )


def _awaits_answer(question: str, afterword: list[str], line: str) -> bool:
    """Tell a real question from a rhetorical one by what follows it (given last to first)."""
    if not afterword:
        return not line.startswith("#") or _OFFER().match(question) is not None
    if line.startswith("#") or _ANSWERS_ITSELF().match(afterword[-1]):
        return False
    if _ADDRESSES_USER().search(question):
        return True
    return not question.lower().startswith(("why", "so ", "the ")) and any(
        _ADDRESSES_USER().search(sentence) or sentence.startswith("If ") for sentence in afterword
    )


def gist(reply: str) -> str:
    """Return a plain sentence or two that say how a turn came out."""
    text = without_code_blocks(reply[:_READ_LIMIT])
    chosen: list[str] = []
    for sentence in _statements(text):
        if chosen and (len(chosen[0]) + len(sentence) >= _GIST_LENGTH or sentence.endswith("?")):
            if len(chosen[0]) > _GIST_LENGTH // 4 or sentence.endswith("?"):
                break
        chosen.append(sentence)
        if len(chosen) == 2:
            break
    first_line = text.strip().partition("\n")[0].strip("#|> ")
    return shortened(" ".join(chosen) or plain(first_line), _GIST_LENGTH)


def _statements(text: str) -> Iterator[str]:
    """Yield the sentences that carry content, each with its closing punctuation."""
    lead_in = ""
    for line in map(str.strip, text.splitlines()):
        is_label = line.startswith("**") and line.endswith(("**", "**:")) and "." not in line[-4:]
        if line.startswith(("#", "|", ">", "---", "===", "<")) or (is_label and len(line) < 50):
            lead_in = ""
            continue
        for part in sentences(line):
            whole = plain(part)
            sentence = _OPENING().sub("", whole)
            if not any(map(str.isalpha, sentence)) or _SIGNPOST().match(sentence):
                continue
            if _COURTESY().search(sentence) and not _is_question(sentence):
                continue
            if sentence != whole and sentence.partition(" ")[0].isalpha():
                sentence = sentence[0].upper() + sentence[1:]
            if sentence.endswith(":") and sentence.count(" ") < 5:
                lead_in = f"{sentence} "
                continue
            lead_in = lead_in if LIST_MARKER().match(line) else ""
            ended = sentence.rstrip("\"')").endswith((".", "!", "?", "。", "！", "？"))
            yield lead_in + (sentence if ended else sentence.rstrip(":,;") + ".")
            lead_in = ""


def is_correction(prompt: str) -> bool:
    """Whether the user corrects the assistant or states a standing rule."""
    # A correction comes first; further down, "never" and "don't" belong to a task's description.
    opening = without_code_blocks(prompt[:_CORRECTION_LENGTH]).strip().lower().replace("’", "'")
    return any(phrase in opening for phrase in _INSISTENCE) or bool(_CORRECTION().search(opening))


def is_substantial(prompt: str) -> bool:
    """Whether `prompt` could serve as a session's title or goal."""
    words = _WORD().findall(prompt[:_READ_LIMIT].lower().replace("’", "'"))
    content = [word for word in words if word not in _FILLER and word not in _FILLER_PHRASES]
    if any(len(word) > 3 and max(word) >= "\u0e00" for word in content):
        return True  # a script that puts no spaces between words
    return len(words) > 1 and any(len(word) > 1 for word in content)
