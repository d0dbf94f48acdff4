import re

import pytest

from readback.privacy.withheld import _POWERSHELL_DUMPS, _POWERSHELL_READS, prints_secrets

PRINTS = r"""
[IO.File]::ReadAllText(".env")
[System.IO.File]::ReadAllLines('C:\my app\.env.local')
[io.file]::readalltext("$PWD\.env")
$p = Join-Path $HOME '.npmrc'; [IO.File]::ReadAllText($p)
[Convert]::ToBase64String([IO.File]::ReadAllBytes("certs\client.pfx"))
(New-Object IO.StreamReader ".env").ReadToEnd()
powershell -NoProfile -Command "[IO.File]::ReadAllText('.env')"
(Get-Content .env -Raw).Trim()
Get-Content -LiteralPath .\.env
Get-Item .env | Get-Content
Import-Csv .\credentials.csv
Format-Hex .env
sls KEY .env
[Environment]::GetEnvironmentVariables()
[System.Environment]::GetEnvironmentVariables('User') | Format-Table
[Environment]::GetEnvironmentVariable("OPENAI_API_KEY", "User")
[Environment]::ExpandEnvironmentVariables('%GITHUB_TOKEN%')
Get-ChildItem Env:
Get-ChildItem -Path Env:\ | Sort-Object Name
gi env:*
Get-Content Env:\DB_PASSWORD
$env:GITHUB_TOKEN
"$env:GITHUB_TOKEN"
${env:GITHUB_TOKEN}
cd app; $env:STRIPE_SECRET_KEY.Substring(0, 30)
reg query HKCU\Environment
Get-ItemProperty HKCU:\Environment
netsh wlan show profile name=home key=clear
Get-Secret -Name deploy -AsPlainText
(Get-AzKeyVaultSecret -VaultName shop -Name db).SecretValueText
$login.GetNetworkCredential().Password
$entry.RetrievePassword()
$secure | ConvertFrom-SecureString -AsPlainText
[Runtime.InteropServices.Marshal]::PtrToStringAuto($pointer)
(Get-Item .env).OpenText().ReadToEnd()
(gc .env).Trim()
switch -Regex -File .env { default { $_ } }
"""
HARMLESS = r"""
[IO.File]::ReadAllText("package.json")
[IO.File]::ReadAllText(".env.example")
[IO.File]::Exists(".env")
Test-Path .env
(Get-Content README.md).Length
Import-Csv .\orders.csv
[Environment]::GetEnvironmentVariable("Path", "User")
[Environment]::OSVersion
$env:PATH
$env:NODE_ENV = 'test'; npm test
Get-ChildItem -Path src
Get-SecretInfo
"""


@pytest.mark.parametrize("command", PRINTS.strip().splitlines())
def test_it_prints_secrets(command):
    assert prints_secrets(command)


@pytest.mark.parametrize(
    ("key", "pattern"), [*_POWERSHELL_DUMPS.items(), *_POWERSHELL_READS.items()]
)
def test_the_key_of_a_pattern_is_in_all_that_it_matches(key, pattern):
    matches = re.findall(pattern, PRINTS, re.IGNORECASE)
    assert matches
    assert all(key in match.lower() for match in matches)


@pytest.mark.parametrize("command", HARMLESS.strip().splitlines())
def test_it_is_harmless(command):
    assert not prints_secrets(command)


def test_the_output_is_withheld_even_from_the_owner(machine):
    session = machine.session(r"C:\work\shop").turn("Why does it not connect?")
    call = session.call("PowerShell", command='[IO.File]::ReadAllText(".env")')
    session.result(call, "REGION=marmalade")
    shown = machine.run("show", call)
    assert "ReadAllText" in shown.out + shown.err
    assert "marmalade" not in shown.out + shown.err
