"""The line on which words, colors and filters are typed."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.model import ViewModel

BURST_SECONDS = 0.01  # letters that come closer together were pasted, or held up on the way


class LastWord(Suggester):
    """Completes the word that is being typed."""

    def __init__(self, words: Sequence[str]) -> None:
        super().__init__(case_sensitive=True)
        self._words = words

    async def get_suggestion(self, value: str) -> str | None:
        typed = value.rpartition(" ")[2].lower()
        word = next((it for it in self._words if typed and it.startswith(typed)), None)
        return word and value + word[len(typed) :]


class Line(Input, inherit_bindings=False):
    # Priority bindings run in the order typed, even when a slow link delivers keys in a burst.
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            replace(it, priority=True)
            for it in Binding.make_bindings(Input.BINDINGS)
            if it.key not in ("enter", "ctrl+c")
        ),
    ]

    def __init__(self, value: str = "", suggester: Suggester | None = None) -> None:
        super().__init__(value, suggester=suggester, compact=True)
        self.cursor_blink = False


class Prompt(Line):
    NEEDS_SUBJECTS: ClassVar[bool] = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.answer", priority=True),
        Binding("escape", "screen.close_prompt", priority=True),
        Binding("tab", "cursor_right", priority=True),
    ]

    def __init__(
        self,
        title: str,
        value: str,
        answer: Callable[[str, Browser], None],
        words: Sequence[str] = (),
    ) -> None:
        super().__init__(value, LastWord(words))
        self.styles.margin = 0, 0, 0, len(title) + 3
        self.title, self.answer = title, answer
        self.companions: list[Widget] = []  # come and go with it

    def present(self, model: ViewModel) -> None:
        """After each move."""

    def cancel(self, browser: Browser) -> None:
        """Take back what the text has changed, unless it was answered."""


class LivePrompt(Prompt):
    """The images follow the typing. Letters that come at once or meanwhile are taken together."""

    _is_following = False

    async def follow(self, text: str) -> None:
        raise NotImplementedError

    def on_input_changed(self) -> None:
        if not self._is_following:
            self._is_following = True
            self.screen.run_worker(self._keep_up())

    async def _keep_up(self) -> None:
        text = None
        while text != self.value:
            text = self.value
            await asyncio.sleep(BURST_SECONDS)
            if text == self.value:
                await self.follow(text)
        self._is_following = False
