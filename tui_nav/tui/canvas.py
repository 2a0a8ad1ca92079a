"""The widget that every view draws its pictures on."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from PIL.Image import Image
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from tui_nav.errors import PictureError
from tui_nav.graphics.blocks import GLYPHS, to_blocks
from tui_nav.tui.picture_app import PictureApp


@dataclass(frozen=True)
class Tile:
    """A picture and its place. Equal keys mean the same pixels."""

    key: Hashable
    region: Region
    load: Callable[[tuple[int, int]], Image] = field(compare=False)


@dataclass(frozen=True)
class Label:
    """One line of text beside the tiles."""

    x: int
    y: int
    text: Text


class Canvas(Widget):
    _tiles: Sequence[Tile] = ()
    _labels: Sequence[Label] = ()
    _pictures: dict[tuple[Hashable, Size], list[Strip]]

    @property
    def cell(self) -> tuple[int, int]:
        return cast("PictureApp[Any]", self.app).terminal.cell

    @property
    def settled(self) -> bool:
        return all((tile.key, tile.region.size) in self._pictures for tile in self._tiles)

    def show(self, tiles: Sequence[Tile], labels: Sequence[Label]) -> None:
        known = self._pictures if self._tiles else {}
        wanted = {(tile.key, tile.region.size): tile for tile in tiles if tile.region.area}
        self._pictures = {key: known[key] for key in wanted if key in known}
        self._tiles, self._labels = list(wanted.values()), labels
        self.run_worker(self._load, thread=True, group="pictures")
        self.refresh()

    def _load(self) -> None:
        tiles, pictures = self._tiles, self._pictures
        for tile in tiles:
            if tiles is self._tiles and (tile.key, tile.region.size) not in pictures:
                pictures[tile.key, tile.region.size] = self._strips(tile)
        self.refresh()

    def _strips(self, tile: Tile) -> list[Strip]:
        width, height = tile.region.size
        box = width * self.cell[0], height * self.cell[1]
        try:
            image = tile.load(box)
        except PictureError as error:
            return [Strip([Segment(str(error))]).crop(0, width)]
        scale = min(box[0] / image.width, box[1] / image.height)
        columns = max(1, round(image.width * scale / self.cell[0]))
        blocks = to_blocks(image, columns, max(1, round(image.height * scale / self.cell[1])))
        margin = Segment(" " * ((width - columns) // 2), Style())
        return [
            Strip(
                [margin]
                + [
                    Segment(GLYPHS[g], Style.from_color(Color.from_rgb(*i), Color.from_rgb(*p)))
                    for g, i, p in zip(*row, strict=True)
                ]
            )
            for row in zip(blocks.glyphs, blocks.ink, blocks.paper, strict=True)
        ]

    def render_line(self, y: int) -> Strip:
        parts = [
            (label.x, Strip(label.text.render(self.app.console)))
            for label in self._labels
            if label.y == y
        ]
        for tile in self._tiles:
            strips = self._pictures.get((tile.key, tile.region.size), [])
            if 0 <= y - tile.region.y < len(strips):
                parts.append((tile.region.x, strips[y - tile.region.y]))
        line = Strip([])
        for x, strip in sorted(parts, key=lambda part: part[0]):
            line = Strip.join([line.adjust_cell_length(x), strip])
        return line.adjust_cell_length(self.size.width).apply_style(self.rich_style)
