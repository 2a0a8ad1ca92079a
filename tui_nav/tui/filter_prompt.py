"""The prompt for the filter, and the line under it that offers names and values."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from tui_nav.browsing.browser import Browser, Move
from tui_nav.browsing.model import ViewModel
from tui_nav.browsing.moves.filtering import Filtering
from tui_nav.library.api import Completion
from tui_nav.tui.canvas import Label
from tui_nav.tui.panel import Panel, Scene, shortened
from tui_nav.tui.prompt import LivePrompt

MOST_OFFERED = 100  # more than any line holds


class Offers(Panel):
    """It lies over the keys while there is something to offer."""

    offers: Sequence[Completion] = ()
    chosen: int | None = None

    def draw(self, model: ViewModel) -> Scene:
        lead, width = Text("Tab ", self.ink("accent")), self.size.width
        if len(self.offers) > 2 and self.offers[0].images is None:  # all names: nothing is typed
            lead = Text.assemble(("Part of a path, or ", self.ink("muted")), lead)
        first = self.chosen or 0
        while first and self._line(first - 1, self.chosen).cell_len + lead.cell_len < width:
            first -= 1
        line = Text.assemble(lead, self._line(first, first + MOST_OFFERED))
        line.truncate(width, overflow="ellipsis")
        return [], [Label(0, 0, line)]

    def _line(self, first: int, last: int | None) -> Text:
        line = Text()
        for at, offer in enumerate(self.offers[first : (last or 0) + 1], first):
            label = shortened(offer.label, self.size.width // 2)
            line.append(label, self.ink("cursor") if at == self.chosen else "")
            line.append(f" ({offer.images:,})  " if offer.images else " ", self.ink("muted"))
        return line


class FilterPrompt(LivePrompt):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,down", "complete(1)", priority=True),
        Binding("shift+tab,up", "complete(-1)", priority=True),
    ]

    def __init__(self, filter: str, move: Callable[[Move], Awaitable[None]]) -> None:
        self._filtering, self._offers = Filtering(filter), Offers()
        super().__init__("filter", filter, self._filtering.answer)
        self.companions = [self._offers]
        self._move = move

    def present(self, model: ViewModel) -> None:
        filtering, offers = self._filtering, self._offers
        offers.offers, offers.chosen = filtering.offers, filtering.chosen
        offers.display = bool(offers.offers and not model.notice)
        offers.present(model)

    def cancel(self, browser: Browser) -> None:
        self._filtering.cancel(browser)

    async def action_complete(self, step: int) -> None:
        await self._move(partial(self._filtering.complete, step, self.value))
        self.value = self._filtering.text or ""
        self.action_end()

    def on_mount(self) -> None:
        self.on_input_changed()

    async def follow(self, text: str) -> None:
        """The move may wait its turn, so it reads the text anew."""
        if self._filtering.is_open and self._filtering.text != text:
            await self._move(lambda browser: self._filtering.follow(self.value, browser))
