"""A user of the screens, through Textual's Pilot."""

import asyncio
import time
from contextlib import asynccontextmanager
from unittest.mock import patch

from textual.events import Callback

from tui_nav.browsing.browser import Options
from tui_nav.browsing.start import start_browser
from tui_nav.graphics.terminal import Terminal
from tui_nav.tui.app import NavApp


class User:
    def __init__(self, pilot, messages):
        self.pilot, self.app, self.main = pilot, pilot.app, pilot.app.main
        self._messages = messages

    @property
    def model(self):
        return self.main.model

    @property
    def shown(self):
        return [item.path for line in self.model.images.lines for _, item in line]

    @property
    def folders(self):
        return [path.parent.name for path in self.shown]

    @property
    def current(self):
        return self.model.item.path

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def press(self, keys):
        await self.pilot.press(*keys.split())

    async def answer(self, key, text):
        await self.pilot.press(key, "ctrl+u", *text, "enter")

    async def open_check(self):
        await self.press("4")
        await self.sees("can be freed")
        await self.settle()

    async def index(self, library):
        """New images arrive at this very moment."""
        library.index()
        await self.main.move(lambda browser: browser.arrive(library.collection))

    async def settle(self):
        """Wait until the first load and what the view needs are done."""
        browser = self.main._browser
        await self.until(lambda: browser.is_indexed and not browser.progress)

    async def catch_up(self, *_):
        """Wait until every message has been handled and drawn, and no move is under way.

        It takes the place of Pilot's own wait, which guesses this from the use of the processor.
        """
        async with asyncio.timeout(60):
            while self.app.is_running and not self.app._exit:
                self._messages.clear()
                async with self.main._turn:
                    pass
                await self.pilot._wait_for_screen()
                self.app._check_resize()
                self.app.screen._on_timer_update()
                await asyncio.sleep(0)
                if all(isinstance(it, Callback) for it in self._messages):
                    return

    async def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, f"the screen stayed at\n{self.text}"
            await self.pilot.pause(0.02)

    async def sees(self, text):
        await self.until(lambda: text in self.text)


@asynccontextmanager
async def browsing(library, size=(120, 36), refresh=False, seed=0, keep=(), **options):
    app = NavApp(
        Terminal(),
        library,
        start_browser(library, Options(keep=keep), seed=seed, **options),
        refresh=refresh,
    )
    messages = []
    async with app.run_test(size=size, message_hook=messages.append) as pilot:
        user = User(pilot, messages)
        with (
            # Pictures are made all the same, but having Rich draw them would double a test's time.
            patch("tui_nav.tui.canvas._styled", lambda *_: []),
            patch("textual.app.wait_for_idle", user.catch_up),
            patch("textual.pilot.wait_for_idle", user.catch_up),
        ):
            await user.until(lambda: user.model)
            await pilot.pause()
            yield user
