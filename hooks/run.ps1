# run.sh, for Windows without Git Bash, where the client gives a hook to PowerShell.
param([string]$Action)

$root = Split-Path $PSScriptRoot
$launcher = "$root/server/launch.py"
$data = if ($env:CLAUDE_PLUGIN_DATA) { $env:CLAUDE_PLUGIN_DATA } else { "$root/.tools" }
$told = "$data/told-$env:CLAUDE_CODE_ENTRYPOINT"
$folder = if ($env:READBACK_HOME) { $env:READBACK_HOME } else { '~/.readback' }
if ($folder -match '^~([/\\]|$)') { $folder = $env:USERPROFILE + $folder.Substring(1) }
$python = "$root/.tools/python/default", "$data/python/default" |
    Where-Object { [IO.File]::Exists("$_.ready") } |
    ForEach-Object { "$_/Scripts/python.exe", "$_/bin/python" } |
    Where-Object { [IO.File]::Exists($_) } | Select-Object -First 1
$env:UV_PYTHON, $env:UV_NO_ENV_FILE = 'any', '1'

function Write-Empty($path) {
    $null = [IO.Directory]::CreateDirectory((Split-Path $path))
    [IO.File]::WriteAllText($path, '')
}

function Show-Result($text) {
    $specific = @{ hookEventName = 'UserPromptExpansion'; suppressOriginalPrompt = $true }
    ConvertTo-Json -Compress @{ decision = 'block'; reason = $text; hookSpecificOutput = $specific }
}

# What a program printed, errors included.
function Get-Said($program) {
    (& $program @args 2>&1 | ForEach-Object { "$_" }) -join "`n"
}

# Its kind and its message, or nothing.
function Get-UvTrouble {
    if (-not (Get-Command uvx -CommandType Application -ErrorAction Ignore)) {
        return 'no-uv', 'readback needs uv, which is not on PATH. Install it with `winget install astral-sh.uv`, then start Claude Code from a new terminal.'
    }
    if ((Get-Said uvx --version) -match ' (0\.[0-5]\.\d+)') {
        return 'old-uv', ('readback needs uv 0.6 or newer, and this is ' + $Matches[1] + '. Run `uv self update`, or upgrade uv the way you installed it.')
    }
    $said = Get-Said uv --color never cache dir
    if ($LASTEXITCODE) {
        return 'broken-uv', ('readback cannot start, because uv does not. Mend what it reports, until `uv cache dir` works. uv said: ' + $said)
    }
}

function Get-Trouble {
    $isOld = if ($env:AI_AGENT -match '^claude-code.2.1.(\d+)') { [int]$Matches[1] -lt 154 } else { -not $env:CLAUDE_CODE_SESSION_ID }
    if ($isOld -and -not [IO.File]::Exists("$told-client")) {
        return 'client', 'readback needs Claude Code 2.1.154 or newer. Run `claude update`.'
    }
    $trouble = Get-UvTrouble
    if ($trouble -or $python) { return $trouble }
    if ([IO.File]::Exists("$told-build")) { return 'build', '' }
    $said = Get-Said uvx -q --offline python -I $launcher --prepare-within 20
    if (-not $LASTEXITCODE) { return }
    if (-not $said) {
        return 'slow', 'readback is fetching its dependencies, which it does once. Give it a minute or two.'
    }
    if ($said.StartsWith('readback')) { return 'build', $said }
    return 'python', ('readback could not start a Python. If uv cannot fetch one, run `uv python install 3.13`. uv said: ' + $said)
}

switch ($Action) {
    hook { if ($python) { & $python -I -X utf8 $launcher hook } }
    check {
        if ([IO.File]::Exists("$folder/off")) { break }
        $kind, $trouble = Get-Trouble
        if (-not $kind) {
            'no-uv', 'old-uv', 'broken-uv', 'python', 'slow', 'build' | ForEach-Object { [IO.File]::Delete("$told-$_") }
        } elseif (-not [IO.File]::Exists("$told-$kind")) {
            Write-Empty "$told-$kind"
            if ($kind -ne 'client') { $trouble += "`nAfter that, reconnect readback in /mcp. /readback:doctor checks the set-up." }
            ConvertTo-Json -Compress @{ systemMessage = $trouble }
        }
    }
    command {
        $script = "$root/scripts/slash_command.py"
        if ($python) { & $python -I $script; break }
        $kind, $trouble = Get-UvTrouble
        if ($kind) { Show-Result $trouble } else { uvx -q python -I $script }
    }
    default {
        try {
            if ($Action -eq 'off') {
                Write-Empty "$folder/off"
                Show-Result 'readback is off: every call is refused, hooks are silent and nothing is indexed.'
            } else {
                if ([IO.File]::Exists("$folder/off")) { [IO.File]::Delete("$folder/off") }
                Show-Result 'readback is on.'
            }
        } catch {
            Show-Result "/readback:$Action did not succeed. Make $folder writable, and try again. $_"
        }
    }
}
