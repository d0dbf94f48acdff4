"""The picker's screen and keys."""

from collections.abc import Callable

from prompt_toolkit.application import Application, get_app
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import (
    BufferControl,
    Container,
    Dimension,
    DynamicContainer,
    FormattedTextControl,
    HSplit,
    Layout,
    UIContent,
    UIControl,
    VSplit,
    Window,
)
from prompt_toolkit.styles import Style

from readback.model.resumable import Resumable
from readback.surfaces.fitting import cut_to
from readback.surfaces.picker.browser import Browser
from readback.surfaces.picker.panes import STYLES, Line, list_lines, preview_lines

_SIDE_BY_SIDE_FROM = 96
_MOVES = {"up": -1, "c-p": -1, "pageup": -10, "down": 1, "c-n": 1, "pagedown": 10}
_KEYS = {"type": "search", "↑↓": "choose", "enter": "resume", "esc": "quit"}


class Picker:
    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._app: Application[Resumable | None] = Application(
            Layout(self._screen()),
            Style.from_dict(STYLES),
            include_default_pygments_style=False,
            key_bindings=self._keys(),
            full_screen=True,
        )
        # Escape also starts the codes of other keys, for which the default waits a second.
        self._app.ttimeoutlen = self._app.timeoutlen = 0.05

    def run(self) -> Resumable | None:
        async def browse() -> None:
            try:
                self._leave(await self._browser.until_chosen(self._app.invalidate))
            except Exception as error:
                self._app.exit(exception=error)

        def start() -> None:
            self._app.create_background_task(browse())

        return self._app.run(pre_run=start)

    def _leave(self, chosen: Resumable | None) -> None:
        if not self._app.is_done:
            self._app.exit(result=chosen)

    def _screen(self) -> Container:
        browser = self._browser
        box = Buffer(
            document=Document(browser.typed),
            multiline=False,
            on_text_changed=lambda box: browser.type(box.text),
        )
        top = [
            Window(FormattedTextControl([("class:accent bold", "❯ ")]), width=2),
            Window(BufferControl(box)),
            Window(FormattedTextControl(self._status), dont_extend_width=True, style="class:quiet"),
        ]
        sessions, preview = _Pane(browser, list_lines), _Pane(browser, preview_lines)
        wide = VSplit(
            [
                Window(sessions, width=_share(4)),
                Window(width=1, char="│", style="class:quiet"),
                Window(width=1),
                Window(preview, width=_share(5)),
            ]
        )
        indented = VSplit([Window(width=2), Window(preview)], height=_share(1))
        narrow = HSplit([Window(sessions, height=_share(1)), _rule(), indented])
        panes = DynamicContainer(lambda: wide if _columns() >= _SIDE_BY_SIDE_FROM else narrow)
        footer = Window(FormattedTextControl(self._footer), height=1)
        return HSplit([VSplit(top, height=1), _rule(), panes, _rule(), footer])

    def _keys(self) -> KeyBindings:
        keys, browser = KeyBindings(), self._browser
        for key, steps in _MOVES.items():
            keys.add(key)(lambda _, steps=steps: browser.move(steps))
        for key in ("escape", "c-c", "c-d"):
            keys.add(key)(lambda _: self._leave(None))
        keys.add("enter")(lambda _: browser.enter())
        return keys

    def _status(self) -> str:
        browser = self._browser
        if browser.is_searching:
            return "searching… "
        return (
            f"{browser.position + 1}/{len(browser.listing.sessions)} " if browser.selected else ""
        )

    def _footer(self) -> StyleAndTextTuples:
        browser, width = self._browser, _columns() - 3
        if browser.refusal:
            return [
                ("class:obstacle bold", f"  {cut_to(f'Not resumed. {browser.refusal}', width)}")
            ]
        footer: StyleAndTextTuples = []
        for key, does in _KEYS.items():
            footer += [("", f"  {key}"), ("class:quiet", f" {does} ")]
        if browser.selected and browser.listing.note:
            room = width - sum(len(piece[1]) for piece in footer)
            footer.append(("class:waiting", f"  {cut_to(browser.listing.note, room)}"))
        return footer


class _Pane(UIControl):
    def __init__(self, browser: Browser, draw: Callable[[Browser, int, int], list[Line]]) -> None:
        self._browser, self._draw = browser, draw

    def create_content(self, width: int, height: int) -> UIContent:
        lines = self._draw(self._browser, width, height)
        return UIContent(lambda number: [*lines[number]], len(lines), show_cursor=False)


def _columns() -> int:
    return get_app().output.get_size().columns


def _share(weight: int) -> Dimension:
    """Of the space there is, whatever the content, so that the panes never jump."""
    return Dimension(weight=weight, preferred=0)


def _rule() -> Window:
    return Window(height=1, char="─", style="class:quiet")
