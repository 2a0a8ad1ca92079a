"""The chromaticity diagram, with the strip of grays below it, its legend and a way to begin."""

from functools import lru_cache, partial

import numpy as np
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
OTHER_LINES = 4  # the heading, the strip of grays with its name, and the legend
GRAYS = {True: (40, 255), False: (0, 200)}  # the strip's ends, on a dark and a light background
SWATCH = (236, 170, 80), (110, 170, 236)
CURSOR, EMPTY = "◄►", "· "
GUIDE = "A map of your images by their main color. Arrows move ◄► on it."
REGION = "You see the images within the outline."
FIRST_KEYS = {
    "Tab": "images or map",
    "w": "search by words",
    "s": "find similar",
    "3": "hunt from memory",
    "5": "folders and days",
    "?": "all keys",
}
_BLACK, _WHITE = Color.from_rgb(0, 0, 0), Color.from_rgb(255, 255, 255)
# By whether the cell is at the left and at the right of a line of the outline.
_TOP = {(True, True): "╭╮", (True, False): "╭─", (False, True): "─╮", (False, False): "──"}
_SIDE = {(True, True): "││", (True, False): "│ ", (False, True): " │", (False, False): ""}
_BOTTOM = {(True, True): "╰╯", (True, False): "╰─", (False, True): "─╯", (False, False): "──"}
_FLAT = {(True, True): "[]", (True, False): "[ ", (False, True): " ]", (False, False): ""}


def diagram_for(terminal: Size) -> Diagram:
    """About a quarter of the width, and at most half of the height."""
    columns = _odd(min(max(terminal.width * 13 // 100, 11), 31))
    return Diagram(columns, _odd(min(columns, terminal.height // 2 + 1 - OTHER_LINES)))


def size_for(terminal: Size) -> Size:
    diagram = diagram_for(terminal)
    return Size(diagram.columns * CELL_WIDTH, diagram.rows + OTHER_LINES)


def _odd(cells: int) -> int:
    """The next odd number down, so that gray has a cell of its own in the middle."""
    return max(cells - 1, 0) | 1


class DiagramPane(Panel, TrueColors):
    def present(self, model: ViewModel | None) -> None:
        """Hundreds of cells take long to draw, and most moves leave them as they are."""
        before, self.model = self.model, model
        if not (before and model and _looks(before) == _looks(model)) or self.is_resized:
            self.redraw()

    def draw(self, model: ViewModel) -> Scene:
        if not isinstance(side := model.side, DiagramModel):
            return [], []
        labels = [self.heading("pick a color", active=model.state.pane is Pane.SIDE)]
        diagram, is_dark = side.diagram, self.app.current_theme.dark
        levels = np.linspace(*GRAYS[is_dark], diagram.columns, dtype=np.uint8)
        grays, is_filled = levels[None, :, None].repeat(3, axis=2), (side.counts > 0).tolist()
        for row, colors in enumerate(np.concatenate([diagram.colors(), grays]).tolist()):
            y = 1 + row + (row == diagram.rows)
            for column, color in enumerate(colors):
                glyphs = _glyphs(Cell(column, row), side)
                text = _painted(glyphs, tuple(color), is_filled[row][column], is_dark)
                labels.append(Label(column * CELL_WIDTH, y, text))
        return [], labels + self._notes(side, top=diagram.rows + OTHER_LINES - 1)

    def _notes(self, side: DiagramModel, top: int) -> list[Label]:
        """The legend, and as much more as there is room for."""
        width, muted = self.size.width, self.ink("muted")
        swatch = [("█", Style(color=Color.from_rgb(*it))) for it in SWATCH]
        lines = [Text.assemble(*swatch, (f" {side.filled}   {EMPTY}none", muted)), Text()]
        guide = Text(REGION if side.outline else GUIDE)
        guide.append(f"\nfind --region {side.key}" if side.key else "", muted)
        lines += guide.wrap(self.app.console, width)
        lines.append(Text())
        for key, meaning in FIRST_KEYS.items():
            lines.append(Text.assemble((f"{key:>5} ", self.ink("accent")), (meaning, muted)))
        above_strip = Label(0, top - 2, Text("black and white", muted))
        return [above_strip, *(Label(0, y, line) for y, line in enumerate(lines, top))]

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and 0 < offset.y < size_for(self.app.size).height - 1:
            column, row = offset.x // CELL_WIDTH, offset.y - 1
            self.post_message(Clicked(partial(navigate.point_at_side, column, row)))


def _looks(model: ViewModel) -> object:
    if not isinstance(side := model.side, DiagramModel):
        return None
    return side.filled, side.key, side.counts.tobytes(), side.cursor, side.outline, model.state.pane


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
    return ""


@lru_cache(maxsize=4096)
def _painted(glyphs: str, rgb: tuple[int, int, int], is_filled: bool, is_dark: bool) -> Text:
    """An empty cell keeps only a dot of its color, to steer by."""
    color, (red, green, blue) = Color.from_rgb(*rgb), rgb
    if glyphs == CURSOR:
        ink, paper = (_BLACK, _WHITE) if is_dark else (_WHITE, _BLACK)
        return Text(glyphs, Style(color=ink, bgcolor=paper, bold=True))
    if not is_filled:
        return Text(glyphs) if glyphs else Text(EMPTY, Style(color=color, bold=True))
    ink = _BLACK if 3 * red + 6 * green + blue > 1250 else _WHITE
    return Text(glyphs or "  ", Style.from_color(ink, color))
