"""The undecoded records of bodies, for ruling most of them out of a search quickly.

None of it is redacted, so it may only decide which bodies need not be read in full.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from readback.transcripts.lines import MAX_LINE
from readback.transcripts.store import Store

# A command's record has its output twice, and this is the later and fuller copy.
_OUTPUT = b'"toolUseResult":{"stdout":"'
_SPILLED = (b'"persistedOutputPath"', b"<persisted-output>")


def skim(store: Store, path: str, offsets: Iterable[int]) -> Iterator[bytes | None]:
    """The JSON at each offset. None stands for output that is in another file."""
    with suppress(OSError), store.open(path) as file:
        for offset in offsets:
            file.seek(offset)
            line = file.readline(MAX_LINE)
            fuller = line[max(line.find(_OUTPUT), 0) :]
            yield None if _SPILLED[0] in fuller[-2_000:] or _SPILLED[1] in line[:1_000] else fuller


def as_lines(skimmed: bytes) -> bytes:
    """With its line breaks and tabs unescaped."""
    return skimmed.replace(b"\\\\", b"//").replace(b"\\n", b"\n").replace(b"\\t", b"\t")
