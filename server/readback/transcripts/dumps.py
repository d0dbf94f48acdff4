"""Learns the secrets in credential files and dumps. The rest of these bodies is dropped."""

import re

from readback.model.events import Call, Change, Command
from readback.privacy.credential_files import is_credential_file, names_credentials
from readback.privacy.withheld import prints_secrets
from readback.shell.effects import runs_readback
from readback.transcripts.draft import Draft
from readback.transcripts.lines import part
from readback.transcripts.records import Block
from readback.transcripts.tools import EditInput, EditResult, result_text

_WORD = re.compile(r"[^\s;&|<>()]+")


def note_read(draft: Draft, call: Call, block: Block) -> None:
    if call.path and is_credential_file(call.path):
        draft.note_dump(result_text(block))


def note_edit(draft: Draft, path: str, given: EditInput) -> None:
    if is_credential_file(path):
        replaced = (edit.old_string for edit in given.replacements())
        draft.note_dump("\n".join([*replaced, given.new_text()]))


def note_original(draft: Draft, change: Change, result: EditResult) -> None:
    if is_credential_file(change.path):
        draft.note_dump(part(result.original_file or result.original_file_contents, str) or "")


def note_written(draft: Draft, command: str, without_text: str) -> None:
    """What a command writes to a credential file, as with `cat > .env <<EOF`."""
    if command != without_text and any(map(names_credentials, _WORD.findall(without_text))):
        # A line that `echo` writes stands between quotes, and its own line is needed to read it.
        quoted = re.findall(r"""(["'])(.*?)\1""", command)
        draft.note_dump("\n".join([*command.splitlines()[1:], *(text for _, text in quoted)]))


def note_output(draft: Draft, command: Command, output: str) -> None:
    is_marked = command.call in draft.mark.sensitive
    if output and (is_marked or prints_secrets(command.text)) and not runs_readback(command.text):
        draft.note_dump(output)
