"""The one screen: it hands keys and clicks to the browser, and each sight to the panes."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from tui_nav.browsing.browser import Browser, Move, Room
from tui_nav.browsing.moves import navigate, search
from tui_nav.browsing.sight import Sight, after
from tui_nav.browsing.state import State, View
from tui_nav.errors import TuiNavError
from tui_nav.library.library import Library
from tui_nav.search.palettes import MOODS, known_names
from tui_nav.search.shades import NAMED_SHADES
from tui_nav.text import counted, printable
from tui_nav.tui.background import Background, News
from tui_nav.tui.bars import KeyBar, StatusBar, TopBar
from tui_nav.tui.diagram import ColorMap, size_for
from tui_nav.tui.grid import Grid
from tui_nav.tui.hints import COLOR_HINTS, FILTER_HINTS
from tui_nav.tui.keys import KEYS
from tui_nav.tui.kinds import Kinds
from tui_nav.tui.panel import Resized, Wanted
from tui_nav.tui.sheet import Tray
from tui_nav.tui.viewer import Viewer

if TYPE_CHECKING:
    from tui_nav.tui.prompt import Prompt

HEAD_START_SECONDS = 0.3  # for the first thumbnails of a known library, before it is scanned
PATIENCE_SECONDS = 0.25  # before a slow move says that it is working


class Main(Screen[None]):
    # Textual awaits a priority binding before it looks at the next key, so keys that are typed
    # ahead act on the result of the ones before them.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key.keys, f"press({place})", key.meaning, show=False, priority=True)
        for place, key in enumerate(KEYS)
    ]

    def __init__(
        self, library: Library, browser: Browser, against: str | None, refresh: bool
    ) -> None:
        super().__init__()
        self.sight: Sight | None = None
        self.prompt: Prompt | None = None
        self.grid, self.tray, self.viewer = Grid(library), Tray(library), Viewer(library)
        self.color_map, self.kinds = ColorMap(), Kinds()
        self.top, self.status, self.key_bar = TopBar(library), StatusBar(library), KeyBar()
        self._side = Vertical(self.color_map, self.kinds, self.tray, id="side")
        self._panes = Horizontal(self._side, self.grid, id="panes")
        self._browser = browser
        self._turn = asyncio.Lock()
        self._background = Background(library, self.post_message, against, refresh=refresh)

    def compose(self) -> ComposeResult:
        self._arrange(self._browser.state)
        yield from (self.top, self._panes, self.viewer, self.status, self.key_bar)

    def on_mount(self) -> None:
        self._background.start(HEAD_START_SECONDS if self._browser.collection else 0)

    def on_resize(self) -> None:
        self._arrange(self._browser.state)

    async def on_unmount(self) -> None:
        await asyncio.to_thread(self._background.stop)

    async def move(self, move: Move) -> None:
        """Moves may be slow, so they run on a thread, one after the other."""
        async with self._turn:
            self._browser.room = self._room()
            moving = asyncio.create_task(asyncio.to_thread(after, move, self._browser))
            await asyncio.wait([moving], timeout=PATIENCE_SECONDS)
            if self.sight and not moving.done():
                self.status.present(replace(self.sight, notice="Working…"))
            self.sight = await moving
            self._present()

    async def on_wanted(self, wanted: Wanted) -> None:
        await self.move(partial(_by_user, wanted.move))

    async def on_resized(self, resized: Resized) -> None:
        if self._room() != self._browser.room or not self.sight:
            await self.move(lambda _: None)
        else:
            resized.panel.redraw()

    async def on_news(self, news: News) -> None:
        if news.error and not isinstance(news.error, TuiNavError):
            raise news.error
        self.status.activity = news.activity
        if not news.is_busy:
            self.grid.waiting = str(
                news.error or "There are no images here. q quits; then name another folder."
            )
        await self.move(partial(_take_in, news, self.top.library))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "press" or self.prompt is None

    async def action_press(self, place: int) -> None:
        if self.sight is None:
            await self.move(lambda _: None)
        key = KEYS[place]
        if self.sight is None or not key.when(self.sight):
            return
        if isinstance(key.does, str):
            await self.app.run_action(key.does, self)
        else:
            await self.move(partial(_by_user, key.does))

    async def action_magnify(self, steps: int) -> None:
        if self.sight and self.sight.state.zoom:
            await self.move(partial(navigate.magnify, steps))
        else:
            self.grid.magnify(steps)
            await self.move(lambda _: None)

    async def action_copy(self) -> None:
        if self.sight and (paths := self.sight.chosen):
            self.app.copy_to_clipboard("\n".join(map(printable, paths)))
            notice = f"Sent {counted(len(paths), 'path')} to the clipboard."
            await self.move(lambda browser: setattr(browser, "notice", notice))

    async def action_help(self) -> None:
        from tui_nav.tui.help import Help

        await self.app.push_screen(Help())

    async def action_ask_filter(self) -> None:
        await self._ask(
            "filter",
            self._browser.state.filter,
            ("date:", "width:", "height:", "size:"),
            search.set_filter,
            FILTER_HINTS,
        )

    async def action_ask_colors(self) -> None:
        typed = " ".join(self._browser.state.query.color_terms)
        words = [*NAMED_SHADES, *MOODS, *known_names()]
        await self._ask("colors", typed, words, search.set_colors, COLOR_HINTS)

    async def action_answer(self) -> None:
        """A mistake leaves the prompt open, with the reason in place of the keys."""
        if self.prompt:
            await self.move(partial(_by_user, partial(self.prompt.answer, self.prompt.value)))
            if self.sight and not self.sight.notice:
                await self.action_close_prompt()

    async def action_close_prompt(self) -> None:
        prompt, self.prompt = self.prompt, None
        self.status.question, self.key_bar.override = "", ()
        if prompt:
            await prompt.remove()
        await self.move(partial(_by_user, lambda _: None))

    async def _ask(
        self,
        title: str,
        value: str,
        words: Sequence[str],
        answer: Callable[[str, Browser], None],
        hint: Sequence[str],
    ) -> None:
        from tui_nav.tui.prompt import Prompt

        self.prompt, self.key_bar.override = Prompt(value, words, answer), hint
        self.status.question = title
        await self.mount(self.prompt)
        self.set_focus(self.prompt)
        await self.move(partial(_by_user, lambda _: None))

    def _room(self) -> Room:
        """A pane that is hidden keeps the room that it had."""
        room = self._browser.room
        return Room(
            self.grid.shape if self.grid.size else room.page,
            self.grid.shape_for_copies if self.grid.size else room.copies,
            self.tray.shape if self.tray.size else room.tray,
            self.color_map.diagram if self.color_map.size else room.diagram,
        )

    def _present(self) -> None:
        if self._browser.chosen is not None:
            self.app.exit(self._browser.chosen)
        if not (sight := self.sight):
            return
        self._arrange(sight.state)
        if sight.state.view is View.CHECK:
            self._background.check()
        for panel in (self.top, self.status, self.key_bar, self.viewer):
            panel.present(sight)
        for pane in (self.color_map, self.kinds, self.tray, self.grid):
            pane.present(sight if pane.display and not sight.state.zoom else None)

    def _arrange(self, state: State) -> None:
        view, viewing = state.view, state.zoom is not None
        size = size_for(self.app.size)
        self._side.styles.width, self.color_map.styles.height = size
        self.color_map.display = view is View.COLORS
        self.kinds.display = view is View.CHECK
        self.tray.display = view is not View.CHECK
        self.viewer.display, self._panes.display = viewing, not viewing


def _by_user(move: Move, browser: Browser) -> None:
    browser.notice, browser.is_untouched = "", False
    move(browser)


def _take_in(news: News, library: Library, browser: Browser) -> None:
    # News may have waited in the queue, so the library is asked for what it holds by now.
    collection = library.collection if news.is_indexed else news.preview
    if collection is not None and collection is not browser.collection:
        browser.arrive(collection)
    browser.findings = news.findings or browser.findings
    if news.error:
        browser.notice = browser.trouble = str(news.error)
