"""The prompt for words, whose matches follow the typing, and the offer of the model for them."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from tui_nav.browsing.browser import Browser, Move
from tui_nav.browsing.moves import words
from tui_nav.browsing.state import State
from tui_nav.errors import ModelError, QueryError
from tui_nav.library.api import encode
from tui_nav.text import byte_size
from tui_nav.tui.prompt import LivePrompt, Prompt
from tui_nav.tui.stage import by_user
from tui_nav.tui.subjects import INSTALL


class WordPrompt(LivePrompt):
    NEEDS_SUBJECTS = True

    def __init__(self, state: State, move: Callable[[Move], Awaitable[None]]) -> None:
        super().__init__("words", words.as_typed(state), self._answer)
        self._typing, self._move = words.Typing(state), move
        self._is_open = True

    def on_mount(self) -> None:
        self.screen.run_worker(_read(self.value))  # so the model loads before the first letter

    def cancel(self, browser: Browser) -> None:
        if self._is_open:
            self._is_open = False
            self._typing.cancel(browser)

    async def follow(self, text: str) -> None:
        """The model reads beside the moves, which so stay quick. An outdated text is dropped."""
        if self._is_open:
            await _read(text)
            await self._move(partial(self._show, text))

    def _answer(self, text: str, browser: Browser) -> None:
        self._typing.show(text, browser)
        self._is_open = bool(browser.notice)

    def _show(self, text: str, browser: Browser) -> None:
        if self._is_open and text == self.value:
            by_user(partial(self._typing.show, text), browser)


async def _read(text: str) -> None:
    query = words.parse(text)
    with suppress(ModelError):  # the search meets it again, and tells
        await asyncio.to_thread(encode, query.words, query.without)


def offer_of_the_model(browser: Browser, start: Callable[[], object]) -> Prompt:
    """It takes an answer and Enter to agree, since the user may be typing ahead."""
    from tui_nav.model import install, publisher

    def answer(text: str, browser: Browser) -> None:
        if text.strip().lower() in ("y", "yes"):
            browser.progress[INSTALL] = "installing the model"
            start()
        elif text.strip().lower() not in ("", "n", "no"):
            raise QueryError("Words need the model. Type yes to download it, or press Esc.")

    if not install.is_possible():  # the command itself would not fit on the line
        raise ModelError("To get words, install the extra 'model'. `tui-nav model` tells how.")
    if INSTALL in browser.progress:
        raise ModelError("Words will work once the model is installed.")
    size = byte_size(publisher.download_bytes())
    return Prompt(f"Words need the model. Download {size}? yes or no", "", answer)
