"""The base of all that is drawn from a view model, and the small pieces that they share."""

import os
from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.message import Message

from tui_nav.browsing.browser import Move
from tui_nav.browsing.listing import Item
from tui_nav.browsing.model import ViewModel
from tui_nav.library.api import Library
from tui_nav.text import printable
from tui_nav.tui.canvas import Canvas, Label, Tile
from tui_nav.tui.inks import INKS

Scene = tuple[list[Tile], list[Label]]


class Clicked(Message):
    """A click asks for a move."""

    def __init__(self, move: Move) -> None:
        super().__init__()
        self.move = move


class Panel(Canvas):
    """Draws what it is given and forwards clicks; it decides nothing."""

    ALLOW_SELECT = False
    INSET: ClassVar[int] = 0  # of the heading from both edges

    model: ViewModel | None = None
    _drawn_at = Size()

    @property
    def is_resized(self) -> bool:
        return self.size != self._drawn_at

    def draw(self, model: ViewModel) -> Scene:
        raise NotImplementedError

    def present(self, model: ViewModel | None) -> None:
        self.model = model
        self.redraw()

    def redraw(self) -> None:
        self._drawn_at = self.size
        self.show(*(self.draw(self.model) if self.model and self.size else ([], [])))

    def ink(self, name: str) -> Style:
        style = (self.visual_style + self.app.stylesheet.parse_style(INKS[name])).rich_style
        return style.without_color if self.app.no_color else style

    def heading(self, title: str, right: str = "", *, active: bool) -> Label:
        """The first line of a pane. The active one has a heavy rule, not just another color."""
        right = f" {right}" if right else ""
        width = self.size.width - 2 * self.INSET
        title = shortened(title, width - cell_len(right) - 2)
        rule = ("━" if active else "─") * (width - cell_len(title + right) - 1)
        inks = ("accent", "accent") if active else ("muted", "faint")
        parts = (
            (f"{title} ", self.ink(inks[0])),
            (rule, self.ink(inks[1])),
            (right, self.ink("muted")),
        )
        return Label(self.INSET, 0, Text.assemble(*parts))

    def paragraph(self, text: str, top: int) -> list[Label]:
        """Centered lines of advice."""
        width = min(self.size.width, 60)
        lines = Text(printable(text), self.ink("muted")).wrap(
            self.app.console, width, justify="center"
        )
        return [
            Label((self.size.width - width) // 2, top + y, line) for y, line in enumerate(lines)
        ]

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(
            self, lambda _: self.call_after_refresh(self.redraw)
        )


class PicturePanel(Panel):
    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library = library

    def tile(self, item: Item, region: Region) -> Tile:
        key = item.entry.digest if item.entry else item.path
        return Tile(key, region, partial(self.library.thumbnail, item.entry or item.path))

    def tiles_ahead(self) -> list[Tile]:
        return self.draw(self.model.paged_on())[0] if self.model and self.size else []

    def badges(self, item: Item, model: ViewModel) -> Text:
        state, badges = model.state, Text()
        for paths, symbol, ink in (
            (state.marks, "●", "mark"),
            (state.relevance.liked, "♥", "like"),
            (state.relevance.unliked, "✗", "warning"),
        ):
            if item.path in paths:
                badges.append(f"{symbol} ", self.ink(ink))
        if item.copies > 1:
            badges.append(f"×{item.copies:,} ", self.ink("idle"))
        return badges

    def name_of(self, item: Item) -> str:
        """The path within the library, or all of it for a file outside."""
        return str(item.path).removeprefix(os.path.join(self.library.root, ""))


def joined(scenes: Iterable[Scene]) -> Scene:
    tiles, labels = list[Tile](), list[Label]()
    for more_tiles, more_labels in scenes:
        tiles += more_tiles
        labels += more_labels
    return tiles, labels


def abridged(text: str, width: int, end_share: float) -> str:
    """As `shortened`, but the middle goes: neighbors often start alike, and often end alike."""
    if cell_len(text := printable(text)) <= width:
        return text
    end = shortened(text, round(width * end_share), keep_end=True)
    return set_cell_size(text, max(width - cell_len(end), 0)) + end


def shortened(text: str, width: int, *, keep_end: bool = False) -> str:
    """Harmless text of at most `width` cells."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    if width < 1:
        return ""
    if keep_end:
        return "…" + set_cell_size(text[::-1], width - 1)[::-1]
    return set_cell_size(text, width - 1) + "…"
