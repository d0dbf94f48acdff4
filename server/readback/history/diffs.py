"""Applies recorded edits to text, and writes unified diffs."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from readback.transcripts.bodies import Edit
from readback.transcripts.tools import Hunk

_NO_NEWLINE = "\\ No newline at end of file"
_MAX_COMPARED = 4_000_000
"""Pairs of lines. Past this, the changed stretch is shown as replaced whole."""


def apply(edit: Edit, before: str) -> str | None:
    """The text after an edit, or None if the edit does not fit."""
    if edit.after is not None:
        return edit.after
    if not edit.replacements:
        return _apply_hunks(edit.hunks, before) if edit.hunks else None
    text = before
    for change in edit.replacements:
        old, new = change.old_string, change.new_string
        everywhere = change.replace_all in (True, "true")
        if old not in text or (not old and text.strip()):
            return None
        # Deleting text also takes the newline after it, as the client does.
        if old and not new and not old.endswith("\n") and f"{old}\n" in text:
            old += "\n"
        text = text.replace(old, new, -1 if everywhere else 1) if old else new
    return text


def agrees(hunks: Sequence[Hunk], before: str, after: str) -> bool:
    """Whether the client's own patch shows the same lines at the same places."""
    for text, sign in ((before, "-"), (after, "+")):
        lines = text.split("\n")
        for hunk in hunks:
            start = max((hunk.old_start if sign == "-" else hunk.new_start) - 1, 0)
            recorded = [line[1:] for line in hunk.lines if line[:1] in (" ", sign)]
            # The client's patches show tabs as spaces.
            if [*map(str.split, recorded)] != [
                *map(str.split, lines[start : start + len(recorded)])
            ]:
                return False
    return True


def diff_of(edit: Edit, path: str, change: str, redact: Callable[[str], str]) -> tuple[str, str]:
    """A redacted unified diff, and a note if it is less than a patch that applies."""
    old = "/dev/null" if change == "create" else path
    header = f"--- {old}\n+++ {'/dev/null' if change == 'delete' else path}\n"
    after = apply(edit, edit.before) if edit.before is not None else None
    if edit.before is not None and after is not None and agrees(edit.hunks, edit.before, after):
        return header + "".join(_hunks(edit.before, after, redact)), ""
    if edit.hunks:
        text = "".join(
            f"@@ -{h.old_start},{h.old_lines} +{h.new_start},{h.new_lines} @@\n"
            + "".join(f"{line}\n" for line in h.lines)
            for h in edit.hunks
        )
        return header + redact(text), "This is the client's own patch, which shows tabs as spaces."
    pairs = [(change.old_string, change.new_string) for change in edit.replacements]
    pairs = [("", edit.after)] if edit.after is not None else pairs
    text = "".join(
        line for a, b in pairs for line in _hunks(a and f"{a}\n", b and f"{b}\n", redact)
    )
    if not text:
        return "", "The transcript records no content for this change."
    return header + text, "The rest of the file was not recorded, so line numbers are not real."


def without_secrets(edit: Edit, redact: Callable[[str], str]) -> Edit:
    return Edit(
        edit.before and redact(edit.before),
        edit.after and redact(edit.after),
        tuple(
            replace(one, old_string=redact(one.old_string), new_string=redact(one.new_string))
            for one in edit.replacements
        ),
        tuple(replace(h, lines=redact("\n".join(h.lines)).split("\n")) for h in edit.hunks),
    )


def git_diff(
    name: str,
    before: str | None,
    after: str | None,
    context: int,
    redact: Callable[[str], str] = str,
) -> str:
    """One file's part of a patch for `git apply`. None stands for a file that does not exist."""
    if before == after:
        return ""
    old, new = _quoted(f"a/{name}"), _quoted(f"b/{name}")
    header = f"diff --git {old} {new}\n"
    if before is None:
        header, old = f"{header}new file mode 100644\n", "/dev/null"
    elif after is None:
        header, new = f"{header}deleted file mode 100644\n", "/dev/null"
    hunks = "".join(_hunks(before or "", after or "", redact, context))
    return header + (hunks and f"--- {old}\n+++ {new}\n{hunks}")


def git_rename(old: str, new: str) -> str:
    header = f"diff --git {_quoted(f'a/{old}')} {_quoted(f'b/{new}')}\nsimilarity index 100%\n"
    return f"{header}rename from {_quoted(old)}\nrename to {_quoted(new)}\n"


def _quoted(name: str) -> str:
    """As git writes a name in which a blank or a quote could be taken for syntax."""
    escaped = re.sub(r'["\\\x00-\x1f]', lambda sign: f"\\{ord(sign[0]):03o}", name)
    return f'"{escaped}"' if escaped != name or " " in name else name


def _hunks(
    before: str, after: str, redact: Callable[[str], str], context: int = 3
) -> Iterator[str]:
    # Whole files are redacted, since a hunk can begin in the middle of a key.
    old, new = _lines(redact(before)), _lines(redact(after))
    raw_old, raw_new = _lines(before), _lines(after)
    aligned = (len(old), len(new)) == (len(raw_old), len(raw_new))
    matcher = compare(raw_old, raw_new) if aligned else compare(old, new)
    for group in matcher.get_grouped_opcodes(context):
        (_, i, _, j, _), (_, _, i_end, _, j_end) = group[0], group[-1]
        yield f"@@ -{i + (i_end > i)},{i_end - i} +{j + (j_end > j)},{j_end - j} @@\n"
        for tag, i1, i2, j1, j2 in group:
            sides = (
                [(" ", old[i1:i2])] if tag == "equal" else [("-", old[i1:i2]), ("+", new[j1:j2])]
            )
            for sign, lines in sides:
                for line in lines:
                    yield sign + (line if line.endswith("\n") else f"{line}\n{_NO_NEWLINE}\n")


def compare(old: Sequence[str], new: Sequence[str]) -> SequenceMatcher[str]:
    return _Matcher(None, old, new)


class _Matcher(SequenceMatcher[str]):
    """Compares only what lies between the common head and tail: difflib is quadratic."""

    a: Sequence[str]
    b: Sequence[str]

    def get_opcodes(self) -> list[tuple[str, int, int, int, int]]:  # type: ignore[override]
        a, b = self.a, self.b
        shortest = min(len(a), len(b))
        head = next((n for n in range(shortest) if a[n] != b[n]), shortest)
        tail = next((n for n in range(shortest - head) if a[~n] != b[~n]), shortest - head)
        a_end, b_end = len(a) - tail, len(b) - tail
        middle: Sequence[tuple[str, int, int, int, int]] = [
            ("replace", 0, a_end - head, 0, b_end - head)
        ]
        if (a_end - head) * (b_end - head) <= _MAX_COMPARED:
            middle = SequenceMatcher(None, a[head:a_end], b[head:b_end]).get_opcodes()
        codes = [
            ("equal", 0, head, 0, head),
            *((tag, i + head, k + head, j + head, m + head) for tag, i, k, j, m in middle),
            ("equal", a_end, len(a), b_end, len(b)),
        ]
        return [code for code in codes if code[1] < code[2] or code[3] < code[4]]


def _apply_hunks(hunks: Sequence[Hunk], before: str) -> str | None:
    lines = _lines(before)
    for hunk in reversed(hunks):
        start = max(hunk.old_start - bool(hunk.old_lines), 0)
        kept = iter(lines[start : start + hunk.old_lines])
        new: list[str] = []
        for previous, line in zip(["", *hunk.lines], hunk.lines, strict=False):
            if line.startswith("\\"):
                new[-1:] = [new[-1].removesuffix("\n")] if previous[:1] == "+" else new[-1:]
            elif line.startswith("+"):
                new.append(f"{line[1:]}\n")
            elif (found := next(kept, None)) is None or found.split() != line[1:].split():
                return None
            elif line.startswith(" "):
                new.append(found)
        lines[start : start + hunk.old_lines] = new
    return "".join(lines)


def _lines(text: str) -> list[str]:
    """Unlike `splitlines`, this breaks only where `patch` does."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)
