"""A page of thumbnails with captions, as in the main grid and the tray."""

import math
from functools import partial
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.geometry import Region

from tui_nav.browsing.listing import Item, Shape
from tui_nav.browsing.model import Page, ViewModel
from tui_nav.browsing.moves import marks, navigate
from tui_nav.browsing.state import Pane
from tui_nav.library.api import Library
from tui_nav.text import byte_size
from tui_nav.tui.canvas import Label
from tui_nav.tui.panel import Clicked, PicturePanel, Scene, shortened

ASPECT = 1.45  # of a tile, between the two usual shapes of a photo
GAP = 1


class ThumbnailPane(PicturePanel):
    """The cursor lives in the captions, so moving it repaints no picture."""

    PANE: ClassVar[Pane]

    def __init__(self, library: Library) -> None:
        super().__init__(library)
        self._targets: list[tuple[Region, int]] = []  # where each image can be clicked

    @property
    def proportion(self) -> float:
        """Columns for each line of a tile."""
        return ASPECT * self.cell[1] / self.cell[0]

    def page_of(self, model: ViewModel) -> Page:
        return model.tray if self.PANE is Pane.TRAY else model.images

    def in_lines(self, model: ViewModel) -> Scene:
        page = self.page_of(model)
        (columns, lines), captions = page.shape, 2 if page.is_grouped else 1
        width = (self.size.width + GAP) // columns - GAP
        stride = self.size.height // lines  # with a blank line between, where those are spare
        height = min((self.size.height - 1) // lines - captions, math.ceil(width / self.proportion))
        left = (self.size.width + GAP - columns * (width + GAP)) // 2
        tiles, labels, self._targets = [], [], []
        for y, line in enumerate(page.lines):
            for x, (index, item) in enumerate(line):
                area = Region(left + x * (width + GAP), 1 + y * stride, width, height)
                name = self.name_of(item) if page.is_grouped else item.path.name
                tiles.append(self.tile(item, area))
                labels.append(
                    Label(area.x, area.bottom, self.caption(index, item, name, width, model))
                )
                if page.is_grouped:
                    labels.append(Label(area.x, area.bottom + 1, self._facts(item, width)))
                self._targets.append((area.grow((0, 0, captions, 0)), index))
        return tiles, labels

    def caption(
        self, index: int, item: Item, name: str, width: int, model: ViewModel, suffix: str = ""
    ) -> Text:
        page, badges = self.page_of(model), self.badges(item, model)
        is_cursor = index == page.cursor and (
            model.state.pane is self.PANE or self.PANE is Pane.IMAGES
        )
        pointer = "▸" if is_cursor else ""
        room = width - badges.cell_len - len(pointer + suffix)
        name = name if cell_len(name) <= room else name.removesuffix(item.path.suffix)
        caption = Text.assemble(pointer, badges, shortened(name, room, keep_end=True), suffix)
        caption.align("center", width)
        if (is_cursor and model.state.pane is self.PANE) or index in page.span:
            return Text(caption.plain, self.ink("cursor"))
        caption.stylize_before(self.ink("idle" if is_cursor else "muted"))
        return caption

    def _facts(self, item: Item, width: int) -> Text:
        entry = item.entry
        facts = f" {entry.width}×{entry.height} {byte_size(entry.bytes)}" if entry else ""
        text = Text.assemble(
            (item.note.text, self.ink("accent" if item.note.is_good else "warning")),
            (facts, self.ink("muted")),
        )
        text.align("center", width)
        return text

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

    @property
    def shape(self) -> Shape:
        columns = 2 if self.size.width < 50 else 3
        height = round((self.size.width / columns - GAP) / self.proportion)
        return Shape(columns, max(1, (self.size.height - 1) // (height + 1)))

    def draw(self, model: ViewModel) -> Scene:
        page = model.tray
        tiles, labels = self.in_lines(model)
        right = f"{page.number}/{page.pages}" if page.pages > 1 else ""
        title = f"{page.title} · {page.count}" if page.count else page.title
        labels.append(self.heading(title, right, active=model.state.pane is self.PANE))
        return tiles, labels + ([] if page.count else self.paragraph(page.advice, 2))
