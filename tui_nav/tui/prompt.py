"""The line on which words, colors and filters are typed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.model import ViewModel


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
