"""Let Textual lay out and clip pictures without ever drawing them.

A canvas fills its tiles with the character HOLE. Whatever of that is left after dialogs and
borders have been composed on top is not written, but reported to the painter.
"""

import re
from collections.abc import Iterator, Mapping

from rich.cells import cell_len
from rich.color import ColorSystem
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from textual._compositor import ChopsUpdate, CompositorUpdate, LayoutUpdate
from textual.strip import Strip

from tui_nav.graphics.painter import Painter, move_to

HOLE = "\N{BRAILLE PATTERN BLANK}"
_STRETCHES = re.compile(f"{HOLE}+|[^{HOLE}]+")


class UpdateAroundHoles(CompositorUpdate):
    """One of Textual's screen updates, less its holes."""

    def __init__(self, update: LayoutUpdate | ChopsUpdate, painter: Painter) -> None:
        self._update = update
        self._painter = painter

    def render_segments(self, console: Console) -> str:
        colors = console._color_system or ColorSystem.TRUECOLOR
        pieces, cursor = [], None
        for x, y, (content, style, _) in _segments(self._update):
            style = style or Style.null()
            for text in _STRETCHES.findall(content):
                stop = x + cell_len(text)
                if text[0] == HOLE:
                    paper = Strip.render_ansi(style.background_style, colors)
                    self._painter.hole(y, x, stop, f"\x1b[0;{paper}m")
                else:
                    self._painter.text(y, x, stop)
                    if self._painter.terminal.is_konsole:
                        self._painter.edges[x, y] = Strip.render_style(style, text[0], colors)
                    if cursor != (x, y):
                        pieces.append(move_to(x, y))
                    pieces.append(Strip.render_style(style, text, colors))
                    cursor = stop, y
                x = stop
        return "".join(pieces)


def _segments(update: LayoutUpdate | ChopsUpdate) -> Iterator[tuple[int, int, Segment]]:
    """Yield the segments that the update touches: whole, so as to split no wide character."""
    lines: list[tuple[int, int, int, Mapping[int, Strip | None]]]
    if isinstance(update, LayoutUpdate):
        start, stop = update.region.column_span
        lines = [
            (y, start, stop, {start: Strip.join(line)})
            for y, line in enumerate(update.strips, update.region.y)
        ]
    else:
        lines = [(y, start, stop, update.chops[y]) for y, start, stop in update.spans]
    for y, start, stop, strips in lines:
        for x, strip in strips.items():
            for segment in strip or ():
                end = x + segment.cell_length
                if x < stop and end > start:
                    yield x, y, segment
                x = end
