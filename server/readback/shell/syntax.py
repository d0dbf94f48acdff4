"""A forgiving, single-pass parser of POSIX shell command lines.

`shlex` knows neither heredocs nor substitutions, and does not say where a word stood.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from readback.matching import lazy

Span = tuple[int, int]

_MAX_NESTING = 24
_MAX_TOKENS = 20_000
_CLOSERS = {"{": "}", "if": "fi", "for": "done", "while": "done", "until": "done", "case": "esac"}
_KEYWORDS = frozenset(
    {*_CLOSERS, *_CLOSERS.values(), "then", "elif", "else", "do", "!", "function"}
)
_TO_FILE = frozenset({">", ">>", ">|", "1>", "1>>", "&>", "&>>", ">&"})
_DEVICES = ("/dev/null", "/dev/std", "/dev/tty", "/dev/fd/1", "/dev/fd/2")

_TOKEN = lazy(
    r"""
    [ \t\r]*+ (?: \\\r?\n [ \t]*+ )*+
    (?: (?P<plain>    (?: [^\s;&|<>()'"\\$`\#]++ (?: [ ]++ | (?= [\t\r\n;|)] | \Z ) ) ){1,32} )
      | (?P<quoted>   (?: "[^"\\$`]*+" | '[^']*+' ) (?= [ \n] | \Z ) )
      | (?P<redirect> \d? (?: <<< | <<-? | >> | >[&|] | <& | [<>](?!\() ) | &>>? )
      | (?P<operator> && | \|[|&]? | ;;? | [&\n()] )
      | (?P<comment>  \# [^\n]* )
      | (?P<word>     (?=.) )
    )""",
    re.DOTALL,
)
_PLAIN_WORD = lazy(r"\S+")
_UNQUOTED_RUN = lazy(
    r"""(?: [^ \t\r\n;&|<>()'"\\$`]++
          | '[^']*+'?
          | \$' (?: [^'\\]++ | \\. )*+ '?
          | \$\{ [^{}\n]*+ \}
          | \$\(\( [^()]*+ \)\)
          | \$(?!\()
          | \\.?
        )*+""",
    re.DOTALL,
)
_QUOTED_RUN = lazy(r"""(?: [^"\\$`]++ | \\.? | \$\(\( [^()]*+ \)\) | \$(?!\() )*+""", re.DOTALL)
_QUOTING = lazy(
    r"""'(?P<single>[^']*+)'? | "(?P<double>(?:[^"\\]++|\\.)*+)"? | \\(?P<escaped>.)""", re.DOTALL
)
_ESCAPE_IN_QUOTES = lazy(r"""\\(["\\$`])""")


class _TooComplexError(Exception):
    pass


class Redirect:
    """A redirection. For a heredoc or here-string, `span` locates the text that is fed in."""

    __slots__ = ("is_quoted", "operator", "span", "target")

    def __init__(self, operator: str, target: str, span: Span) -> None:
        self.operator = operator
        self.target = target
        self.span = span
        self.is_quoted = False  # of a heredoc's delimiter: the shell then expands nothing in it

    @property
    def feeds_text(self) -> bool:
        return "<<" in self.operator

    @property
    def writes_file(self) -> bool:
        """Whether it sends standard output to a file."""
        if self.operator == ">&" and self.target in ("1", "2", "-"):
            return False
        return self.operator in _TO_FILE and is_file(self.target)


class Statement:
    """A simple command, or a compound one (a subshell, group, loop or conditional).

    A compound command has an `opener` and no words. It is listed after its members, so that
    redirections and operators attach to both kinds alike.
    """

    __slots__ = ("after", "inner", "opener", "parent", "pieces", "redirects", "words")

    def __init__(self, parent: "Statement | None", opener: str = "") -> None:
        self.parent = parent
        self.opener = opener
        self.words: list[str] = []
        self.pieces: list[tuple[int, int, bool]] = []  # one word, or a run of plain ones
        self.redirects: list[Redirect] = []
        self.inner: list[list[Statement]] = []  # the scripts of its substitutions
        self.after = ""  # the operator that follows; a line break counts as ";"

    def spans(self, text: str) -> list[Span]:
        """Return where each word stands in the parsed `text`. Few callers need to know."""
        spans: list[Span] = []
        for start, end, is_run in self.pieces:
            if is_run:
                spans += (word.span() for word in _PLAIN_WORD().finditer(text, start, end))
            else:
                spans.append((start, end))
        return spans

    def written(self, text: str) -> list[str]:
        """Return the words as they stand in the parsed `text`, with their quotes and escapes."""
        words: list[str] = []
        for start, end, is_run in self.pieces:
            words += text[start:end].split() if is_run else [text[start:end]]
        return words


def is_file(target: str) -> bool:
    """Whether output sent to `target` is stored."""
    return not target.startswith(_DEVICES) and target.lower() not in ("nul", "$null")


@lru_cache(maxsize=8)
def parse(text: str) -> list[Statement]:
    """Return the commands of `text` in order, or none if it is absurdly long or nested.

    The result is shared between callers, so it must not be changed.
    """
    try:
        return _ScriptParser(text, 0, len(text), 0).script()
    except _TooComplexError:
        return []


def walk(script: list[Statement]) -> Iterator[Statement]:
    """Yield every command, those in substitutions included."""
    for command in script:
        yield command
        for inner in command.inner:
            yield from walk(inner)


def unquote(word: str) -> str:
    return _QUOTING().sub(_quoted_text, word)


def _quoted_text(match: re.Match[str]) -> str:
    text = match[match.lastgroup or 0]
    if match.lastgroup == "double" and "\\" in text:
        return _ESCAPE_IN_QUOTES().sub(r"\1", text)
    return "" if match[0] == "\\\n" else text


class _ScriptParser:
    def __init__(self, text: str, position: int, end: int, nesting: int) -> None:
        if nesting > _MAX_NESTING:
            raise _TooComplexError
        self.text = text
        self.position = position
        self.end = end
        self.nesting = nesting
        self.commands: list[Statement] = []
        self.current = Statement(None)
        self.heredocs: list[Redirect] = []
        self.names_function = False

    def script(self) -> list[Statement]:
        """Read to the end of the text, or of the substitution that this parser is in."""
        next_token, text = _TOKEN().match, self.text
        for _ in range(_MAX_TOKENS):
            if not (token := next_token(text, self.position, self.end)):
                break
            self.position = token.end()
            kind = token.lastgroup
            if kind == "plain":
                self._plain_words(token[kind].split(), token.start(kind))
            elif kind == "quoted":
                self.current.words.append(token[kind][1:-1])
                self.current.pieces.append((token.start(kind), self.position, False))
            elif kind == "word":
                word, span = self._word()
                self.current.words.append(word)
                self.current.pieces.append((*span, False))
            elif kind == "redirect":
                self._redirect(token[kind])
            elif kind == "operator":
                if token[kind] == ")" and self.nesting and self.current.parent is None:
                    break
                self._operator(token[kind])
        else:
            raise _TooComplexError
        self._finish("")
        return self.commands

    def _plain_words(self, words: list[str], start: int) -> None:
        current = self.current
        if current.words or words[0] not in _KEYWORDS:
            current.words += words
            current.pieces.append((start, self.position, True))
        elif words[0] == "function":
            self.position = start + len(" ".join(words[:2]))
            self.names_function = True
        else:
            self.position = start + len(words[0])
            self._keyword(words[0])

    def _finish(self, operator: str) -> None:
        current = self.current
        if current.words or current.redirects or current.opener:
            current.after = operator
            self.commands.append(current)
            self.current = Statement(current.parent)

    def _operator(self, operator: str) -> None:
        if operator == "\n":
            self._finish(";")
            self._heredoc_bodies()
        elif operator == "(":
            self._open("(")
        elif operator == ")":
            self._close(")")
        else:
            self._finish("|" if operator == "|&" else operator)

    def _keyword(self, word: str) -> None:
        if word in _CLOSERS:
            self._open(word)
            if word in ("for", "case"):
                self.current.words.append(word)
                self.current.pieces.append((self.position - len(word), self.position, False))
        elif word in _CLOSERS.values():
            self._close(word)

    def _open(self, opener: str) -> None:
        if opener == "{" and (self.current.opener or self.names_function):
            # The body of `name() { ... }` is not run here.
            opener, self.names_function = "function", False
        elif opener == "(" and len(self.current.words) == 1:
            self.current = Statement(self.current.parent)  # the name of a function or an array
        self._finish(";")
        self.current = Statement(Statement(self.current.parent, opener))

    def _close(self, closer: str) -> None:
        group = self.current.parent
        # In `case`, this parenthesis closes nothing, and the word before it is a pattern.
        if closer == ")" and group and group.opener == "case" and len(self.current.words) == 1:
            self.current = Statement(group)
        self._finish("")
        if group and (closer == ")") == (group.opener == "("):
            self.current = group

    def _redirect(self, operator: str) -> None:
        while self.text.startswith((" ", "\t", "\\\n"), self.position):
            self.position += 2 if self.text[self.position] == "\\" else 1
        redirect = Redirect(operator, *self._word())
        self.current.redirects.append(redirect)
        if operator.lstrip("0123456789") in ("<<", "<<-"):
            redirect.is_quoted = self.text[slice(*redirect.span)] != redirect.target
            redirect.span = (self.position, self.position)
            self.heredocs.append(redirect)

    def _heredoc_bodies(self) -> None:
        for heredoc in self.heredocs:
            start = self.position
            end, self.position = self._closing_line(heredoc)
            heredoc.span = (start, max(start, end))
        self.heredocs.clear()

    def _closing_line(self, heredoc: Redirect) -> Span:
        """Locate the delimiter, with the line break before it. Without one, all is body."""
        text, start, delimiter = self.text, self.position, heredoc.target
        indent = "\t" if heredoc.operator.endswith("-") else ""
        while start < self.end:
            end = text.find("\n", start, self.end)
            end = self.end if end < 0 else end
            line = text[start:end].lstrip(indent)
            if line.rstrip("\r") == delimiter:
                return start - 1, min(end + 1, self.end)
            if self.nesting and line.startswith(delimiter + ")"):
                return start - 1, end - len(line) + len(delimiter)
            start = end + 1
        return self.end, self.end

    def _word(self) -> tuple[str, Span]:
        text, start, end, quoted = self.text, self.position, self.end, False
        while run := (_QUOTED_RUN if quoted else _UNQUOTED_RUN)().match(text, self.position, end):
            self.position = run.end()
            if text.startswith('"', self.position, end):
                quoted = not quoted
                self.position += 1
            elif text.startswith(("$(", "<(", ">("), self.position, end):
                self.position = self._substitution(self.position + 2, end)
            elif text.startswith("`", self.position, end):
                # One that is never closed is only a character, as in PowerShell's escapes.
                if (closing := text.find("`", self.position + 1, end)) > 0:
                    self._substitution(self.position + 1, closing)
                self.position = max(closing, self.position) + 1
            else:
                break
        return unquote(text[start : self.position]), (start, self.position)

    def _substitution(self, start: int, end: int) -> int:
        """Read an inner script, and return where it stopped."""
        if len(self.current.inner) > _MAX_TOKENS:
            raise _TooComplexError
        inner = _ScriptParser(self.text, start, end, self.nesting + 1)
        self.current.inner.append(inner.script())
        self.heredocs += inner.heredocs
        return inner.position
