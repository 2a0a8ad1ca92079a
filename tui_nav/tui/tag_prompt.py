"""The prompt for a tag. One key picks a recent one, and it can stay open from image to image."""

from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.suggester import SuggestFromList

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.moves import tags
from tui_nav.text import counted
from tui_nav.tui.panel import shortened
from tui_nav.tui.prompt import Prompt
from tui_nav.tui.stage import Stage, by_user

LEAST_NAME = 4  # cells


class TagPrompt(Prompt):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(key), f"pick({key})", priority=True) for key in range(1, 10)),
        Binding("enter", "give", priority=True),
        Binding("left", "step(-1)", priority=True),
        Binding("right", "step(1)", priority=True),
    ]

    def __init__(self, known: tags.Known, marks: int, stage: Stage) -> None:
        title = f"tag {counted(marks, 'marked image')}" if marks else "tag"
        super().__init__(title, "", self._answer)
        self._stage, self._outcome = stage, ""
        self._can_stay, self._stays = not marks, False
        self._offer(known)

    def hints(self) -> list[str]:
        """All recent tags have room, however narrow the terminal is."""
        room = max((self._stage.size.width - 2) // max(len(self._recent), 1) - 4, LEAST_NAME)
        keys = [f"{key} {shortened(name, room)}" for key, name in sorted(self._recent.items())]
        typing = "or type a name" if keys else "Enter gives it the name that you type"
        if self._stays:
            return [*keys, "Esc done", "←→ move", typing, "-name takes it off"]
        staying = ["Enter one key an image"] if keys and self._can_stay else []
        return [*keys, typing, *staying, "-name takes it off", "Esc cancel"]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action != "pick":
            return True
        return self.value in ("", "-") and parameters[0] in self._recent

    async def action_pick(self, key: int) -> None:
        self.value += f" {self._recent[key]}"
        await self.action_give()

    async def action_give(self) -> None:
        """On an empty line, it makes the prompt stay, or go again."""
        if not self.value:
            self._stays = self._can_stay and not self._stays
        if not self._stays:
            await self.run_action("screen.answer")
            return
        text, self.value = self.value, ""
        for known in await self._stage.read(partial(_given, text)):
            self._offer(known)
        self._stage.key_bar.override = self.hints()
        self._stage.key_bar.redraw()

    async def action_step(self, steps: int) -> None:
        if self.value:
            await self.run_action("cursor_left" if steps < 0 else "cursor_right")
        else:
            await self._stage.move(partial(by_user, partial(tags.step, steps)))

    def cancel(self, browser: Browser) -> None:
        browser.notice = self._outcome

    def _offer(self, known: tags.Known) -> None:
        self._recent = known.recent
        lines = [sign + name for sign in ("", "-", " ") for name in known.names]
        self.suggester = SuggestFromList(lines, case_sensitive=False)

    def _answer(self, text: str, browser: Browser) -> None:
        self._outcome = tags.answer(text, browser)


def _given(text: str, browser: Browser) -> tags.Known:
    tags.answer(text, browser)
    return tags.known(browser)
