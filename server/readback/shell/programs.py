"""The one table of programs: which kind each is, by its usual name."""

from readback.matching import word_set

SHELLS = word_set("sh bash zsh dash ksh fish")
POWERSHELLS = word_set("pwsh powershell")
INTERPRETERS = word_set("python node deno bun tsx ts-node ruby perl php lua elixir Rscript")
WITH_SUBCOMMANDS = word_set(
    """git gh glab npm pnpm yarn bun deno go cargo rustup uv pip poetry pdm hatch conda gem
    bundle rake rails mix dotnet mvn gradle sbt make just task mise docker docker-compose podman
    kubectl helm terraform tofu pulumi aws gcloud az brew apt apt-get dnf yum apk systemctl
    service composer swift flutter dart bazel ruff golangci-lint biome next vite nx turbo ng
    prisma alembic playwright cypress pre-commit zig stack cabal lein rebar3 pod fly vercel"""
)
SCRIPT_RUNNERS = SHELLS | INTERPRETERS - WITH_SUBCOMMANDS

PRINTERS = word_set("echo printf print yes write-host write-output")
# Their first operand is a pattern or a program, and the rest are files.
SEARCHERS = word_set("grep egrep fgrep zgrep rg ag ack sed awk jq yq select-string findstr")
# These print what a file holds.
READERS = SEARCHERS | word_set(
    """cat bat tac nl head tail less more strings xxd od hexdump base64 cut sort uniq tr paste
    column diff cmp comm rev fold dd tee type get-content gc envsubst plutil zcat view json.tool"""
)
# These read, print or wait, and change nothing.
LOOKERS = (PRINTERS | READERS) - {"dd", "plutil"} | word_set(
    """ls ll dir tree find fd wc file stat du df pwd which where whereis command whoami id hostname
    uname date uptime env printenv ps pgrep top lsof netstat ss free true false : test [ [[ sleep
    wait cd pushd popd basename dirname realpath readlink md5 md5sum shasum sha1sum sha256sum man
    help history clear read seq exit return set shopt local for case break continue jobs journalctl
    dmesg nproc sw_vers lscpu lsblk ldd otool nm dig nslookup cloc tokei disown tasklist xargs
    export unset source . trap"""
)
# Whatever their arguments, these write to no file. `LOOKERS` is looser: it judges intent.
NEVER_WRITE = PRINTERS | word_set(
    """grep egrep fgrep zgrep ag ack jq findstr cat bat tac nl head tail more strings od hexdump cut
    tr paste column diff cmp comm rev fold type zcat ls ll dir wc file stat du df pwd which where
    whereis whoami id hostname uname date uptime env printenv ps pgrep lsof netstat ss free
    true false : test [ [[ sleep wait basename dirname realpath readlink md5sum shasum sha256sum
    seq exit return set shopt local export unset read for case break continue jobs nproc cloc tokei
    mkdir rmdir chmod chown kill ping dig nslookup
    get-content gc get-childitem gci get-item get-location get-command get-date get-process
    get-filehash select-string sls select-object sort-object measure-object test-path resolve-path
    format-table format-list out-string out-null start-sleep"""
)
CHECKERS = word_set(
    """pytest unittest tox nox mypy pyright basedpyright ty flake8 pylint bandit py_compile
    compileall jest vitest mocha ava karma tsc vue-tsc svelte-check eslint oxlint stylelint
    webpack rollup esbuild rspec rubocop phpunit pest phpstan psalm javac kotlinc rustc gcc g++
    cc c++ clang clang++ clang-tidy cmake ninja meson ctest msbuild xcodebuild swiftlint bats
    shellcheck hadolint tflint yamllint markdownlint actionlint staticcheck golangci-lint
    gotestsum pre-commit sphinx-build"""
)
FORMATTERS = word_set("black isort prettier gofmt goimports gofumpt rustfmt clang-format shfmt")
# These run whatever the project has put under a name.
TASK_RUNNERS = word_set("make mise just task rake tox nox")
PROBES = word_set("curl http ping nc pg_isready open")
DATABASE_CLIENTS = word_set("psql mysql sqlite3 redis-cli mongosh")
PATCHERS = word_set("apply_patch applypatch")
STORE_INPUT = PATCHERS | word_set("patch sponge ed ex crontab")

# These run a command line that they are given as an argument, often somewhere else.
HOSTS = SHELLS | word_set(
    """ssh su eval cmd docker docker-compose podman kubectl oc wsl tmux adb vagrant find watch
    chroot nsenter"""
)
# These run the command that follows their own options, of which those listed take a value.
WRAPPERS = {
    "sudo": "-u -g",
    "doas": "-u",
    "env": "-u -C",
    "time": "-f -o",
    "timeout": "-s -k",
    "gtimeout": "-s -k",
    "nice": "-n",
    "nohup": "",
    "exec": "",
    "command": "",
    "stdbuf": "",
    "unbuffer": "",
    "caffeinate": "",
    "xvfb-run": "-s",
    "cross-env": "",
    "xargs": "-I -n -P -L -d",
    "npx": "-p --package",
    "bunx": "",
    "pnpx": "",
    "uvx": "--from --with --python -p -c --constraints --index --with-requirements",
    "uv run": "--with --python -p --project --directory --extra --group --package --env-file",
    "uv tool run": "--from --with --python -p",
    "pipx run": "--spec --python",
    "poetry run": "",
    "pipenv run": "",
    "pdm run": "",
    "conda run": "-n -p --name",
    "bundle exec": "",
    "npm exec": "",
    "pnpm exec": "",
    "pnpm dlx": "",
    "yarn exec": "",
    "yarn dlx": "",
}
# These run the command that follows `--`.
ENVIRONMENT_LOADERS = word_set("mise op doppler dotenv")
