"""Commands that print a credential file or dump secrets. Their output is never served.

Redaction finds a secret by its look. This goes by where text came from, and so also covers values
that look like nothing. When in doubt it says yes.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from readback.matching import word_set
from readback.privacy.credential_files import is_credential_file, names_credentials
from readback.shell import programs
from readback.shell.invocations import ASSIGNMENT, invocation, program_name
from readback.shell.programs import INTERPRETERS, PRINTERS, READERS
from readback.shell.syntax import Statement, parse, unquote, walk

_SECRET_NAME = (
    r"\w{0,64}?(?:secret|token(?!s|iz)|passw|passphrase|credential|private|api_?key|dsn"
    r"|(?:_key|_pass|_pwd|_pw|_pat|_auth|\bkey|\bpass|\bpw)\b"
    r"|(?:database|db|redis|mongo(?:db)?|postgres|amqp|webhook)_ur[il]|connection_?string)"
)
_SECRET_VARIABLE = rf"(?i)(?:\$\{{?!?(?:env:)?|%(?=\w+%)){_SECRET_NAME}(?!\w*:?\+)"
_CODE_READS_ENVIRONMENT = (
    rf"(?i)(?:os\.environ|process\.env|%ENV|(?-i:\bENV\b))(?![.\[\w])"
    rf"|environ\.(?:items|copy|values)|(?:environ|env)(?:\.get)?[.\[({{]\W{{0,2}}{_SECRET_NAME}"
    r"|dotenv_values"
)
# PowerShell has expressions as well as commands, and the shell parser cannot follow those.
# Each pattern is tried only on a command that holds its key, in any letter case.
_POWERSHELL_DUMPS = {
    "::": r"::(?:GetEnvironmentVariables\b|PtrToString|Unprotect\("
    rf"|(?:Get|Expand)EnvironmentVariables?\(\s*[\"']%?{_SECRET_NAME})",
    "env:": rf"\b(?:Get-Content|gc|cat|type)\s+(?:-\w*Path\s+)?[\"']?env:\\?{_SECRET_NAME}"
    rf"|(?:^|[;{{(\n])[ \t]*+\"?\$\{{?env:{_SECRET_NAME}\w*+\}}?+\"?+\s*+(?:$|[;|.)}}])",
    "credential(": r"\.GetNetworkCredential\(",
    "password(": r"\.RetrievePassword\(",
    "securestring": r"(?<![\w-])ConvertFrom-SecureString(?![\w-])",
    "get-": r"(?<![\w-])Get-(?:Secret|StoredCredential|SECSecretValue"
    r"|Az(?:KeyVaultSecret|AccessToken|StorageAccountKey))(?![\w-])",
}
_POWERSHELL_READS = {
    "::": r"File\]::(?:Read|Open)",
    "streamreader": r"StreamReader\b",
    "opentext": r"\.OpenText\(",
    "get-content": r"[(|]\s*Get-Content\b",
    "gc": r"[(|]\s*gc\b",
    "import-": r"\bImport-(?:Csv|Clixml|PowerShellDataFile)\b",
    "format-hex": r"\bFormat-Hex\b",
    "sls": r"\bsls\b",
    "switch": r"\bswitch\b.{0,20}-File\b",
}

# What each program's arguments hold when it prints secrets.
_DUMPS = {
    "set": r"^$",
    "export": r"^(?:-p)?$",
    "declare typeset": r"^(?:-[a-z]*[px][a-z]*)?$|^-p ",
    "get-childitem gci dir ls get-item gi": r"(?:^|path[ :]|-force )env:",
    "reg get-itemproperty gp": r"\\environment\b",
    "netsh": r"\bkey=clear\b",
    "security": r"\b(?:find-\w+-password|dump-keychain|export)\b",
    "secret-tool keyring": r"\b(?:lookup|search|get)\b",
    "vault bao": r"\b(?:read|get|login|token|unwrap|init|view|decrypt)\b",
    "op": r"\b(?:read|get|inject|signin)\b",
    "bw lpass rbw": r"\b(?:get|list|show|export|unlock)\b",
    "pass gopass": r"^(?!ls\b|init\b|insert\b|git\b|rm\b).",
    "gh glab": r"\bauth (?:token|git-credential|status.* (?:-t|--show-token))\b|\bvariable get\b",
    "git": r"\bcredential(?:-\w+)? (?:fill|get)\b",
    "kubectl oc k": r"\bget\b.*[ ,]secrets?\b|\bconfig view\b|\bcreate (?:token|secret)\b"
    r"|\bview-secret\b|\bwhoami -t\b",
    "helm": r"\bget (?:values|all|manifest)\b",
    "aws": r"\bget-secret-value\b|\bget-parameter|\bconfigure (?:get|export-credentials)\b"
    r"|\bget-[\w-]*(?:token|password|credentials)\b|\bassume-role|\bcreate-access-key\b"
    r"|\bkms decrypt\b|\bget-function-configuration\b",
    "gcloud": r"\bprint-\w+-token\b|\bversions access\b|\bget-key-string\b",
    "az": r"\bsecret (?:show|download)\b|\bget-access-token\b|\bkeys list\b|\blist-keys\b"
    r"|\bshow-connection-string\b|\bcreate-for-rbac\b|\bcredential (?:show|reset)\b"
    r"|\bappsettings list\b",
    "docker podman docker-compose": r"(?:^|compose.* )config\b|\binspect\b(?!.* (?:-f|--format))"
    r"|\binspect\b.*\.env\b",
    "terraform tofu terragrunt": r"\b(?:output|show|state pull)\b",
    "pulumi": r"--show-secrets|\bconfig get\b",
    "heroku": r"\b(?:config(?::get)?(?!:)|auth:token|\w+:credentials)\b",
    "doppler infisical railway netlify fly flyctl wrangler": r"\b(?:secrets|variables"
    r"|export|env:(?:get|list)|auth token|tokens create)\b",
    "supabase": r"^status\b|\b(?:secrets|api-keys)\b",
    "sops gpg age ansible-vault": r"(?:^| )(?:-d|--decrypt|decrypt|view|--export-secret-\w+)\b",
    "openssl": r"^(?:rand|genrsa|genpkey|rsa|pkey|ec|pkcs12|pkcs8)\b",
    "npm yarn pnpm": r"\btoken (?:create|list)\b|\bconfig (?:list|ls|get .*(?:auth|token))",
    "rails": r"\bcredentials:show\b|^secret$",
    "chamber dotenvx pm2": r"^(?:read|get|env|export)\b",
    "nmcli": r"(?:^| )(?:-s|--show-secrets|show-password)\b",
    "direnv": r"^(?:export|dump)\b",
    "systemctl launchctl tmux": r"\b(?:show-environment|getenv|showenv)\b",
    "wg": r"^(?:genkey|genpsk|showconf)\b",
    "ps": r"^[a-z]*e[a-z]*\b",
}
# Most other tools that keep secrets read them out with the same few words.
_USUAL_DUMP = (
    r"^(?:[a-z][\w-]* )?(?:[\w:-]*(?:secrets?|credentials?|vars|variables)[ :]"
    r"(?:list|get|show|read|access|export|reveal)|auth[ :]token|config (?:--list|vars))\b"
)
_DUMP_OF = {name: shape for names, shape in _DUMPS.items() for name in names.split()}

_TAKE_A_SCRIPT = programs.SHELLS | programs.POWERSHELLS | {"cmd", "eval", "su"}
_RUN_THEIR_ARGUMENTS = (
    {*programs.WRAPPERS, *programs.ENVIRONMENT_LOADERS, *programs.HOSTS}
    - programs.WITH_SUBCOMMANDS
    - {"find"}
)
# In any other program, a command may follow one of these.
_LEADS_TO_A_COMMAND = word_set("exec run x dlx ssh rsh -exec -execdir --")
_GIT_READERS = word_set("diff show log blame cat-file grep stash annotate")
_MAX_DEPTH = 6
_MAX_LINE = 512
_MAX_WRAPPER_ARGUMENTS = 64


@lru_cache(maxsize=256)
def prints_secrets(command: str, depth: int = 0) -> bool:
    """Whether a shell command prints a credential file or dumps secrets."""
    if _powershell_prints(command):
        return True
    script = parse(command)
    if not script or depth > _MAX_DEPTH:
        return bool(command.strip())  # It is too long or too nested to follow.
    substitutes = any(statement.inner for statement in script)
    statements = list(_printing(script, command)) if substitutes else script
    # `for f in .env*; do cat $f` and `find -name .env | xargs cat` name the file elsewhere.
    named = (word for s in statements if s.words[:1] != ["source"] for word in s.written(command))
    if any(map(_reads_unnamed_file, statements)) and any(map(names_credentials, named)):
        return True
    if "<<" in command and _fed_text_prints(statements, command, depth):
        return True
    return any(_statement_prints(statement, command, depth) for statement in statements)


def _powershell_prints(command: str) -> bool:
    return _holds_any(_POWERSHELL_DUMPS, command) or (
        _holds_any(_POWERSHELL_READS, command)
        and any(map(is_credential_file, re.findall(r"""[^\s"'(),;|]+""", command)))
    )


def _holds_any(patterns: dict[str, str], command: str) -> bool:
    keys = filter(command.lower().__contains__, patterns)
    return any(re.search(patterns[key], command, re.IGNORECASE) for key in keys)


def _printing(script: list[Statement], command: str) -> Iterator[Statement]:
    echoes = not PRINTERS.isdisjoint(re.findall(r"[a-z-]+", command.lower()))
    return walk(script) if echoes else _uncaptured(script, command)


def _uncaptured(script: list[Statement], command: str) -> Iterator[Statement]:
    """Leave out the substitutions whose output only goes into a variable."""
    for statement in script:
        yield statement
        if statement.inner and statement.words[:1] != ["export"]:
            assigned = len(re.findall(r"\w=\$\(", " ".join(statement.written(command))))
            for inner in statement.inner if assigned < len(statement.inner) else ():
                yield from _uncaptured(inner, command)


def _fed_text_prints(statements: list[Statement], command: str, depth: int) -> bool:
    """Judge each heredoc as a script of the program that gets it, directly or through a pipe."""
    receivers: set[str] = set()
    for statement in reversed(statements):
        if statement.after != "|":
            receivers = set()
        receivers.update(map(_name, statement.words[:_MAX_WRAPPER_ARGUMENTS]))
        for start, end in (r.span for r in statement.redirects if r.feeds_text):
            text = command[start:end]
            if receivers & INTERPRETERS and _code_prints(text):
                return True
            # With no closing line, this may have been no heredoc at all.
            is_script = receivers & (_TAKE_A_SCRIPT | {"ssh"}) or end == len(command)
            if is_script and prints_secrets(_without_quotes(text), depth + 1):
                return True
    return False


def _statement_prints(statement: Statement, command: str, depth: int) -> bool:
    words = statement.written(command)
    while words and ASSIGNMENT().match(words[0]):
        del words[0]
    for redirect in statement.redirects:
        is_fed = redirect.operator == "<" and names_credentials(command[slice(*redirect.span)])
        if is_fed and (not words or READERS & {*map(_name, words)}):
            return True
    return _words_print(tuple(words), depth)


@lru_cache(maxsize=1024)
def _words_print(words: tuple[str, ...], depth: int) -> bool:
    """Command lines differ, but their steps recur: `cd app`, `git status`, `tail -20`."""
    return any(_call_prints(call, depth) for call in _possible_calls([*words]))


def _possible_calls(words: list[str]) -> Iterator[list[str]]:
    """Every wrapper has its own options, so each of its arguments is tried as the inner command.

    A wrapper that is in no table still gives itself away by naming a program that prints files.
    """
    if not words:
        return
    yield words
    program = _name(words[0])
    if program in PRINTERS or program in READERS or program == "git":
        return
    runs = program in _RUN_THEIR_ARGUMENTS
    for at, word in enumerate(words[1:_MAX_WRAPPER_ARGUMENTS], 1):
        if runs and " " in word:
            yield ["eval", word]
        elif runs or _name(word) in READERS or _name(word) == "printenv":
            yield words[at:]
        runs = runs or word in _LEADS_TO_A_COMMAND or _name(word) in _TAKE_A_SCRIPT


def _call_prints(call: list[str], depth: int) -> bool:
    program, arguments = _name(call[0]), call[1:]
    if program in _TAKE_A_SCRIPT:
        script = [_without_quotes(word) for word in arguments if not word.startswith(("-", "/"))]
        return prints_secrets(" ".join(script), depth + 1)
    line = " ".join(map(_without_quotes, arguments))
    if program in _DUMP_OF and re.search(_DUMP_OF[program], line[:_MAX_LINE].lower()):
        return True
    is_other_tool = not (program in _DUMP_OF or program in READERS or program in PRINTERS)
    if is_other_tool and re.search(_USUAL_DUMP, line[:_MAX_LINE]):
        return True
    if program == "env":
        return invocation(["env", *arguments])[:1] in ([], ["env"])
    if program == "printenv":
        names = [unquote(word) for word in arguments if not word.startswith("-")]
        return not names or any(re.match(_SECRET_VARIABLE, f"${name}") for name in names)
    if program in PRINTERS or program.startswith("$env:"):
        return any(re.search(_SECRET_VARIABLE, word) for word in call if not word.startswith("'"))
    if program in INTERPRETERS:
        return _code_prints(line)
    if program in READERS or (program == "git" and _GIT_READERS & {*arguments}):
        return any(map(names_credentials, _files(program, arguments)))
    return False


@lru_cache(maxsize=4096)
def _name(word: str) -> str:
    """Wherever the program lies, and in any letter case, as on Windows."""
    return program_name(re.split(r"[\\/]", word.strip("\"'"))[-1].lower())


def _without_quotes(word: str) -> str:
    """Backslashes outside quotes stay, since they may be those of a Windows path."""
    return unquote(word) if word.startswith(("'", '"')) else word


def _files(program: str, arguments: list[str]) -> list[str]:
    """The arguments that may name a file to read, which a search's pattern does not."""
    files = [word for word in arguments if not word.startswith("--exclude")]
    operands = [word for word in files if not word.startswith("-")]
    if program in programs.SEARCHERS and operands:
        files.remove(operands[0])
    return files


def _reads_unnamed_file(statement: Statement) -> bool:
    words = statement.words
    if statement.opener:
        return any(redirect.operator == "<" for redirect in statement.redirects)
    if "xargs" in words or "-exec" in words:
        return not READERS.isdisjoint(words)
    return not READERS.isdisjoint(words[:2]) and bool(re.fullmatch(r"\$\{?\w+\}?", words[-1]))


def _code_prints(code: str) -> bool:
    if not re.search(r"print|console\.|puts|echo|write|dump|^-p", code):
        return False
    strings = re.findall(r"""["']([^"'\s]+)(?=["'])""", code)
    return bool(re.search(_CODE_READS_ENVIRONMENT, code)) or any(map(is_credential_file, strings))
