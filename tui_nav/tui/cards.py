"""A card is a picture's place on the screen: room for a frame, the picture and its captions.

Frames and captions lie outside the picture, so changing them repaints none of it.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePath
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Span, Text
from textual.geometry import Region, Size

from tui_nav.browsing.listing import Shape
from tui_nav.text import dotted
from tui_nav.tui.canvas import Label
from tui_nav.tui.panel import shortened

CARD_LINES = 9  # the usual height
CARD_ASPECT = 1.15  # of a card in pixels, which suits both ways of holding a camera
LEAST_NAME = 5  # cells that a caption keeps for the file's name, however long the folder's is


class Frame(NamedTuple):
    """The left, middle and right glyph of each line. Frames differ in shape, not only in color."""

    top: str
    side: str
    bottom: str

    def around(self, region: Region, ink: Style, inner: Sequence[Text] = ()) -> list[Label]:
        """`inner` fills the last lines, between the frame's left and right."""
        fill = region.width - 2
        labels = [Label(region.x, region.y, Text(_line(self.top, fill), ink))]
        last = inner or [Text(self.bottom[1] * fill, ink)]
        left, right = Text(self.side[0], ink), Text(self.side[2], ink)
        for y in range(region.y + 1, region.bottom - len(last)):
            labels += Label(region.x, y, left), Label(region.right - 1, y, right)
        for y, text in enumerate(last, region.bottom - len(last)):
            glyphs = self.bottom if y == region.bottom - 1 else self.side
            line = Text.assemble((glyphs[0], ink), text, (glyphs[2], ink))
            labels.append(Label(region.x, y, line))
        return labels


SOLID = Frame("▗▄▖", "▐ ▌", "▐ ▌")
DOUBLE = Frame("╔═╗", "║ ║", "╚═╝")
DASHED = Frame("┏╍┓", "╏ ╏", "┗╍┛")
THIN = Frame("╭─╮", "│ │", "╰─╯")


class Line(NamedTuple):
    """A text that can be a key."""

    plain: str
    style: Style | str
    spans: tuple[Span, ...]

    def centered(self, width: int, fill: str = " ", ink: Style | str = "") -> Text:
        text = Text(self.plain, self.style, spans=list(self.spans))
        text.truncate(width, overflow="ellipsis")
        spare = width - text.cell_len
        left, right = fill * (spare // 2), fill * (spare - spare // 2)
        if left:
            left, right = f"{left[1:]} ", f" {right[1:]}"
        return Text.assemble((left, ink), text, (right, ink))


@lru_cache(maxsize=512)
def card_labels(
    place: Region, lines: tuple[Line, ...], frame: Frame | None, ink: Style
) -> Sequence[Label]:
    """All of a card but its picture. A move leaves most cards as they are."""
    width = place.width - 2
    texts = [line.centered(width) for line in lines]
    if frame is None:
        return [Label(place.x + 1, y, it) for y, it in enumerate(texts, place.bottom - len(texts))]
    if frame is SOLID:
        texts = [Text(it.plain, ink + Style(reverse=True)) for it in texts]
    else:
        texts[-1] = lines[-1].centered(width, frame.bottom[1], ink)
    return frame.around(place, ink, texts)


@lru_cache(maxsize=32)
def box_labels(
    region: Region,
    title: str,
    ink: Style,
    title_ink: Style,
    footer: str = "",
    status: tuple[str, Style | str] = ("", ""),
) -> Sequence[Label]:
    """A thin frame around several cards. The status, with its ink, stands opposite the title.

    Without a footer, a long title goes on at the foot.
    """
    width = region.width - 2
    if footer:
        footer = _whole_terms(footer, width - 4)
    elif not status[0]:
        title, rest_of_title = _broken(title, width - 4)
        footer, _ = _broken(rest_of_title, width - 4)

    def rule(left: str, right: str = "") -> Text:
        right = shortened(f" {right} ", width - 2) if right else ""
        left = f" {shortened(left, width - cell_len(right) - 4)} " if left else ""
        fill = "─" * (width - cell_len(left + right) - 2)
        parts = ("─", ink), (left, title_ink), (fill, ink), (right, status[1]), ("─", ink)
        return Text.assemble(*parts)

    top, *rest = THIN.around(region, ink, [rule(footer)])
    return [Label(top.x, top.y, top.text[:1] + rule(title, status[0]) + top.text[-1:]), *rest]


def _whole_terms(text: str, width: int) -> str:
    """Those that have no room are counted, not cut."""
    terms = text.split(" · ")
    fewer = (dotted(*terms[:it], f"+{len(terms) - it}") for it in range(len(terms) - 1, 0, -1))
    return next((it for it in (text, *fewer) if cell_len(it) <= width), terms[0])


def _broken(text: str, width: int) -> tuple[str, str]:
    """After the last of its phrases that has room."""
    gaps = [
        it for it in re.finditer(r" · |[,:] |\Z", text) if cell_len(text[: it.start()]) <= width
    ]
    return (text[: gaps[-1].start()], text[gaps[-1].end() :]) if gaps else (text, "")


def _line(glyphs: str, fill: int) -> str:
    return glyphs[0] + glyphs[1] * fill + glyphs[2]


def shape_for(room: Size, lines: int, cell: tuple[float, float]) -> Shape:
    """As many columns as suit so many lines of cards. `cell` is a character's size in pixels."""
    width = max(room.height / lines, 1) * CARD_ASPECT * cell[1] / cell[0]
    return Shape(max(1, int(room.width / width + 0.6)), lines)


def divided(room: Region, shape: Shape) -> list[list[Region]]:
    """The places of the cards, line by line. The first lines take what is left over."""
    width = room.width // shape.columns
    left = room.x + room.width % shape.columns // 2
    height, taller = divmod(room.height, shape.lines)
    return [
        [
            Region(
                left + x * width, room.y + y * height + min(y, taller), width, height + (y < taller)
            )
            for x in range(shape.columns)
        ]
        for y in range(shape.lines)
    ]


@lru_cache(maxsize=256)
def short_name(path: PurePath, width: int) -> str:
    """The folder and the name, never the suffix. The folder, which may be a label, is cut last."""
    if not (folder := path.parent.name):
        return shortened(path.stem, width, keep_end=True)
    folder = shortened(folder, width - 1 - min(cell_len(path.stem), LEAST_NAME))
    lead = f"{folder}/" if folder else ""
    return lead + shortened(path.stem, width - cell_len(lead), keep_end=True)
