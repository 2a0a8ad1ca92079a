"""The chromaticity diagram, with the strip of grays below it."""

from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray
from rich.color import Color
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size

from tui_nav.browsing.model import DiagramModel, ViewModel
from tui_nav.browsing.moves import navigate
from tui_nav.browsing.state import Pane
from tui_nav.search.diagram import Cell, Diagram
from tui_nav.tui.canvas import Label, TrueColors
from tui_nav.tui.panel import Clicked, Panel, Scene

CELL_WIDTH = 2  # characters, which makes a cell square
OTHER_LINES = 3  # the heading, a gap and the strip of grays
EMPTY_STRENGTH = 0.68  # of its color, for a cell that holds no image
CURSOR = "▐▌"
# By whether the cell is at the left and at the right of a line of the outline.
_TOP = {(True, True): "╭╮", (True, False): "╭─", (False, True): "─╮", (False, False): "──"}
_SIDE = {(True, True): "││", (True, False): "│ ", (False, True): " │", (False, False): ""}
_BOTTOM = {(True, True): "╰╯", (True, False): "╰─", (False, True): "─╯", (False, False): "──"}
_FLAT = {(True, True): "[]", (True, False): "[ ", (False, True): " ]", (False, False): ""}


def size_for(terminal: Size) -> Size:
    """About a quarter of the width, and at most half of the height."""
    columns = _odd(min(max(terminal.width * 13 // 100, 11), 31))
    rows = _odd(min(columns, terminal.height // 2 - OTHER_LINES))
    return Size(columns * CELL_WIDTH, rows + OTHER_LINES)


def _odd(cells: int) -> int:
    """The next odd number down, so that gray has a cell of its own in the middle."""
    return max(cells - 1, 0) | 1


class DiagramPane(Panel, TrueColors):
    _drawn = Size()

    @property
    def diagram(self) -> Diagram:
        return Diagram(_odd(self.size.width // CELL_WIDTH), _odd(self.size.height - OTHER_LINES))

    def present(self, model: ViewModel | None) -> None:
        """Hundreds of cells take long to draw, and most moves leave them as they are."""
        before, self.model = self.model, model
        if not (before and model and _looks(before) == _looks(model)) or self.size != self._drawn:
            self.redraw()

    def draw(self, model: ViewModel) -> Scene:
        self._drawn = self.size
        if not isinstance(side := model.side, DiagramModel):
            return [], []
        labels = [self.heading(side.title, active=model.state.pane is Pane.SIDE)]
        for row, colors in enumerate(self._colors(side).tolist()):
            y = 1 + row + (row == side.diagram.rows)
            for column, color in enumerate(colors):
                labels.append(
                    Label(
                        column * CELL_WIDTH, y, _painted(_glyphs(Cell(column, row), side), *color)
                    )
                )
        return [], labels

    def _colors(self, side: DiagramModel) -> NDArray[np.uint8]:
        diagram = side.diagram
        grays = np.linspace(0, 255, diagram.columns)[None, :, None].repeat(3, axis=2)
        backdrop = np.array(self.background_colors[1].rgb)
        strengths = np.where(side.counts[:-1, :, None] > 0, 1, EMPTY_STRENGTH)
        colors = backdrop + (diagram.colors() - backdrop) * strengths
        return np.concatenate([colors, grays]).astype(np.uint8)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y:
            column, row = offset.x // CELL_WIDTH, offset.y - 1
            self.post_message(Clicked(partial(navigate.point_at_side, column, row)))


def _looks(model: ViewModel) -> object:
    if not isinstance(side := model.side, DiagramModel):
        return None
    return side.title, side.counts.tobytes(), side.cursor, side.outline, model.state.pane


def _glyphs(cell: Cell, side: DiagramModel) -> str:
    if cell == side.cursor:
        return CURSOR
    if side.outline:
        first, last = side.outline
        if first.column <= cell.column <= last.column and first.row <= cell.row <= last.row:
            line = {first.row: _TOP, last.row: _BOTTOM}.get(cell.row, _SIDE)
            line = _FLAT if first.row == last.row else line
            if glyphs := line[cell.column == first.column, cell.column == last.column]:
                return glyphs
    return "· " if side.counts[cell.row, cell.column] and cell.row == side.diagram.rows else "  "


@lru_cache(maxsize=4096)
def _painted(glyphs: str, red: int, green: int, blue: int) -> Text:
    level = 0 if 3 * red + 6 * green + blue > 1250 else 255
    return Text(
        glyphs,
        Style.from_color(Color.from_rgb(level, level, level), Color.from_rgb(red, green, blue)),
    )
