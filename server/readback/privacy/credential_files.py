"""The files that exist to hold secrets, known by their paths. Their bodies are never served."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

from readback.matching import lazy

_BACKUP = r"(?:~|\.(?:bak|old|orig|backup))?"
_CREDENTIAL_NAME = lazy(
    rf"""(?: \.env(?:rc)?(?:[._-].*)? | .+\.env(?:\.(?:local|bak|prod|production))? | \.dev\.vars
      | \.flaskenv | [._]netrc | \.authinfo | \.npmrc | \.yarnrc\.yml | \.pypirc | \.pgpass
      | pgpass\.conf | \.pg_service\.conf | \.?my(?:login)?\.cnf | \.?htpasswd | \.git-credentials
      | \.s3cfg | \.boto | \.dockercfg | \.vault[_-](?:token|pass.*) | \.terraformrc
      | \.databrickscfg | \.sentryclirc | \.msmtprc | \.claude\.json | rclone\.conf | wp-config\.php
      | id_(?:rsa|dsa|ecdsa|ed25519)(?!.*\.pub$).* | ssh_host_\w+_key
      | .*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|keychain(?:-db)?|ovpn|secrets?)
      | .*\.(?:tfvars(?:\.json)?|tfstate(?:\..*)?|publishsettings)
      | kubeconfig(?:[._-](?!go$|py$|ts$|js$|rs$|md$).*)? | .*\.kubeconfig
      | (?:.*[._-])?(?:credentials?|secrets?)(?:[._-].*)?
        \.(?:json|ya?ml|toml|ini|cfg|conf|txt|csv|xml|properties|db)
      | (?:.*[._-])?(?:service[_-]?account|adminsdk).*\.json | .*(?:[_-]key|keyfile)\.json
      | .*accesskeys\.csv | \.?credentials | \.secrets | (?:auth|token)\.json
      | (?:.*[._-])?(?:pass(?:words?|wd)?|pw|(?:api)?key|token|cookies)\.txt
      | local\.settings\.json | key(?:store)?\.properties | k3s\.yaml
    ){_BACKUP}""",
    re.DOTALL,
)
_CREDENTIAL_PLACE = lazy(
    rf"""/(?: (?:\.config/(?:stripe|doctl|netlify|hcloud|ngrok)|\.netlify|\.oci|\.fly)/[^/]+
      | \.ssh/(?!known_hosts|config$|authorized_keys|[^/]*\.pub$).+ | \.gnupg/.+ | \.aws/.+
      | \.azure/.+\.(?:json|bin) | \.kube/(?:config[^/]*|[^/]*\.ya?ml) | gcloud/.*(?:cred|token).*
      | \.docker/config\.json | (?:gh|github\ cli)/hosts\.yml | \.m2/settings(?:-security)?\.xml
      | \.gradle/gradle\.properties | huggingface/(?:stored_)?tokens? | sops/age/keys\.txt
      | \.(?:password-store|secrets)/.+ | run/secrets/.+ | etc/g?shadow-? | proc/[^/]+/environ
      | etc/wireguard/.+ | etc/kubernetes/[^/]+\.conf
    ){_BACKUP}$"""
)
_MAX_PATH = 512
# A template is committed to be read, and holds no values.
_TEMPLATE = r"[._-](?:example|sample|template|dist)(?:\.\w+)?$"
_GLOB_TARGETS = (".env", ".env.local", ".netrc", ".npmrc", "id_rsa", "secrets.yaml")


@lru_cache(maxsize=1024)
def is_credential_file(path: str) -> bool:
    """Whether a file, going by its POSIX or Windows path, exists to hold secrets."""
    path = path[-_MAX_PATH:].replace("\\", "/").lower().strip()
    name = path.rpartition("/")[2]
    is_listed = _CREDENTIAL_NAME().fullmatch(name) or _CREDENTIAL_PLACE().search(f"/{path}")
    return bool(is_listed) and not re.search(_TEMPLATE, path)


@lru_cache(maxsize=1024)
def names_credentials(word: str) -> bool:
    """Whether a word of a shell command names such a file, or is a glob that would."""
    # The path may follow `HEAD:`, `if=` or `--include=`.
    path = re.split("[:=]", word.replace('"', "").replace("'", ""))[-1]
    if is_credential_file(path) or is_credential_file(path.rstrip("*")):
        return True
    name = path.rpartition("/")[2]
    if "{" in name:
        return is_credential_file(name.partition("{")[0])
    is_narrow_glob = len(name) < 32 and "*" in name and "*" not in (name[0], path[0])
    return is_narrow_glob and any(fnmatchcase(target, name) for target in _GLOB_TARGETS)
