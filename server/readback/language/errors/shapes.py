"""The shapes that tools give to a line that reports an error."""

from enum import IntEnum

from ..patterns import lazy

# A line is judged by its start, which also bounds the work of every pattern.
_JUDGED_LENGTH = 400


class Shape(IntEnum):
    """From the most specific to the least."""

    EXCEPTION = 0
    DIAGNOSTIC = 1
    ASSERTION = 2
    FAILED_TEST = 3
    MESSAGE = 4
    COMPLAINT = 5
    LOGGED = 6
    TRAILER = 7


_ESCAPE = lazy(
    r"\x1b (?: \[ [0-9;?]*+ [ -/]*+ [@-~] | \] [^\x07\x1b\n]*+ (?: \x07 | \x1b\\ )? | \(B )"
)
# What task runners, containers and CI put before the lines of the tool that they run.
_PREFIX = lazy(
    r"""(?: \[ (?! ERROR\] | FATAL\] | error\] | Errno ) [\w:@/. -]{1,40} \] [ ]+    # [lint]
          | [\w.-]{1,40} [-_]\d+ [ ]+ \| [ ]+                                       # web-1 |
          | \#\d+ [ ] (?: \d+\.\d+ [ ] )?                                           # #12 3.4
          | [\w@/-]{1,40} : (?: build | test | lint | typecheck ) : [ ]+            # app:build:
          | \d{4}[-/]\d\d[-/]\d\d [T ] [\d:.,]+ Z? [ ]+
          | \d\d:\d\d:\d\d [\d.]* [ ]+
          | [│┃╷] [ ]* | \#\#(?=\[error) | remote: [ ]+
        ){0,3}+ \s*+"""
)

_FILE = r"(?: [A-Za-z]: )? [\w./\\@~+\[\]$-]+ \. [A-Za-z]\w{0,6}"
_FAILURE = r"""
    \b (?i: no[ ]such | not[ ]found | permission[ ]denied | connection[ ](?:refused|reset) | cannot | can't
          | could[ ]?n[o']t | unable[ ]to | failed | invalid | illegal | unknown | unrecogni[sz]ed | denied
          | unexpected | undefined | not[ ](?:permitted|a[ ]\w+|installed|running|recognized|supported|allowed)
          | timed[ ]out | no[ ](?:matches|space|module|rule|required) | already[ ](?:exists|in[ ]use)
          | (?:syntax|parse)[ ]error | does[ ]not[ ]exist | is[ ]a[ ]directory | unbound | bad | missing
          | too[ ]many | unauthorized | forbidden | requires | read-only | exclude[ ]all | unterminated ) \b
"""

_TRAILER = r"""
      (?i: exit(?:ed)?[ ](?:with[ ])?(?:code|status):?[ ] -?[1-9]\d* \W* $ )
    | (?i: (?: error:?[ ] | err![ ] | \[error\][ ]? )?
           (?: task | command | process | job | script | recipe | build | tests? | compilation | lint )
           (?: [ ] ["'`] [^"'`]* ["'`] )? [ ]
           (?: failed | failure | completed[ ]with[ ]exit[ ]code[ ][1-9]\d* | exited[ ]with[ ](?:code[ ])?[1-9]\d* )
           (?: [ ] (?: with | in | on[ ]line ) [ ] [\w ]* )? \W* $ )
    | FAIL (?:ED|URES?)? \W* $ | FAIL \s+ \S+ (?: \s+ [\d.]+s | [ ] \[\w+[ ]failed\] | [ ] \( [\d. ]+ m?s \) )? $
    | FAILED[ ]\( | FAILURE:[ ]Build | Failed![ ] | test[ ]result:[ ]FAILED | Error $
    | g?make (?:\[\d+\])? : [ ] \*\*\* [ ] (?: \[.*\][ ] )? Error[ ]\d | ninja:[ ]build[ ]stopped
    | error: [ ] (?: could[ ]not[ ]compile | aborting[ ]due | test[ ]failed, | failed[ ]to[ ]push[ ]some
                   | script[ ]".*"[ ]exited )
    | collect2:[ ]error | Traceback[ ]\(most | Automatic[ ]merge[ ]failed | (?:ERR_PNPM_\w+_FAIL|ELIFECYCLE)\b
    | npm[ ] (?: ERR! | error ) [ ] (?: code[ ](?:ELIFECYCLE|\d) | errno | Lifecycle | command[ ]failed
                                      | Test[ ]failed | Exit[ ]status | Failed[ ]at )
    | (?: Found[ ] | ✖[ ] )? [1-9]\d* [ ] (?: errors? | issues? | problems? | diagnostics? )
      (?: [.:]? $ | [ ] (?: in | generated | found | \( (?!0[ ]errors) ) )
    | (?: =+[ ] | Tests?:?[ ]+ | Test[ ](?:Suites:|Files)[ ]+ )? (?: \d+[ ]\w+,[ ] ){0,4}
      [1-9]\d* [ ] (?: failed | failing | failures? | errors? ) (?: $ | , | [ ] (?: in[ ]\d | \| | \( ) )
    | (?: \[ERROR\][ ] )? Tests[ ]run: .* (?: Failures | Errors ):[ ][1-9]
"""
_EXCEPTION = r"""
      (?: E[ ]+ | Caused[ ]by:[ ] | Uncaught[ ] | Unhandled[ ]exception\.[ ] | Exception[ ]in[ ]thread[ ]"[^"]*"[ ] )?
      (?: (?: [\w$]+ (?:\.|::) )* [A-Z][\w$]* (?: Error | Exception | Failure | Refused | NotFound | DoesNotExist
                                                 | Violation | Timeout | Expired | Denied )
          (?: [ ]? [\[(] \w+ [\])] )? (?: :[ ] (?! [\w.]+,$ ) \S | :?$ )
        | (?: [a-z]\w*\. )+ (?: error | gaierror | timeout | errors\.\w+ | exceptions\.\w+ ) :[ ]
        | Exception:[ ] | KeyboardInterrupt$ | StopIteration$ )
    | panic:[ ] | fatal[ ]error:[ ] | thread[ ]'.*'[ ] (?:\(\d+\)[ ])? (?: panicked | has[ ]overflowed )
    | \*\*[ ] \( [\w.]+ \) [ ] | (?:PHP[ ])? (?:Fatal|Parse)[ ]error:
    | \S+ :\d+:in[ ] .* \( [A-Z][\w:]+ \) $
    | (?: .{0,60}[ ] )? (?: Segmentation[ ]fault | Bus[ ]error | Abort[ ]trap ) (?: $ | : | [ ]+\(core )
    | ==\d+==[ ]?ERROR: | WARNING:[ ]DATA[ ]RACE
"""
_DIAGNOSTIC = rf"""
      {_FILE} (?: :\d+ (?::\d+)? | [ ]?\( \d+ (?:,\d+)? \) ) [ ]? [:-]? [ ] (?:fatal[ ])? error \b [ :\[]
    | (?: vet:[ ] )? {_FILE} :\d+:\d+: [ ] (?! (?i: warning | note | info | help ) \b | required[ ]from ) \S
    | {_FILE} :\d+: [ ] \S .* [ ] \( [a-z]+ \) $
    | {_FILE} :\d+ (?::\d+)? : [a-z]+_[a-z_]+ (?: $ | [ ][A-Z] )
    | {_FILE} :\d+:\d+ [ ] (?: lint/ | parse[ ] )
    | error (?: \[ [\w-]+ \] | [ ] [A-Z]+\d+ ) : | \S+ [ ]? : [ ] error [ ] [A-Z]+\d+ :
    | \d+:\d+ [ ]+ error [ ]{{2}} | [A-Z]{{1,4}}\d{{3,4}} [ ] (?:\[\*\][ ])? [A-Z`]
    | \[ERROR\][ ] {_FILE} :\[\d | e:[ ] \S+ \.kts?: | CONFLICT[ ]\(
    | .{{0,200}} : [ ] undefined[ ]reference[ ]to | Undefined[ ]symbols | CMake[ ]Error
    | \^-+\^?[ ]SC\d+ | Type[ ]error:[ ] | Module[ ]not[ ]found:
"""
_ASSERTION = r"""
      E[ ]+ (?: assert[ ] | Failed:[ ] | fixture[ ]' ) | Failure/Error:[ ] | [Aa]ssertion[ ].*failed
    | \S+:[ ] \S+:\d+:[ ] .* Assertion[ ].*failed | Assert\.\w+(?:\(\))?[ ][Ff]ail | expect\(received\)
    | match[ ]\(=\)[ ]failed
    | \w+_test\.go:\d+: [ ] .*
      \b (?i: want | expected | got | should | failed | error | mismatch | missing | unexpected | not | incorrectly ) \b
"""
_FAILED_TEST = r"""
      ---[ ]FAIL:[ ] | (?: FAILED | ERROR ) [ ] \S+ (?: :: | \.py ) | (?: FAIL | ERROR ): [ ] \w+ [ ] \(
    | \S+::\S+ [ ] (?: FAILED | ERROR ) \b | test[ ] \S+ [ ]\.\.\.[ ]FAILED | .{1,150} [ ]>[ ] .* [ ]FAILED $
    | FAIL [ ]+ \S+ [ ] [>\[] | ●[ ] .* [ ]›[ ] | [✕✗×✘][ ]+ \w | not[ ]ok[ ]\d+ (?! .* \#[ ](?:TODO|SKIP) )
    | \d+\)[ ] (?:doc)?test[ ] .* \( [A-Z][\w.]+ \) $ | rspec[ ]\./ | Failed[ ] [\w.]+ .* \[ [^\]]+ s\] $
    | \[[ ]+FAILED[ ]+\][ ] \w+\. | .* <<<[ ] (?: FAILURE | ERROR ) ! | [\w -]+ \.{5,} Failed $
"""
_MESSAGE = r"""
      (?: [\w./-]{1,60}:[ ] )? (?: [Ee]rror | ERROR | [Ff]atal | FATAL ) (?: [ ]\d+ (?:[ ]\(\w+\))? )? :
      [ ]+ (?! .* [,;{(]$ | (?:null|nil|none|None|false|true|string|str|err|\d+)$ ) \S
    | npm[ ] (?: ERR! | error ) [ ] (?! A[ ]complete | path | syscall | command | workspace | location | cwd
                                      | at[ ] | To[ ]see | [ ] | Log | This[ ]is | \S+$ (?<![A-Z]) ) \S
    | ERR_PNPM_\w+ | E:[ ][A-Z] | error[ ] [A-Z] | Error[ ]response[ ]from | Error[ ]from[ ]server
    | (?: [\w-]+:[ ] ) Error[ ]response | An[ ]error[ ]occurred[ ]\( | ![ ]\[(?:remote[ ])?rejected\]
    | g?make (?:\[\d+\])? :[ ]\*\*\*[ ] | curl:[ ]\(\d+\) | ✘[ ]\[ERROR\] | ERROR[ ]in[ ]
    | Execution[ ]failed[ ]for[ ]task | \[ERROR\][ ]Failed[ ]to[ ]execute
"""
_COMPLAINT = rf"""
      (?! (?i: warn(?:ing)? | note | hint | help | info | debug | usage | todo | fix | feat | chore | docs | modified
             | message | body | title | description | subject | refactor | test | expected | got ) \b | \S+\.\w+:\d )
      (?: package[ ] )? [\w./@()\[\]\\-]{{1,100}} : (?: [\w:]{{1,12}}: )? [ ] (?! .* [,;{{]$ | ["{{\[] ) .{{0,250}}? {_FAILURE}
    | (?: [❌✖>][ ]+ )?
      (?: [Ff]ailed[ ]to | Cannot | Could[ ]not | Couldn't | Unable[ ]to | Permission[ ]denied | No[ ]such[ ]file
        | [Uu]nknown[ ] (?: flag | command | option ) | Connection[ ]refused | Error[ ] [a-z]+ing
        | Command[ ]timed[ ]out | Killed$ | Author[ ]identity[ ]unknown | no[ ]required[ ]module
        | The[ ]following[ ]paths[ ]are[ ]ignored | You[ ]are[ ]not[ ]currently[ ]on ) \b (?! .* [;{{]$ )
    | '[^']+'[ ]is[ ]not[ ]recognized | HTTP (?:/[\d.]+)? [ ] [45]\d\d \b
"""
_LOGGED = r"\[ (?: ERROR | FATAL | error ) \] [ ]? (?! -> | Re-run | To[ ]see | For[ ]more | \[Help ) \S | (?: ERROR | FATAL ) [ ]+ \w"

# The first that matches wins, so that a trailer is not taken for the message that it resembles.
_SHAPES = lazy(
    rf"""(?P<TRAILER> {_TRAILER} ) | (?P<EXCEPTION> {_EXCEPTION} ) | (?P<DIAGNOSTIC> {_DIAGNOSTIC} )
       | (?P<ASSERTION> {_ASSERTION} ) | (?P<FAILED_TEST> {_FAILED_TEST} ) | (?P<MESSAGE> {_MESSAGE} )
       | (?P<COMPLAINT> {_COMPLAINT} ) | (?P<LOGGED> {_LOGGED} )"""
)
# The bulk of a test run's output, skipped before any pattern is tried.
_ORDINARY = ("=== ", "--- PASS", "ok ", "? ", "//", "# ", "+", "at ", "}", '"', "✓", "PASS")


def without_escapes(text: str) -> str:
    """Return `text` without terminal colours and cursor movements."""
    return _ESCAPE().sub("", text) if "\x1b" in text else text


def message_of(line: str) -> str:
    """Return a stripped line less what a task runner or a logger put before it."""
    prefix = _PREFIX().match(line, 0, _JUDGED_LENGTH)
    return line[prefix.end() :] if prefix else line


def shape_of(line: str) -> Shape | None:
    """Return the way in which a stripped line reports an error, if it does."""
    if not line or (line.startswith(_ORDINARY) and not line.endswith("=")):
        return None
    match = _SHAPES().match(message_of(line), 0, _JUDGED_LENGTH)
    return Shape[match.lastgroup] if match and match.lastgroup else None
