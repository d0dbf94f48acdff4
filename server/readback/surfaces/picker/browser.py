"""What the picker shows, and how that catches up with what is typed."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple

from readback.errors import ReadbackError
from readback.model.resumable import Resumable

_PAUSE_IN_TYPING = 0.06


class Shortlist(NamedTuple):
    sessions: Sequence[Resumable]
    note: str = ""


class Browser:
    """Keys only change its fields. `find` and `look_at` run in a thread, one call at a time."""

    def __init__(
        self,
        words: str,
        listing: Shortlist,
        *,
        find: Callable[[str], Shortlist],
        look_at: Callable[[str], Resumable],
    ) -> None:
        self.typed = self.listed_for = words
        self.listing = listing
        self.position = 0
        self.refusal = ""
        """Why the last Enter did nothing."""
        self._previews: dict[str, Resumable] = {}
        self._find, self._look_at = find, look_at
        self._is_entered = False
        self._steps_ahead = 0
        """Moves that were made in a list that has not come yet."""
        self._changed = asyncio.Event()

    @property
    def is_searching(self) -> bool:
        return self.typed.strip() != self.listed_for.strip()

    @property
    def selected(self) -> Resumable | None:
        return self.listing.sessions[self.position] if self.listing.sessions else None

    @property
    def preview(self) -> Resumable | None:
        """The selected session with its tasks, once they have come."""
        return self.selected and self._previews.get(self.selected.session)

    def type(self, words: str) -> None:
        self.typed, self._steps_ahead = words, 0
        self._change(is_entered=False)

    def move(self, steps: int) -> None:
        if self.is_searching:
            self._steps_ahead += steps
        else:
            self._go_to(self.position + steps)
        self._change(is_entered=False)

    def enter(self) -> None:
        """It counts for what was typed, so it waits for a search that is still under way."""
        self._change(is_entered=True)

    async def until_chosen(self, redraw: Callable[[], None]) -> Resumable:
        while True:
            self._changed.clear()
            if self.is_searching:
                await self._search()
            elif self.selected and self._is_entered:
                # It is looked at again, since it may have been opened or closed meanwhile.
                fresh = await self._look(self.selected)
                if self._changed.is_set():
                    continue
                if not fresh.obstacle:
                    return fresh
                self.refusal, self._is_entered = fresh.obstacle, False
            elif self.selected and not self.preview:
                await self._look(self.selected)
            else:
                await self._changed.wait()
            redraw()

    def _go_to(self, position: int) -> None:
        self.position = max(min(position, len(self.listing.sessions) - 1), 0)

    def _change(self, *, is_entered: bool) -> None:
        self._is_entered, self.refusal = is_entered, ""
        self._changed.set()

    async def _search(self) -> None:
        words = self.typed
        await asyncio.sleep(_PAUSE_IN_TYPING)
        if words != self.typed:
            return
        try:
            self.listing = await asyncio.to_thread(self._find, words)
        except ReadbackError as error:
            self.listing = Shortlist([], str(error))
        self.listed_for = words
        self._go_to(self._steps_ahead)

    async def _look(self, listed: Resumable) -> Resumable:
        name = listed.session
        try:
            self._previews[name] = await asyncio.to_thread(self._look_at, name)
        except ReadbackError as error:
            self._previews[name], listed.obstacle = listed, str(error)
        return self._previews[name]
