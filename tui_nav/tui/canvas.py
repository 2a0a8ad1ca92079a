"""The widget that every view draws its pictures on."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import field
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, cast

from PIL.Image import Image
from rich.console import Console
from rich.segment import Segment
from rich.text import Text
from textual import events, on
from textual.filter import LineFilter, Monochrome, NoColor
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui_nav.frozen import frozen
from tui_nav.graphics.cache import CacheKey, Load
from tui_nav.graphics.fitted import Box, FittedPicture
from tui_nav.graphics.painter import Spot
from tui_nav.tui.pictures.app import PictureApp, PictureWidget
from tui_nav.tui.pictures.holes import HOLE

Segments = tuple[Segment, ...]


@frozen
class Tile:
    """A picture and its area in the content area. Equal keys mean the same pixels.

    `load` gets the size of the area in pixels and returns an RGB image of any size, or raises
    PictureError. It is called on worker threads, up to two at a time.
    """

    key: Hashable
    region: Region
    load: Callable[[tuple[int, int]], Image] = field(compare=False)

    @property
    def cache_key(self) -> CacheKey:
        return CacheKey(self.key, *self.region.size)


class Label(NamedTuple):
    """One line of text beside the tiles."""

    x: int
    y: int
    text: Text


class TrueColors(Widget):
    """A widget whose colors are its content, so NO_COLOR leaves them alone."""

    def get_line_filters(self) -> Sequence[LineFilter]:
        filters = super().get_line_filters()
        return [each for each in filters if not isinstance(each, Monochrome | NoColor)]


class Canvas(PictureWidget):
    """Shows tiles and labels, in whichever way the terminal allows."""

    _tiles: Sequence[Tile] = ()
    _labels: Sequence[Label] = ()
    _parts: frozenset[tuple[int, int, Segments]] = frozenset()  # y, x, content
    _lines: Mapping[int, Sequence[tuple[int, Segments]]] = {}  # the same by y, from left to right
    _rendered: Mapping[int, tuple[Text, Segments]] = {}  # the labels' texts, by identity
    _in_text: Sequence[FittedPicture | str | None] = ()

    @property
    def cell(self) -> tuple[float, float]:
        """The width and height of a character cell, in pixels."""
        return self._host.terminal.cell

    @property
    def settled(self) -> bool:
        """Whether every tile has its picture, or its reason for having none."""
        return all(self._host.cache.get(tile.cache_key) is not None for tile in self._tiles)

    def show(self, tiles: Sequence[Tile], labels: Sequence[Label]) -> None:
        """Replace the whole scene. Only what differs is painted."""
        tiles, host = _with_room(tiles), self._host
        if tiles != self._tiles:
            host.canvases.add(self)
            host.cache.want(self, _loads(tiles), lambda: _loads(_with_room(self.tiles_ahead())))
            host.scheduler.note_change()
            host.scheduler.paint_in(0)
        self._tiles, self._labels = tiles, labels
        self._compose_parts()

    def tiles_ahead(self) -> Sequence[Tile]:
        """Return the tiles that are likely to be shown next. Called when there is time for them."""
        return ()

    def spots(self) -> Iterator[Spot]:
        content = self.content_region
        for tile in self._tiles:
            region, picture = (
                tile.region.translate(content.offset),
                self._host.cache.get(tile.cache_key),
            )
            if not isinstance(picture, str):
                # A tile that sticks out of the canvas stays blank.
                fits = content.contains_region(region)
                yield Spot(Box(*region.intersection(content)), picture if fits else None)

    def pictures_loaded(self) -> None:
        if self._in_text != [self._as_text(tile) for tile in self._tiles]:
            self._compose_parts()

    def render_line(self, y: int) -> Strip:
        segments, end = list[Segment](), 0
        for x, content in self._lines.get(y, ()):
            if x >= end:
                segments += Segment(" " * (x - end)), *content
                end = x + Segment.get_line_length(list(content))
        line = Strip([segment for segment in segments if segment.text], end)
        return line.adjust_cell_length(self.size.width).apply_style(self.visual_style.rich_style)

    @on(events.Unmount)
    def _give_up_pictures(self) -> None:
        self._host.canvases.discard(self)
        self._host.cache.want(self, {}, dict)

    @property
    def _host(self) -> PictureApp[Any]:
        return cast("PictureApp[Any]", self.app)

    def _as_text(self, tile: Tile) -> FittedPicture | str | None:
        """Return what Textual has to draw itself: a failure, or without a terminal a picture."""
        result = self._host.cache.get(tile.cache_key)
        return result if isinstance(result, str) or self.app.is_headless else None

    def _compose_parts(self) -> None:
        console = self.app.console
        self._in_text = [self._as_text(tile) for tile in self._tiles]
        known, texts = self._rendered, {id(label.text): label.text for label in self._labels}
        self._rendered = {
            key: known.get(key) or (it, _segments(it, console)) for key, it in texts.items()
        }
        parts = {(label.y, label.x, self._rendered[id(label.text)][1]) for label in self._labels}
        for tile, content in zip(self._tiles, self._in_text, strict=True):
            x, y, width, height = tile.region
            if content is None:
                hole = (Segment(HOLE * width),)
                parts.update((row, x, hole) for row in range(y, y + height))
            elif isinstance(content, str):
                lines = _placeholder(content, width, height, console)
                parts.update(
                    (row, x, _segments(line, console)) for row, line in enumerate(lines, y)
                )
            else:
                x, y = x + content.box.x, y + content.box.y
                parts.update(
                    (row, x, line) for row, line in enumerate(_styled(content, console), y)
                )
        changed, self._parts = parts ^ self._parts, frozenset(parts)
        self._lines = {
            y: [part[1:] for part in line]
            for y, line in groupby(sorted(parts, key=itemgetter(0, 1)), itemgetter(0))
        }
        if parts and changed == parts:  # it was blank
            self.refresh()
        elif changed:
            self.refresh(
                *(Region(x, y, Segment.get_line_length(list(part)), 1) for y, x, part in changed)
            )


def _with_room(tiles: Sequence[Tile]) -> list[Tile]:
    return [tile for tile in tiles if tile.region.width > 0 and tile.region.height > 0]


def _loads(tiles: Sequence[Tile]) -> dict[CacheKey, Load]:
    return {tile.cache_key: tile.load for tile in tiles}


def _segments(text: Text, console: Console) -> Segments:
    if text.spans:
        return tuple(text.render(console))
    # Text.render would leave out the style.
    return (Segment(text.plain, console.get_style(text.style, default="none")),)


def _placeholder(message: str, width: int, height: int, console: Console) -> list[Text]:
    printable = "".join(char if char.isprintable() else " " for char in message)
    lines = list(Text(printable).wrap(console, width, justify="center"))[:height]
    shade = Text(("· " * width)[:width], "dim")
    above = (height - len(lines)) // 2
    return [shade] * above + lines + [shade] * (height - above - len(lines))


@lru_cache(maxsize=64)
def _styled(picture: FittedPicture, console: Console) -> list[Segments]:
    """Return the blocks as Rich segments, for tests and SVG screenshots."""
    return [_segments(Text.from_ansi(line), console) for line in picture.blocks().lines]
