"""Follows the parent chain to find the prompts that went back to an earlier point."""

from typing import BinaryIO

from readback.model.session import Rewind
from readback.transcripts.draft import Bookmark
from readback.transcripts.lines import lines, records
from readback.transcripts.records import Record, RecordHead


class Chain:
    """Only a break in the chain is remembered between passes, so an append reads no old bytes."""

    def __init__(self, mark: Bookmark, file: BinaryIO) -> None:
        self._mark = mark
        self._file = file
        self._offsets: dict[str, int] = {}
        self._known_from = mark.offset

    def link(self, record: RecordHead, uuid: str, offset: int) -> None:
        mark = self._mark
        self._offsets[uuid] = offset
        if record.parent_uuid != mark.tip:
            mark.jump = record.parent_uuid or ""
        mark.tip = uuid

    def begin_turn(self, record: Record, offset: int) -> None:
        mark = self._mark
        if mark.turn_offset >= 0:
            # Parallel calls and retries also break the chain, but stay inside their turn.
            anchor = self.find(mark.jump) if mark.jump else None
            position = record.turn_position
            if not record.parent_uuid and position and position.turn_index == 1:
                anchor = -1
            if anchor is not None and anchor < mark.turn_offset:
                mark.facts.rewinds.append(Rewind(offset, anchor))
        mark.turn_offset, mark.jump, mark.rewind_announced = offset, "", False

    def last_prompt(self, record: Record) -> None:
        self._mark.rewind_announced |= bool(record.explicit)

    def pass_over_aside(self) -> None:
        """Some clients hang a note or a slash command off any earlier record. That is no rewind."""
        if not self._mark.rewind_announced:
            self._mark.jump = ""

    def find(self, uuid: str) -> int | None:
        """Where an earlier record starts. The current turn is tried before the whole file."""
        for start in (max(self._mark.turn_offset, 0), 0):
            if uuid not in self._offsets and start < self._known_from:
                self._learn_from(start)
        return self._offsets.get(uuid)

    def _learn_from(self, start: int) -> None:
        earlier: dict[str, int] = {}
        for offset, _, line in lines(self._file, start):
            if offset >= self._known_from:
                break
            earlier |= {record.uuid: offset for record in records(line or b"")[0] if record.uuid}
        self._offsets = earlier | self._offsets
        self._known_from = start


def in_effect(rewinds: list[Rewind]) -> list[Rewind]:
    """The rewinds that the last turn descends from. What lies inside each one was abandoned."""
    found: list[Rewind] = []
    for rewind in reversed(rewinds):
        # One that lies inside another was abandoned itself.
        if not found or rewind.prompt <= found[-1].anchor:
            found.append(rewind)
    return found
