"""The prompt for a tag. One key picks a recent one."""

from collections.abc import Mapping
from typing import ClassVar

from textual.binding import Binding, BindingType

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.moves import tags
from tui_nav.text import counted
from tui_nav.tui.panel import shortened
from tui_nav.tui.prompt import Prompt

LEAST_NAME = 4  # cells


class TagPrompt(Prompt):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(str(key), f"pick({key})", priority=True) for key in range(1, 10)
    ]

    def __init__(self, recent: Mapping[int, str], marks: int) -> None:
        title = f"tag {counted(marks, 'marked image')}" if marks else "tag"
        super().__init__(title, "", self._answer, list(recent.values())[::-1])
        self._recent, self._outcome = recent, ""

    def hints(self, width: int) -> list[str]:
        """All recent tags have room, however narrow the terminal is."""
        room = max((width - 2) // max(len(self._recent), 1) - 4, LEAST_NAME)
        keys = [f"{key} {shortened(name, room)}" for key, name in sorted(self._recent.items())]
        typing = "or type a name" if keys else "Enter gives it the name that you type"
        return [*keys, typing, "-name takes it off", "Esc cancel"]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "pick" or (self.value in ("", "-") and parameters[0] in self._recent)

    async def action_pick(self, key: int) -> None:
        self.value += f" {self._recent[key]}"
        await self.run_action("screen.answer")

    def cancel(self, browser: Browser) -> None:
        browser.notice = self._outcome

    def _answer(self, text: str, browser: Browser) -> None:
        self._outcome = tags.answer(text, browser)
