"""Keeps the server small and quick to start until it is asked something.

Most sessions only list the tools. Those messages get the replies that the SDK gave last time. At
the first other one the SDK is loaded, and is shown the earlier ones again before it takes over.
"""

import io
import json
import os
import sys
import threading
from collections import deque
from functools import cache
from typing import BinaryIO, NamedTuple

from readback.places import Places
from readback.surfaces.recording import Recording

QUIET_SECONDS = 1.0
"""Indexing ahead waits this long, so as not to slow the client's own start."""
_OPENING = ("server/discover", "initialize", "notifications/initialized", "ping")
_LONGEST_OPENING = 16_384


class _Message(NamedTuple):
    line: str
    id: object
    """None if it expects no reply."""
    text: str
    """Without the id."""


class Wire(io.TextIOBase):
    """The lines to and from the client. The SDK reads on one thread and writes on another."""

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO, recording: Recording) -> None:
        self._incoming, self._outgoing, self._recording = incoming, outgoing, recording
        self._next: str | None = None
        self._opening: dict[str, _Message] = {}
        """What the client has said so far, once each."""
        self._is_opening = True
        self._to_show_again: deque[_Message] = deque()
        self._shown_again: _Message | None = None
        self._sdk_has_replied = threading.Semaphore(0)
        self._to_record: dict[object, str] = {}

    @property
    def has_ended(self) -> bool:
        """Whether a client has come and gone."""
        return bool(self._opening) and self._next == ""

    def peek(self) -> str:
        """Waits for the next line. It is empty if the client has gone."""
        if self._next is None:
            self._next = self._incoming.readline().decode(errors="replace")
        return self._next

    def reply_as_recorded(self) -> None:
        """Until a message comes that only the SDK can answer, or the client goes."""
        while message := _as_opening(self.peek()):
            if (reply := self._recording.reply_to(self._after_the_others(message))) is None:
                return
            if message.text not in self._opening:
                self._opening[message.text] = message
                self._to_show_again.append(message)
            if message.id is not None:
                self._send(json.dumps(reply | {"id": message.id}, separators=(",", ":")) + "\n")
            self._next = None

    def readline(self, _: int = -1) -> str:  # type: ignore[override]
        if self._shown_again and self._shown_again.id is not None:
            self._sdk_has_replied.acquire()  # The client may use the same id again.
        self._shown_again = self._to_show_again.popleft() if self._to_show_again else None
        if self._shown_again:
            return self._shown_again.line
        line, self._next = self.peek(), None
        if self._is_opening:
            self._prepare_to_record(_as_opening(line))
        return line

    def write(self, line: str) -> int:
        if self._shown_again:
            self._sdk_has_replied.release()
            return len(line)
        if self._to_record:
            reply = json.loads(line)
            if messages := self._to_record.pop(reply.get("id"), ""):
                self._recording.add(messages, reply | {"id": None})
        self._send(line)
        return len(line)

    def _prepare_to_record(self, message: _Message | None) -> None:
        if not message or message.id in self._to_record:
            # What follows may depend on it, or the two replies could not be told apart.
            self._is_opening = False
            self._to_record.clear()
            return
        if message.id is None:
            self._recording.add(self._after_the_others(message), {})
        else:
            self._to_record[message.id] = self._after_the_others(message)
        self._opening[message.text] = message

    def _after_the_others(self, message: _Message) -> str:
        return "\n".join([*self._opening, message.text])

    def _send(self, line: str) -> None:
        self._outgoing.write(line.encode())
        self._outgoing.flush()


def stand_by() -> None:
    """Returns when the server is needed. If it never is, the process ends here."""
    if not _recording():
        return  # These arguments have yet to be checked.
    wire, ahead = the_wire(), threading.Timer(QUIET_SECONDS, _work_unasked)
    ahead.daemon = True
    ahead.start()
    try:
        wire.reply_as_recorded()
    except KeyboardInterrupt:
        os._exit(130)
    except BrokenPipeError:
        os._exit(0)
    ahead.cancel()
    # Without a config `keep` is off, and the end of a session sets off nothing.
    if wire.has_ended and not Places.find().config.exists():
        os._exit(0)


@cache
def the_wire() -> Wire:
    """Takes over standard input and output, so that no library or child process can touch them."""
    incoming, outgoing = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    with open(os.devnull, "r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    return Wire(incoming, outgoing, _recording())


@cache
def _recording() -> Recording:
    return Recording(Places.find(), sys.argv[1:])


def _work_unasked() -> None:
    """A server whose input is empty indexes ahead, archives, and ends."""
    from readback.index.background import start

    start(sys.argv[1:]).wait()


def _as_opening(line: str) -> _Message | None:
    """None unless it only greets the server or lists what that offers."""
    try:
        fields = json.loads(line) if len(line) <= _LONGEST_OPENING else None
    except (ValueError, RecursionError):
        return None
    if not isinstance(fields, dict) or type(fields.get("id", 0)) not in (int, str):
        return None
    method, id_ = fields.get("method"), fields.get("id")
    if not (isinstance(method, str) and (method in _OPENING or method.endswith("/list"))):
        return None
    return _Message(line, id_, json.dumps(fields | {"id": id_ is not None}, sort_keys=True))
