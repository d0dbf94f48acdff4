"""The shared folder or bucket: a prefix for each writer, and whole files in it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import fsspec  # type: ignore[import-untyped]

from readback.archive.bundle import BundleError
from readback.config import Sync
from readback.errors import ReadbackError
from readback.sync.address import S3, endpoint_of, target_of

ROOT = "readback-v1"
_PREFIX = re.compile(r"[0-9a-f]{32}")
MAX_FILE_BYTES = 1 << 30
"""Of a file at the target, and of the JSON inside it."""


class DeniedError(ReadbackError):
    """The target is there, but refuses this user."""


class Target:
    def __init__(self, sync: Sync) -> None:
        self.name = target_of(sync.target)
        self.is_folder = not self.name.startswith(S3)
        self._root = f"{self.name}/{ROOT}"
        if not self.is_folder:
            self._files = _bucket_client(endpoint_of(sync.endpoint))
        elif os.path.isabs(self.name):
            self._files = fsspec.filesystem("file")
        else:
            raise ReadbackError("sync.target must be a full path. Run `readback sync init TARGET`.")

    def create(self) -> None:
        """Only `init` makes the root, so that a push never fills an empty mount point."""
        if self.is_folder:
            with self._explained():
                self._files.makedirs(self._root, exist_ok=True)

    def prefixes(self) -> list[str]:
        """Also shows that the target is there at all."""
        with self._explained():
            if self.is_folder and not self._files.isdir(self._root):
                raise ReadbackError(
                    f"{self._root} is not there, so nothing was changed. Mount the target or let "
                    "it sync; if it is gone for good, run `readback sync init` again."
                )
        return sorted(filter(_PREFIX.fullmatch, self._list(self._root, "directory")))

    def files(self, prefix: str) -> dict[str, int]:
        """Each file's size, by name."""
        return self._list(f"{self._root}/{prefix}", "file")

    def read(self, prefix: str, name: str, size: int) -> bytes:
        """No more than `size`, whatever the file has become since it was listed."""
        if size > MAX_FILE_BYTES:
            raise BundleError(f"it is larger than {MAX_FILE_BYTES >> 20:,} MB")
        path = self.path(prefix, name)
        with self._explained():
            try:
                return bytes(self._files.cat_file(path, start=0, end=size)) if size else b""
            except (FileNotFoundError, PermissionError) as error:
                raise BundleError(f"it cannot be read ({type(error).__name__})") from None

    def write(self, prefix: str, name: str, data: bytes) -> None:
        with self._explained():
            if self.is_folder:
                _write_whole(Path(self.path(prefix, name)), data)
            else:
                self._files.pipe_file(self.path(prefix, name), data)

    def remove(self, prefix: str, name: str) -> None:
        with self._explained(), suppress(FileNotFoundError):
            self._files.rm_file(self.path(prefix, name))

    def path(self, prefix: str, name: str) -> str:
        return f"{self._root}/{prefix}/{name}"

    def _list(self, folder: str, kind: str) -> dict[str, int]:
        with self._explained(), suppress(FileNotFoundError):
            if not self.is_folder:
                return self._list_objects(folder, kind)
            entries = self._files.ls(folder, detail=True)
            return {e["name"].rpartition("/")[2]: e["size"] for e in entries if e["type"] == kind}
        return {}

    def _list_objects(self, folder: str, kind: str) -> dict[str, int]:
        """Asks about nothing above the folder, as `ls` does: credentials may end at a prefix."""
        bucket, _, key = folder.removeprefix(S3).partition("/")
        request = {"Bucket": bucket, "Prefix": f"{key}/", "Delimiter": "/"}
        found: dict[str, int] = {}
        while True:
            try:
                page = self._files.call_s3("list_objects_v2", **request)
            except FileNotFoundError:
                raise ReadbackError(
                    f"The bucket of {self.name} does not exist. Create it, or check sync.endpoint."
                ) from None
            if kind == "file":
                found |= {one["Key"]: one["Size"] for one in page.get("Contents", ())}
            else:
                found |= {one["Prefix"]: 0 for one in page.get("CommonPrefixes", ())}
            if not page.get("IsTruncated"):
                return {name[len(key) :].strip("/"): size for name, size in found.items()}
            request["ContinuationToken"] = page["NextContinuationToken"]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except ReadbackError:
            raise
        except Exception as error:  # The S3 client's errors share no base class.
            check = "its permissions and free space"
            if not self.is_folder:
                check = "the connection, sync.endpoint and the AWS credentials"
            failure = DeniedError if isinstance(error, PermissionError) else ReadbackError
            raise failure(
                f"Cannot use {self.name}: {error}. Check {check}, then run this again."
            ) from None


def _bucket_client(endpoint: str) -> fsspec.AbstractFileSystem:
    from s3fs import S3FileSystem  # type: ignore[import-untyped]

    # Left to itself, the client asks the cloud's metadata address when it finds no credentials.
    os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
    # Google's and other stores reject a checksum that trails the body. age has one of its own.
    os.environ.setdefault("AWS_REQUEST_CHECKSUM_CALCULATION", "when_required")
    os.environ.setdefault("AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required")
    return S3FileSystem(
        endpoint_url=endpoint or None, use_listings_cache=False, skip_instance_cache=True
    )


def _write_whole(path: Path, data: bytes) -> None:
    """With the usual permissions, unlike readback's own files: teammates have to read it."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f".{path.name}.tmp")
    draft.unlink(missing_ok=True)
    with draft.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
