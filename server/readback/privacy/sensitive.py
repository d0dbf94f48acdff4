"""Recognises credential files, and commands that print secrets, whose bodies are never served.

Redaction finds a secret by its look. These two tests go by where text came from, and so also
cover values that look like nothing. When in doubt they say yes.
"""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

_CREDENTIAL_PATH = re.compile(
    r"""(?:^|/)(?:
        \.env(?:rc)?(?:[._-][^/]*)? | [^/]+\.env(?:\.(?:local|bak|prod|production))? | \.dev\.vars
      | \.flaskenv | [._]netrc | \.authinfo | \.npmrc | \.yarnrc\.yml | \.pypirc | \.pgpass
      | pgpass\.conf | \.pg_service\.conf | \.?my(?:login)?\.cnf | \.?htpasswd | \.git-credentials
      | \.s3cfg | \.boto | \.dockercfg | \.vault[_-](?:token|pass[^/]*) | \.terraformrc
      | \.databrickscfg | \.sentryclirc | \.msmtprc | \.claude\.json | rclone\.conf | wp-config\.php
      | id_(?:rsa|dsa|ecdsa|ed25519)(?![^/]*\.pub$)[^/]* | ssh_host_\w+_key
      | [^/]*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|keychain(?:-db)?|ovpn|secrets?)
      | [^/]*\.(?:tfvars(?:\.json)?|tfstate(?:\.[^/]*)?|publishsettings)
      | kubeconfig(?:[._-](?!go$|py$|ts$|js$|rs$|md$)[^/]*)? | [^/]*\.kubeconfig
      | (?:[^/]*[._-])?(?:credentials?|secrets?)(?:[._-][^/]*)?
        \.(?:json|ya?ml|toml|ini|cfg|conf|txt|csv|xml|properties|db)
      | (?:[^/]*[._-])?(?:service[_-]?account|adminsdk)[^/]*\.json | [^/]*(?:[_-]key|keyfile)\.json
      | [^/]*accesskeys\.csv | \.?credentials | \.secrets | (?:auth|token)\.json | passwords?\.txt
      | \.ssh/(?!known_hosts|config$|authorized_keys|[^/]*\.pub$).+ | \.gnupg/.+ | \.aws/.+
      | \.azure/.+\.(?:json|bin) | \.kube/(?:config[^/]*|[^/]*\.ya?ml) | gcloud/.*(?:cred|token).*
      | \.docker/config\.json | (?:gh|github\ cli)/hosts\.yml | \.m2/settings(?:-security)?\.xml
      | \.gradle/gradle\.properties | huggingface/(?:stored_)?tokens? | sops/age/keys\.txt
      | \.(?:password-store|secrets)/.+ | run/secrets/.+ | etc/g?shadow-? | proc/[^/]+/environ
      | etc/wireguard/.+ | etc/kubernetes/[^/]+\.conf | k3s\.yaml
    )(?:~|\.(?:bak|old|orig|backup))?$""",
    re.VERBOSE,
)
_MAX_PATH = 512
# A template is committed to be read, and holds no values.
_TEMPLATE = re.compile(r"[._-](?:example|sample|template|dist)(?:\.\w+)?$")
_GLOB_TARGETS = (".env", ".env.local", ".netrc", ".npmrc", "id_rsa", "secrets.yaml")

_SECRET_NAME = (
    r"\w{0,64}?(?:secret|token(?!s|iz)|passw|passphrase|credential|private|api_?key|dsn"
    r"|(?:_key|_pass|_pwd|_pw|_pat|_auth|\bkey|\bpass|\bpw)\b"
    r"|(?:database|db|redis|mongo(?:db)?|postgres|amqp|webhook)_ur[il]|connection_?string)"
)
_SECRET_VARIABLE = re.compile(rf"(?i)(?:\$\{{?!?(?:env:)?|%(?=\w+%)){_SECRET_NAME}(?!\w*:?\+)")
_CODE_READS_ENVIRONMENT = re.compile(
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
    "doppler infisical railway netlify fly flyctl wrangler supabase": r"\b(?:secrets|variables"
    r"|export|env:(?:get|list)|auth token|tokens create|api-keys|status -o env)\b",
    "sops gpg age ansible-vault": r"(?:^| )(?:-d|--decrypt|decrypt|view|--export-secret-\w+)\b",
    "openssl": r"^(?:rand|genrsa|genpkey|rsa|pkey|ec|pkcs12|pkcs8)\b",
    "npm yarn pnpm": r"\btoken (?:create|list)\b|\bconfig (?:list|ls|get .*(?:auth|token))",
    "rails": r"\bcredentials:show\b|^secret$",
    "direnv": r"^(?:export|dump)\b",
    "systemctl launchctl tmux": r"\b(?:show-environment|getenv|showenv)\b",
    "wg": r"^(?:genkey|genpsk|showconf)\b",
    "ps": r"^[a-z]*e[a-z]*\b",
}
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

_TOKEN = re.compile(
    r"""(?P<end>\$\(|[|;()`\n]|(?<![<>])&(?!>))|(?P<redirect>\d?(?:<+|&?>+&?))"""
    r"""|(?:'[^']*+'|"(?:\\.|[^"\\])*+"|\\.|\$(?!\()|[^\s|;&()`<>$\\])++""",
    re.DOTALL,
)
_HEREDOC = re.compile(r"""(?<!<)<<-?[ \t]*(['"]?)(\w+)\1""")
# Output that goes into a variable is not printed, unless the script echoes something.
_CAPTURED = re.compile(r"(\w=|\bexport )\$\([^()]*+\)")
_ASSIGNMENT = re.compile(r"\w+=")
_MAX_DEPTH = 6
_MAX_WRAPPER_ARGUMENTS = 24


def is_credential_file(path: str) -> bool:
    """Whether a file, going by its POSIX or Windows path, exists to hold secrets."""
    path = path[-_MAX_PATH:].replace("\\", "/").lower().strip()
    return bool(_CREDENTIAL_PATH.search(path)) and not _TEMPLATE.search(path)


def prints_secrets(command: str) -> bool:
    """Whether a shell command prints a credential file or dumps secrets."""
    return _script_prints(command, 0)


def _script_prints(script: str, depth: int) -> bool:
    if depth > _MAX_DEPTH:
        return True
    script, documents = _without_heredocs(script.replace("\\\n", " "))
    if any(_document_prints(opening, body, depth) for opening, body in documents):
        return True
    if _PRINTERS.isdisjoint(re.findall(r"[a-z-]+", script)):
        script = _CAPTURED.sub(r"\1x", script)
    commands = list(_commands(script))
    # `for f in .env*; do cat $f` and `find -name .env | xargs cat` name the file elsewhere.
    if any(map(_reads_unnamed_file, commands)) and any(
        _names_credentials(word) for words in commands for word in words if words[0] != "source"
    ):
        return True
    return any(_command_prints(words, depth) for words in commands)


def _without_heredocs(script: str) -> tuple[str, list[tuple[str, str]]]:
    """Split a script from its here-documents, each with the line that opens it."""
    kept, documents = [], []
    lines = iter(script.split("\n"))
    for line in lines:
        kept.append(line)
        if opening := _HEREDOC.search(line):
            body = []
            for inner in lines:
                if inner.strip() == opening[2]:
                    break
                body.append(inner)
            else:
                # With no closing line this was a shift or quoted text, and the rest is script.
                kept += body
            documents.append((line, "\n".join(body)))
    return "\n".join(kept), documents


def _document_prints(opening: str, body: str, depth: int) -> bool:
    programs = {_program(word) for word in opening.split()}
    if programs & _INTERPRETERS:
        return _code_prints(body)
    return bool(programs & (_SHELLS | {"ssh"})) and _script_prints(body, depth + 1)


def _commands(script: str) -> Iterator[list[str]]:
    """Yield the words of each simple command, without the files that it writes to."""
    words: list[str] = []
    is_target = False
    for token in _TOKEN.finditer(script + "\n"):
        if token["end"]:
            if words:
                yield words
            words = []
        elif token[0] == "<":
            words.append("<")
        elif not (token["redirect"] or is_target):
            words.append(token[0])
            if token[0].startswith(('"', "$")) or '="' in token[0]:
                for inner in re.findall(r"\$\(([^()]*)\)", token[0]):
                    yield from _commands(inner)
        is_target = ">" in (token["redirect"] or "")


def _command_prints(words: Sequence[str], depth: int) -> bool:
    start = 0
    while start < len(words) and (words[start] in _KEYWORDS or _ASSIGNMENT.match(words[start])):
        start += 1
    if start == len(words):
        return False
    program, arguments = _program(words[start]), words[start + 1 :]
    if program == "env":
        return _env_prints(arguments, depth)
    if program in _SHELLS:
        scripts = [_unquoted(word) for word in arguments if not word.startswith(("-", "/"))]
        return _script_prints(" ".join(scripts), depth + 1)
    if _program_prints(program, arguments):
        return True
    return program in _WRAPPERS and _wrapped_prints(program, arguments, depth)


def _program_prints(program: str, arguments: Sequence[str]) -> bool:
    line = " ".join(map(_unquoted, arguments))
    if program in _DUMP_OF and re.search(_DUMP_OF[program], line[:_MAX_PATH].lower()):
        return True
    if program == "printenv":
        names = [word for word in arguments if not word.startswith("-")]
        return not names or any(_SECRET_VARIABLE.match(f"${_unquoted(name)}") for name in names)
    if program in _PRINTERS or program.startswith("$env:"):
        expanded = [word for word in (program, *arguments) if not word.startswith("'")]
        return any(map(_SECRET_VARIABLE.search, expanded))
    if program in _INTERPRETERS:
        return _code_prints(line)
    if program in _READERS or program == "<" or (program == "git" and _GIT_READERS & {*arguments}):
        return any(map(_names_credentials, _files(program, arguments)))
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
        if not (word.startswith("-") or is_option_value or _ASSIGNMENT.match(word)):
            return depth > _MAX_DEPTH or _command_prints(arguments[index:], depth + 1)
    return True


def _wrapped_prints(program: str, arguments: Sequence[str], depth: int) -> bool:
    """Try each argument as the start of the inner command, as every wrapper has its own options."""
    runs = program in _DIRECT_WRAPPERS
    for index, word in enumerate(arguments[:_MAX_WRAPPER_ARGUMENTS]):
        name = _program(word)
        if runs and " " in word and _script_prints(_unquoted(word), depth + 1):
            return True
        if runs and name in _WRAPPERS:
            return depth > _MAX_DEPTH or _command_prints(arguments[index:], depth + 1)
        if runs and not _ASSIGNMENT.match(word) and _command_prints(arguments[index:], depth + 1):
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
    return bool(_CODE_READS_ENVIRONMENT.search(code)) or any(map(is_credential_file, strings))


def _names_credentials(word: str) -> bool:
    # The path may follow `HEAD:`, `if=` or `--include=`.
    path = re.split("[:=]", word.replace('"', "").replace("'", ""))[-1]
    if is_credential_file(path) or is_credential_file(path.rstrip("*")):
        return True
    name = path.rpartition("/")[2]
    if "{" in name:
        return is_credential_file(name.partition("{")[0])
    is_narrow_glob = len(name) < 32 and "*" in name and "*" not in (name[0], path[0])
    return is_narrow_glob and any(fnmatchcase(target, name) for target in _GLOB_TARGETS)


def _program(word: str) -> str:
    name = _unquoted(word).replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    return "python" if name.startswith("python") else name


def _unquoted(word: str) -> str:
    if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"":
        return word[1:-1].replace('\\"', '"')
    return word
