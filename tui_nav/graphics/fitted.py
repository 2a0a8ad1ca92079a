"""A picture fitted to a box of cells: as blocks at once, and as pixels on request."""

from dataclasses import dataclass
from itertools import count, product
from typing import NamedTuple

from PIL import Image

from tui_nav.graphics import kitty, sixel
from tui_nav.graphics.blocks import Blocks
from tui_nav.graphics.palette import is_smooth, quantize
from tui_nav.graphics.terminal import Terminal

STRETCH = 0.05  # how far a picture's shape may give, so that it fills whole cells

# Pixels travel in patches of at most this size, each with its own palette. A key can cut in
# between two of them, and xterm crops any picture beyond 1,000 pixels.
PATCH_COLUMNS, PATCH_ROWS, PATCH_PIXELS = 64, 2 * sixel.BAND, 1000
THUMBNAIL_COLORS = 128  # for a picture of one patch, whose detail hides the steps
LOSSLESS_BYTES = 0.75  # a pixel; what compresses this well needs no palette

_serials = count(1)


class Box(NamedTuple):
    """A rectangle of cells."""

    x: int
    y: int
    width: int
    height: int

    def moved(self, x: int, y: int) -> "Box":
        return Box(self.x + x, self.y + y, self.width, self.height)


@dataclass(eq=False)
class Patch:
    """A part of a picture, and its pixels in the terminal's protocol once they are encoded."""

    box: Box
    pixels: int = 0
    data: str = ""


class FittedPicture:
    """An RGB image, fitted into `columns` by `rows` cells."""

    def __init__(self, image: Image.Image, columns: int, rows: int, terminal: Terminal) -> None:
        self.serial = next(_serials)
        if terminal.protocol == "sixel" and terminal.name.startswith("Konsole"):
            columns = max(columns - 1, 1)  # it also erases the column right of a Sixel
        self.box = fit(image.size, columns, rows, terminal.cell)
        self._terminal = terminal
        size = self.box.width * terminal.cell[0], self.box.height * terminal.cell[1]
        if image.width > 2 * size[0]:  # do not keep a whole original
            image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
        self.blocks = Blocks(image, self.box.width, self.box.height, terminal.truecolor)
        self.patches = [] if terminal.protocol == "blocks" else _cut(self.box, terminal.cell)
        self._image = image if self.patches else None
        self.weight = 1000 + 80 * self.box.width * self.box.height
        """Roughly the bytes of memory that it will take."""
        if self.patches:
            self.weight += 4 * image.width * image.height + 2 * size[0] * size[1]

    def encode(self, patch: Patch) -> None:
        """Fill in one of `patches`. Slow, so not for the UI thread."""
        image, terminal = self._image, self._terminal
        assert image is not None
        x, y, columns, rows = patch.box.moved(-self.box.x, -self.box.y)
        width, height = columns * terminal.cell[0], rows * terminal.cell[1]
        if terminal.protocol == "sixel":
            height = max(height - height % sixel.BAND, 1)
        elif len(self.patches) == 1 and image.width < width:  # the terminal can enlarge it
            width, height = image.width, max(round(height * image.width / width), 1)
        source = (
            x * image.width / self.box.width,
            y * image.height / self.box.height,
            (x + columns) * image.width / self.box.width,
            (y + rows) * image.height / self.box.height,
        )
        part = image.resize((width, height), Image.Resampling.LANCZOS, source)
        patch.pixels = width * height
        smooth = is_smooth(part)
        colors = THUMBNAIL_COLORS if len(self.patches) == 1 and not smooth else 256
        if terminal.protocol == "sixel":
            patch.data = sixel.encode(quantize(part, min(colors, terminal.sixel_colors)))
        elif smooth and len(exact := kitty.encode(part)) < patch.pixels * LOSSLESS_BYTES:
            patch.data = exact
        else:
            patch.data = kitty.encode(quantize(part, colors))


def fit(size: tuple[int, int], columns: int, rows: int, cell: tuple[int, int]) -> Box:
    """Return the largest box of whole cells with the shape of `size` pixels.

    A thumbnail stands on its caption, so that none is taken for the one below. Others are centered.
    """
    columns_a_row = size[0] / size[1] * cell[1] / cell[0]
    height = max(min(rows, int(columns * (1 + STRETCH) / columns_a_row)), 1)
    width = max(min(columns, round(height * columns_a_row)), 1)
    top = rows - height if rows <= PATCH_ROWS else (rows - height) // 2
    return Box((columns - width) // 2, top, width, height)


def _cut(box: Box, cell: tuple[int, int]) -> list[Patch]:
    columns = max(min(PATCH_COLUMNS, PATCH_PIXELS // cell[0]), 1)
    corners = product(range(0, box.height, PATCH_ROWS), range(0, box.width, columns))
    return [
        Patch(
            Box(box.x + x, box.y + y, min(columns, box.width - x), min(PATCH_ROWS, box.height - y))
        )
        for y, x in corners
    ]
