"""Makes the README's sample answers and its two pictures from the demo: python -m tests.samples

A `console` block of the README that starts with `$ readback ARGUMENTS` is filled with what
`readback demo ARGUMENTS` shows on a terminal, at a fixed moment.
"""

import html
import os
import re
import shlex
import sys
import tempfile
from itertools import groupby
from pathlib import Path

from tests.support.browser import chromium
from tests.support.screen import DOWN, Terminal

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
SAMPLE = re.compile(r"^```console\n\$ readback (.+)\n(?s:.*?)^```$", re.MULTILINE)
COLUMNS = 100
_AT_A_FIXED_MOMENT = """
import sys
from datetime import datetime
from readback import periods
from readback.surfaces import cli
periods.now = lambda: round(datetime(2026, 12, 4, 15, 40).timestamp() * 1000)
sys.exit(cli.main(["demo", *sys.argv[1:]]))
"""
_INKS = {"default": "#e4e2dd", "cyan": "#6cc7d9", "brown": "#e8bf6a", "green": "#7fcf9a"}
_WINDOW = """<pre style="display: inline-block; padding: 18px 20px; border-radius: 12px;
background: #1b1b1a; font: 14px/18.4px 'JetBrains Mono', monospace;
font-variant-ligatures: none">{}</pre>"""


def demo(arguments, rows=200, cwd=None):
    command = [sys.executable, "-c", _AT_A_FIXED_MOMENT, *shlex.split(arguments)]
    return Terminal(command, os.environ | {"TZ": "UTC"}, columns=COLUMNS, rows=rows, cwd=cwd)


def with_samples(readme):
    def sample(block):
        with demo(block[1]) as terminal:
            assert terminal.ends() == 0, terminal.text
        return f"```console\n$ readback {block[1]}\n{terminal.text}\n```"

    return SAMPLE.sub(sample, readme)


def picture_of_the_picker(browser, path):
    with demo("resume", rows=22) as terminal:
        terminal.shows("Recent")
        terminal.type("webhook queue")
        terminal.shows("Best matches", "Tasks", without="searching…")
        terminal.type(DOWN)
        terminal.shows("│ Webhooks lost in a failover", "Postgres outbox", "esc quit")
    screen = terminal.screen
    rows = ([screen.buffer[y][x] for x in range(screen.columns)] for y in range(screen.lines))
    page = browser.new_page(device_scale_factor=2)
    page.set_content(_WINDOW.format("\n".join(map(_row_as_html, rows))))
    page.locator("pre").screenshot(path=path, omit_background=True)


def _row_as_html(cells):
    def style(cell):
        ink = _INKS.get(cell.fg, f"#{cell.fg}")
        line = "underline" if cell.underscore else "none"
        return f"color: {ink}; font-weight: {700 if cell.bold else 400}; text-decoration: {line}"

    return "".join(
        f'<span style="{css}">{html.escape("".join(cell.data for cell in run))}</span>'
        for css, run in groupby(cells, style)
    )


def picture_of_the_page(browser, path):
    with tempfile.TemporaryDirectory() as folder:
        with demo("export week --with-diffs -o week.html", cwd=folder) as terminal:
            assert terminal.ends() == 0, terminal.text
        page = browser.new_page(viewport={"width": 1000, "height": 1150}, device_scale_factor=1.5)
        page.goto((Path(folder) / "week.html").as_uri())
        page.locator(".task").first.evaluate("(task) => task.open = true")
        page.screenshot(path=path, animations="disabled")


if __name__ == "__main__":
    README.write_text(with_samples(README.read_text("utf-8")), encoding="utf-8", newline="\n")
    with chromium() as running:
        picture_of_the_picker(running, ROOT / "assets" / "picker.png")
        picture_of_the_page(running, ROOT / "assets" / "page.png")
