"""Shell commands that print a credential file or dump secrets."""

import re
from collections.abc import Sequence

from readback.privacy.sensitive.files import is_credential_file, names_credentials
from readback.privacy.sensitive.shell import program_of, simple_commands, unquoted, without_heredocs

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

# What each program's arguments hold when it prints secrets.
_DUMPS = {
    "set": r"^$",
    "export": r"^(?:-p)?$",
    "declare typeset": r"^(?:-[a-z]*[px][a-z]*)?$|^-p ",
    "get-childitem gci dir ls get-item": r"^env:",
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


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_PRINTERS = _names("echo printf print write-host write-output")
_SEARCHERS = _names("grep egrep fgrep rg ag ack sed awk jq yq select-string findstr")
_INTERPRETERS = _names("python node ruby perl php deno bun")
_SHELLS = _names("sh bash zsh dash fish ksh pwsh powershell cmd eval su")
# These run another command, which starts somewhere among their arguments.
_WRAPPERS = _names(
    "sudo doas ssh docker podman docker-compose kubectl oc xargs find time timeout nohup nice exec"
    " command builtin watch wsl uv poetry pipenv npx bundle dotenv direnv op doppler aws-vault"
    " heroku railway fly flyctl vagrant chroot nsenter stdbuf"
)
_SUBCOMMANDS_THAT_RUN = _names("exec run ssh rsh -exec -execdir")
_DIRECT_WRAPPERS = _names(
    "sudo doas ssh xargs time timeout nohup nice exec command builtin watch wsl npx dotenv chroot"
    " nsenter stdbuf"
)
_READERS = _SEARCHERS | _names(
    "cat bat tac nl head tail less more strings xxd od hexdump base64 cut sort uniq tr paste column"
    " diff cmp comm rev fold dd tee type get-content gc envsubst plutil zcat view"
)
_GIT_READERS = _names("diff show log blame cat-file grep stash annotate")
_KEYWORDS = _names("if then else elif do while until ! { }")

# Output that goes into a variable is not printed, unless the script echoes something.
_CAPTURED = r"(\w=|\bexport )\$\([^()]*+\)"
_ASSIGNMENT = r"\w+="
_MAX_DEPTH = 6
_MAX_LINE = 512
_MAX_WRAPPER_ARGUMENTS = 24


def prints_secrets(command: str) -> bool:
    """Whether a shell command prints a credential file or dumps secrets."""
    return _script_prints(command, 0)


def _script_prints(script: str, depth: int) -> bool:
    if depth > _MAX_DEPTH:
        return True
    script, documents = without_heredocs(script.replace("\\\n", " "))
    if any(_document_prints(opening, body, depth) for opening, body in documents):
        return True
    if _PRINTERS.isdisjoint(re.findall(r"[a-z-]+", script)):
        script = re.sub(_CAPTURED, r"\1x", script)
    commands = list(simple_commands(script))
    # `for f in .env*; do cat $f` and `find -name .env | xargs cat` name the file elsewhere.
    if any(map(_reads_unnamed_file, commands)) and any(
        names_credentials(word) for words in commands for word in words if words[0] != "source"
    ):
        return True
    return any(_command_prints(words, depth) for words in commands)


def _document_prints(opening: str, body: str, depth: int) -> bool:
    programs = {program_of(word) for word in opening.split()}
    if programs & _INTERPRETERS:
        return _code_prints(body)
    return bool(programs & (_SHELLS | {"ssh"})) and _script_prints(body, depth + 1)


def _command_prints(words: Sequence[str], depth: int) -> bool:
    start = 0
    while start < len(words) and (words[start] in _KEYWORDS or re.match(_ASSIGNMENT, words[start])):
        start += 1
    if start == len(words):
        return False
    program, arguments = program_of(words[start]), words[start + 1 :]
    if program == "env":
        return _env_prints(arguments, depth)
    if program in _SHELLS:
        scripts = [unquoted(word) for word in arguments if not word.startswith(("-", "/"))]
        return _script_prints(" ".join(scripts), depth + 1)
    if _program_prints(program, arguments):
        return True
    return program in _WRAPPERS and _wrapped_prints(program, arguments, depth)


def _program_prints(program: str, arguments: Sequence[str]) -> bool:
    line = " ".join(map(unquoted, arguments))
    if program in _DUMP_OF and re.search(_DUMP_OF[program], line[:_MAX_LINE].lower()):
        return True
    is_other_tool = not (program in _DUMP_OF or program in _READERS or program in _PRINTERS)
    if is_other_tool and re.search(_USUAL_DUMP, line[:_MAX_LINE]):
        return True
    if program == "printenv":
        names = [word for word in arguments if not word.startswith("-")]
        return not names or any(re.match(_SECRET_VARIABLE, f"${unquoted(name)}") for name in names)
    if program in _PRINTERS or program.startswith("$env:"):
        expanded = [word for word in (program, *arguments) if not word.startswith("'")]
        return any(re.search(_SECRET_VARIABLE, word) for word in expanded)
    if program in _INTERPRETERS:
        return _code_prints(line)
    if program in _READERS or program == "<" or (program == "git" and _GIT_READERS & {*arguments}):
        return any(map(names_credentials, _files(program, arguments)))
    return False


def _files(program: str, arguments: Sequence[str]) -> list[str]:
    """The arguments that may name a file to read, which a search's pattern does not."""
    files = [word for word in arguments if not word.startswith("--exclude")]
    operands = [word for word in files if not word.startswith("-")]
    if program in _SEARCHERS and operands and operands[0] != "<":
        files.remove(operands[0])
    return files


def _env_prints(arguments: Sequence[str], depth: int) -> bool:
    for index, word in enumerate(arguments):
        is_option_value = index > 0 and arguments[index - 1] in ("-u", "--unset", "-C")
        if not (word.startswith("-") or is_option_value or re.match(_ASSIGNMENT, word)):
            return depth > _MAX_DEPTH or _command_prints(arguments[index:], depth + 1)
    return True


def _wrapped_prints(program: str, arguments: Sequence[str], depth: int) -> bool:
    """Try each argument as the start of the inner command, as every wrapper has its own options."""
    runs = program in _DIRECT_WRAPPERS
    for index, word in enumerate(arguments[:_MAX_WRAPPER_ARGUMENTS]):
        name = program_of(word)
        if runs and " " in word and _script_prints(unquoted(word), depth + 1):
            return True
        if runs and name in _WRAPPERS:
            return depth > _MAX_DEPTH or _command_prints(arguments[index:], depth + 1)
        if (
            runs
            and not re.match(_ASSIGNMENT, word)
            and _command_prints(arguments[index:], depth + 1)
        ):
            return True
        runs = runs or word in _SUBCOMMANDS_THAT_RUN
    return False


def _reads_unnamed_file(words: Sequence[str]) -> bool:
    if "<" in words and words[0] == "done":
        return True
    if "xargs" in words or "-exec" in words:
        return not _READERS.isdisjoint(words)
    return not _READERS.isdisjoint(words[:2]) and bool(re.fullmatch(r'"?\$\{?\w+\}?"?', words[-1]))


def _code_prints(code: str) -> bool:
    if not re.search(r"print|console\.|puts|echo|write|dump|^-p", code):
        return False
    strings = re.findall(r"""["']([^"'\s]+)(?=["'])""", code)
    return bool(re.search(_CODE_READS_ENVIRONMENT, code)) or any(map(is_credential_file, strings))
