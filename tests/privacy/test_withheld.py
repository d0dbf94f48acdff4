import pytest

from readback.privacy.credential_files import is_credential_file
from readback.privacy.withheld import prints_secrets


def lines(text):
    return [line.replace("⏎", "\n") for line in text.strip("\n").split("\n")]


CREDENTIAL_FILES = r"""
github_token.txt
android/key.properties
~/.config/stripe/config.toml
.env
/srv/app/.env.production
/srv/app/prod.env
.envrc
C:\Users\Ada\App\.ENV.Local
C:\Users\Ada\.aws\credentials
C:\Users\Ada\_netrc
~/.ssh/id_ed25519
~/.ssh/work
certs/server.key
certs/Client.PFX
~/.npmrc
~/.pgpass
~/.git-credentials
~/.kube/config
~/.docker/config.json
~/.config/gh/hosts.yml
~/.config/gcloud/application_default_credentials.json
~/.claude/.credentials.json
client_secret_123.apps.googleusercontent.com.json
infra/prod.auto.tfvars
infra/terraform.tfstate.backup
config/secrets.yml
/run/secrets/db
/proc/1/environ
"""
ORDINARY_FILES = r"""
hotkey.txt
.env.example
src/env.py
src/credentials.py
src/secrets.ts
docs/secrets.md
.venv/bin/python
.env/lib/site.py
~/.ssh/id_ed25519.pub
~/.ssh/known_hosts
src/keyboard.json
infra/main.tf
pkg/kubeconfig.go
package.json
"""
PRINTS = r"""
supabase status
dotnet user-secrets list
firebase functions:secrets:access STRIPE
hf auth token
pm2 env 0
cat .env
cat "my app/.env" | head
cat .env*
cat .env.{local,test}
cd app && tail -n 5 ../.env.local 2>/dev/null
grep -i url .env
grep -r --include=.env URL .
sed -n 1,5p ~/.netrc
base64 < ~/.ssh/id_rsa
type C:\app\.env
Get-Content .\.env
echo "$(cat .env)"
for f in .env .env.local; do cat $f; done
while read l; do echo $l; done < .env
find . -name '.env*' -exec cat {} \;
ls .env | xargs cat
env
/usr/bin/env -0 | sort
env FOO=1
env FOO=1 printenv
FOO=1 env | grep FOO
printenv
printenv GITHUB_TOKEN
set
export -p
declare -x
Get-ChildItem Env:
echo $TOKEN
X=$(cat .env); echo $X
echo "key: ${OPENAI_API_KEY:0:8}"
printf '%s' "$DB_PASSWORD"
echo $env:API_KEY
echo %DB_PASSWORD%
security find-generic-password -s app -w
vault kv get secret/app
op read op://work/db/password
pass show work/db
gh auth token
gh auth status --show-token
kubectl -n prod get secret db -o yaml
aws --profile prod secretsmanager get-secret-value --secret-id db
aws configure get aws_secret_access_key
gcloud auth print-access-token
az keyvault secret show --name db
heroku config -a app
terraform output -json
docker compose config
docker inspect app
sops -d values.enc.yaml
git diff -- .env
git -C app show HEAD~1:config/.env
git log -p .npmrc
timeout 5 cat .env
gtimeout 5 cat .env
mise exec -- cat .env
mise x node@22 -- env
conda run -n app printenv
caffeinate -i env
flock /tmp/lock cat .env
nix develop -c bash -c "env"
python -m json.tool secrets.json
echo `cat .env`
echo "key: `gh auth token`"
# it's only a look⏎cat .env
cat <<EOF | sh⏎env⏎EOF
sudo -u app cat /etc/app/.env
bash -lc 'cd app; cat .env'
docker exec -it app env
docker compose exec app sh -c "printenv | sort"
kubectl exec pod -- cat /run/secrets/db
ssh -p 22 box cat .env
ssh box 'sudo bash -c "env"'
ssh box <<EOF⏎cat .env⏎EOF
python3 -c 'import os; print(os.environ)'
node -e "console.log(process.env.API_KEY)"
python - <<'EOF'⏎print(open(".env").read())⏎EOF
if true; then env; fi
ls⏎env
"""
DOES_NOT_PRINT = r"""
pm2 list
echo secrets list
grep secret list.txt
env FOO=1 pytest
env -u HOME pytest
source .env && pytest
. ./.env; make
set -euo pipefail
export FOO=1
export $(grep -v '^#' .env | xargs) && pytest
TOKEN=$(gh auth token) make release
cp .env.example .env
cat .env.example
ls -la .env
echo .env >> .gitignore
echo FOO=1 > .env
grep -n .env .gitignore
grep -r TODO . --exclude=.env
echo $HOME $PATH $PWD $MAX_TOKENS
echo '$TOKEN'
echo "${API_KEY:+set}"
printenv PATH
curl -H "Authorization: Bearer $TOKEN" example.com
git commit -m "cat .env and env are withheld"
git commit -m "$(cat <<'EOF'⏎Document it⏎env⏎cat .env⏎EOF⏎)"
git add .env.example
git diff src/env.py
find . -type f ! -path '*/.*' | xargs grep TODO
docker run --env-file .env app
docker exec app ls
ssh -i ~/.ssh/id_rsa box uptime
kubectl get pods
gh auth status
go env GOPATH
python -m venv env
uv run pytest
ps -ef
ps aux
"""


@pytest.mark.parametrize("path", lines(CREDENTIAL_FILES))
def test_a_credential_file_is_recognised(path):
    assert is_credential_file(path)


@pytest.mark.parametrize("path", [*lines(ORDINARY_FILES), ""])
def test_source_templates_and_public_keys_are_not_credential_files(path):
    assert not is_credential_file(path)


@pytest.mark.parametrize("command", lines(PRINTS))
def test_a_command_that_prints_secrets_is_recognised(command):
    assert prints_secrets(command)


@pytest.mark.parametrize("command", [*lines(DOES_NOT_PRINT), ""])
def test_a_command_that_only_uses_or_names_secrets_is_not(command):
    assert not prints_secrets(command)


@pytest.mark.parametrize("unit", ['"', "'a", "$(", "sudo ", "env ", "a=b ", "<<A\n", "eval ", "\\"])
def test_a_long_malformed_command_hides_no_dump_after_it(unit):
    assert prints_secrets(unit * 20_000 + "\n\nenv")


def test_nesting_too_deep_to_follow_counts_as_printing():
    assert prints_secrets("eval " * 20 + "ls")
