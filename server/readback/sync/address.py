"""A target, an endpoint and a machine's name as people type them, checked and made uniform."""

import os
import platform
import re
from urllib.parse import unquote

from readback.errors import UsageError
from readback.sync.manifest import MACHINE

S3 = "s3://"
_NO_CREDENTIALS = (
    "A sync address takes no credentials and no query. Put credentials in AWS_ACCESS_KEY_ID and "
    "AWS_SECRET_ACCESS_KEY, or in an AWS profile."
)


def target_of(typed: str) -> str:
    """An s3:// URL, or a folder's path, which stays relative if it was typed so."""
    text = typed.strip().strip("\"'")
    if text.lower().startswith(S3):
        path = _bare(text)[len(S3) :].strip("/")
        if not re.fullmatch(r"[\w.-]+(?:/[^*\[\]]+)?", path):
            raise UsageError("An S3 target is s3://bucket or s3://bucket/prefix.")
        return S3 + path
    if text.lower().startswith("file:///"):
        text = re.sub(r"^/(?=[A-Za-z]:)", "", unquote(text[len("file://") :]))
    if not text or re.match(r"[^/\\]{2,}:", text):
        raise UsageError(
            "A target is a folder or s3://bucket/prefix. Mount other storage as a folder; for "
            "S3-compatible storage, give its URL as --endpoint."
        )
    return os.path.expanduser(text)


def endpoint_of(typed: str) -> str:
    text = _bare(typed.strip().strip("\"'")).rstrip("/")
    url = text if "://" in text or not text else f"https://{text}"
    if url and not re.fullmatch(r"https?://\S+", url, re.IGNORECASE):
        raise UsageError("An endpoint is a URL that starts with https:// or http://.")
    return url


def _bare(url: str) -> str:
    if re.search(r"[@?#]", url):
        raise UsageError(_NO_CREDENTIALS)
    return url


# The first three mean this machine in a `machine:` filter; Windows allows no folder of the rest.
_RESERVED = re.compile(r"local|this|here|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)


def machine_name_of(typed: str) -> str:
    """As typed, with dashes for spaces and punctuation; if nothing was, from the host's name."""
    text = typed.strip() or platform.node().partition(".")[0]
    name = re.sub(r"[^\w.]+", "-", re.sub("['’]", "", text))[:40].strip("._-")
    if not MACHINE.fullmatch(name) or _RESERVED.fullmatch(name):
        raise UsageError(
            f"'{text[:60]}' cannot be a machine's name. Choose another, such as laptop, with "
            "`readback sync init TARGET --machine NAME`."
        )
    return name
