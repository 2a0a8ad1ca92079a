"""A page of thumbnails with captions, as in the main grid and the tray."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePath
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.geometry import Region, Size

from tui_nav.browsing.listing import Item, Shape
from tui_nav.browsing.model import Page, ViewModel
from tui_nav.browsing.moves import marks, navigate
from tui_nav.browsing.state import Pane
from tui_nav.graphics.fitted import fit
from tui_nav.library.api import Library, show_tags
from tui_nav.tui.canvas import Tile
from tui_nav.tui.cards import (
    CARD_ASPECT,
    DASHED,
    DOUBLE,
    SOLID,
    THIN,
    Frame,
    Line,
    card_labels,
    divided,
    short_name,
)
from tui_nav.tui.panel import Clicked, PicturePanel, Scene, abridged, joined, shortened

TRAY_WIDTH = 18  # of one column of its cards


class ThumbnailPane(PicturePanel):
    """A subclass draws each of its images with `card`, which also makes it answer clicks."""

    PANE: ClassVar[Pane]
    INSET = 1

    def __init__(self, library: Library) -> None:
        super().__init__(library)
        self._targets: list[tuple[Region, int]] = []  # where each image can be clicked

    @property
    def room(self) -> Region:
        """All but the heading."""
        return Region(0, 1, self.size.width, self.size.height - 1)

    def page_of(self, model: ViewModel) -> Page:
        return model.tray if self.PANE is Pane.TRAY else model.images

    def redraw(self) -> None:
        self._targets = []
        super().redraw()

    def tiles_ahead(self) -> list[Tile]:
        targets, self._targets = self._targets, []
        tiles = super().tiles_ahead()
        self._targets = targets
        return tiles

    def in_lines(self, model: ViewModel, room: Region) -> Scene:
        page = self.page_of(model)
        return joined(
            self.card(index, item, place, model)
            for line, places in zip(page.lines, divided(room, page.shape), strict=False)
            for (index, item), place in zip(line, places, strict=False)
        )

    def card(
        self,
        index: int,
        item: Item,
        place: Region,
        model: ViewModel,
        *,
        below: Sequence[Text] = (),
        name: Callable[[int], str] | None = None,
        lift: float = 0,
    ) -> Scene:
        """The image at `index` of the pane's list, with its frame and caption, all within `place`.

        `below` are more lines under the caption. `name` gives another caption, for a width.
        A card that is not as tall as its place stands at the bottom, or with `lift` 1 at the top.
        """
        area = place.shrink((1, 1, 1 + len(below), 1))
        if not area:
            return [], []
        self._targets.append((place, index))
        if entry := item.entry:  # the frame closes in on a picture that is not as tall
            spare = area.height - fit((entry.width, entry.height), *area.size, self.cell).height
            under = round(spare * lift)
            place, area = (it.shrink((spare - under, 0, under, 0)) for it in (place, area))
        badges, path = self.badges(item, model), self.name_of(item)
        if tags := entry and show_tags(entry.tags):
            room = max(area.width // 2, area.width - cell_len(item.path.stem)) - badges.cell_len
            badges.append(f"{shortened(tags, room - 1)} ", self.ink("tag"))
        width = area.width - badges.cell_len
        words = name(width) if name else short_name(PurePath(path), width)
        if item.lead is not None:
            words = item.lead + abridged(item.path.name, width - len(item.lead), 0.75)
        frame, ink = self._frame(index, item, model)
        caption = Text.assemble(badges, (words, self.ink(ink)))
        lines = tuple(Line(it.plain, it.style, tuple(it.spans)) for it in (caption, *below))
        return [self.tile(item, area)], [*card_labels(place, lines, frame, self.ink(ink))]

    def _frame(self, index: int, item: Item, model: ViewModel) -> tuple[Frame | None, str]:
        """With its ink."""
        page, is_marked = self.page_of(model), item.path in model.state.marks
        if index == page.cursor and model.state.pane is self.PANE:
            return SOLID, "mark" if is_marked else "accent"
        if is_marked:
            return DOUBLE, "mark"
        if index in page.span:
            return DASHED, "mark"
        is_resting = index == page.cursor and model.state.pane is Pane.SIDE
        return THIN if is_resting and self.PANE is Pane.IMAGES else None, "muted"

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        for region, index in self._targets:
            if offset is not None and region.contains_point(offset):
                self.post_message(Clicked(partial(navigate.point_at, self.PANE, index)))
                if event.button == 3:
                    self.post_message(Clicked(marks.toggle_mark))
                elif event.chain == 2:
                    self.post_message(Clicked(navigate.enter))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(Clicked(partial(navigate.scroll, self.PANE, 1)))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(Clicked(partial(navigate.scroll, self.PANE, -1)))


class Tray(ThumbnailPane):
    PANE = Pane.TRAY
    INSET = 0

    def shape_in(self, room: Size) -> Shape:
        columns = max(1, room.width // TRAY_WIDTH)
        height = room.width / columns / CARD_ASPECT * self.cell[0] / self.cell[1]
        return Shape(columns, max(1, round((room.height - 1) / max(height, 1))))

    def draw(self, model: ViewModel) -> Scene:
        page = model.tray
        tiles, labels = self.in_lines(model, self.room)
        right = f"{page.number}/{page.pages}" if page.pages > 1 else ""
        title = f"{page.title} · {page.count}" if page.count else page.title
        labels.append(self.heading(title, right, active=model.state.pane is self.PANE))
        return tiles, labels
