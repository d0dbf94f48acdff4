"""Runs a command on a real pseudo-terminal, and reads its screen as a terminal would draw it."""

import os
import select
import struct
import subprocess
import time
from contextlib import suppress

import pyte
import pytest

needs_a_terminal = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal")
ENTER, ESCAPE, DOWN, CLEAR_LINE = "\r", "\x1b", "\x1b[B", "\x15"
_NOT_INHERITED = ("NO_COLOR", "COLUMNS", "LINES", "PAGER", "LESS", "FORCE_COLOR", "COLORTERM")


class _Screen(pyte.Screen):
    def report_device_status(self, *_, **__):
        """pyte does not know the private forms of this query."""

    def select_graphic_rendition(self, *codes, private=False):
        super().select_graphic_rendition(*codes)


class Terminal:
    def __init__(self, command, env, *, columns=100, rows=30, cwd=None):
        import fcntl
        import pty
        import termios

        self.screen, self.raw = _Screen(columns, rows), b""
        self._stream = pyte.ByteStream(self.screen)
        self._port, device = pty.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
        inherited = {name: value for name, value in env.items() if name not in _NOT_INHERITED}
        self.process = subprocess.Popen(
            command,
            env=inherited | {"TERM": "xterm-256color"},
            cwd=cwd,
            preexec_fn=lambda: os.login_tty(device),
        )
        os.close(device)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._port)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def type(self, keys):
        os.write(self._port, keys.encode())

    def shows(self, *texts, without=None):
        """Waits until all of them are on the screen, and returns it."""
        deadline = time.monotonic() + 60
        while not all(text in self.text for text in texts) or (without and without in self.text):
            is_open = self._read()
            assert is_open, f"it ended without showing {texts}:\n{self.text}"
            assert time.monotonic() < deadline, f"{texts} never came:\n{self.text}"
        return self.text

    def ends(self):
        """Waits for that, and returns the exit status."""
        deadline = time.monotonic() + 60
        while self._read():
            assert time.monotonic() < deadline, f"it did not end:\n{self.text}"
        return self.process.wait()

    def words_where(self, **style):
        """The words whose cells have these attributes, such as `bold=True`."""
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        cells = (row[x] for row in rows for x in range(self.screen.columns + 1))
        return "".join(
            cell.data if all(getattr(cell, name) == style[name] for name in style) else " "
            for cell in cells
        ).split()

    def _read(self):
        """False once nothing more can come."""
        if not select.select([self._port], [], [], 0.1)[0]:
            return True
        chunk = b""
        with suppress(OSError):
            chunk = os.read(self._port, 1 << 16)
        self.raw += chunk
        self._stream.feed(chunk)
        return bool(chunk)
