#!/bin/sh
# Every hook of the plugin starts here, since none can count on uv or on Python. run.ps1 does the
# same on Windows without Git Bash. A hook's status is always 0: 2 would block the person's prompt.
#
#   run.sh hook       answers an event, or is silent if readback is not installed yet
#   run.sh check      tells the person, once, what keeps readback from starting
#   run.sh command    runs a user-only command
#   run.sh off|on     sets the switch; with --plain, the result is text and not a hook's JSON

OLDEST_CLIENT=154 # 2.1.154
PATIENCE=20
GET_UV="Install it with \`curl -LsSf https://astral.sh/uv/install.sh | sh\`"

root=${0%[/\\]hooks[/\\]*}
uvx=$(command -v uvx)
PATH=$PATH:/usr/bin:/bin
# Settings that are meant for the person's own projects, and that stop uvx once they are stale.
export UV_PYTHON=any UV_NO_ENV_FILE=1

# As readback.places finds it.
home_folder() {
    # shellcheck disable=SC2088
    case $READBACK_HOME in
    "~" | "~/"*) printf %s "$HOME${READBACK_HOME#?}" ;;
    ?*) printf %s "$READBACK_HOME" ;;
    *)
        case $OS:$XDG_DATA_HOME in
        Windows_NT:*) printf %s "$USERPROFILE/.readback" ;;
        *:/*) printf %s "$XDG_DATA_HOME/readback" ;;
        *)
            [ "$(uname)" = Darwin ] && data="Library/Application Support" || data=.local/share
            printf %s "$HOME/$data/readback"
            ;;
        esac
        ;;
    esac
}

# Sets $python to that of the environment that launch.py has built, if there is one.
find_python() {
    for tools in "$root/.tools" ${CLAUDE_PLUGIN_DATA:+"$CLAUDE_PLUGIN_DATA"}; do
        for python in "$tools/python/default/bin/python" "$tools/python/default/Scripts/python.exe"; do
            [ -f "$tools/python/default.ready" ] && [ -x "$python" ] && return
        done
    done
    return 1
}

json() {
    printf '"%s"' "$(printf '%s\n' "$1" | tr -d '\000-\011\013-\037' |
        sed -e 's/[\\"]/\\&/g' -e '$!s/$/\\n/' | tr -d '\n')"
}

# The result of a user-only command. Blocking it is how the client shows one without the model.
show() {
    printf '{"decision": "block", "reason": %s, "hookSpecificOutput": %s}\n' "$(json "$1")" \
        '{"hookEventName": "UserPromptExpansion", "suppressOriginalPrompt": true}'
}

# Each of these sets $trouble, and succeeds, if it finds any.

client_is_old() {
    trouble="readback needs Claude Code 2.1.$OLDEST_CLIENT or newer. Run \`claude update\`."
    case $AI_AGENT in
    claude-code[_/]2[-.]1[-.]*)
        patch=${AI_AGENT#claude-code?2?1?}
        [ "${patch%%[!0-9]*}" -lt $OLDEST_CLIENT ]
        ;;
    # Clients that do not give their version give no session id either.
    *) [ -z "$CLAUDE_CODE_SESSION_ID" ] ;;
    esac
}

uv_is_missing() {
    [ "$OS" = Windows_NT ] && GET_UV="Install it with \`winget install astral-sh.uv\`"
    trouble="readback needs uv, which is not on PATH. $GET_UV, then start Claude Code from a new terminal."
    [ -z "$uvx" ]
}

uv_is_old() {
    version=$("$uvx" --version 2>/dev/null)
    version=${version#* }
    trouble="readback needs uv 0.6 or newer, and this is ${version%% *}. Run \`uv self update\`, or upgrade uv the way you installed it."
    case $version in 0.[0-5].*) ;; *) return 1 ;; esac
}

uv_is_broken() {
    said=$(uv --color never cache dir 2>&1) && return 1
    trouble="readback cannot start, because uv does not. Mend what it reports, until \`uv cache dir\` works. uv said: $said"
}

# Runs a script on any Python, which uv fetches if the machine has none.
any_python() {
    if find_python; then "$python" -I "$@"; else "$uvx" -q python -I "$@"; fi
}

# A headless run may have had no one to read the message, so each way of starting is told.
told=${CLAUDE_PLUGIN_DATA:-$root/.tools}/told-$CLAUDE_CODE_ENTRYPOINT

tell() {
    [ -e "$told-$1" ] && exit 0
    mkdir -p "${told%/*}" 2>/dev/null && touch "$told-$1" 2>/dev/null
    [ "$1" = client ] || trouble="$trouble
After that, reconnect readback in /mcp. /readback:doctor checks the set-up."
    printf '{"systemMessage": %s}\n' "$(json "$trouble")"
    exit 0
}

# The server waits for the same build. It retries one that failed, so this need not.
install() {
    [ -e "$told-build" ] && exit 0
    if trouble=$("$uvx" -q --offline python -I "$root/server/launch.py" --prepare-within $PATIENCE 2>&1); then
        return
    fi
    case $trouble in
    "")
        trouble="readback is fetching its dependencies, which it does once. Give it a minute or two."
        tell slow
        ;;
    *"No interpreter found"* | *"download is available"*)
        nohup "$uvx" -q python -I "$root/server/launch.py" --version </dev/null >/dev/null 2>&1 &
        trouble="readback needs a Python, and uv is fetching one. Give it a minute or two, or run \`uv python install 3.13\`."
        tell python
        ;;
    readback*) tell build ;;
    *)
        trouble="readback cannot start, because \`uvx python\` fails. Mend what uv reports: $trouble"
        tell build
        ;;
    esac
}

check() {
    [ -e "$(home_folder)/off" ] && return
    client_is_old && [ ! -e "$told-client" ] && tell client
    uv_is_missing && tell no-uv
    uv_is_old && tell old-uv
    uv_is_broken && tell broken-uv
    find_python || install
    # All is well, so the next trouble is news.
    for kind in no-uv old-uv broken-uv python slow build; do
        [ ! -e "$told-$kind" ] || rm -f "$told-$kind"
    done
}

run_command() {
    if ! find_python && { uv_is_missing || uv_is_old || uv_is_broken; }; then
        show "$trouble"
    elif ! { said=$(any_python "$root/scripts/slash_command.py" 2>&1 >&3); } 3>&1; then
        show "readback could not start a Python. If uv cannot fetch one, run \`uv python install 3.13\`. uv said: $said"
    fi
}

set_switch() {
    home=$(home_folder)
    umask 077
    if [ "$1" = off ]; then
        result="readback is off: every call is refused, hooks are silent and nothing is indexed."
        said=$({ mkdir -p "$home" && touch "$home/off"; } 2>&1)
    else
        result="readback is on."
        said=$(rm -f "$home/off" 2>&1)
    fi || result="/readback:$1 did not succeed. Make $home writable, and try again. $said"
    if [ "$2" = --plain ]; then printf '%s\n' "$result"; else show "$result"; fi
}

case $1 in
hook) find_python && "$python" -I -X utf8 "$root/server/launch.py" hook 2>/dev/null ;;
check) check ;;
command) run_command ;;
off | on) set_switch "$@" ;;
esac
exit 0
