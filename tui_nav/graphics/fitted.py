"""A picture fitted to a box of cells: as blocks or as pixels."""

from dataclasses import dataclass
from itertools import count, product
from typing import NamedTuple

from PIL import Image

from tui_nav.graphics import iterm2, kitty, sixel
from tui_nav.graphics.blocks import Blocks
from tui_nav.graphics.palette import quantize, smoothness
from tui_nav.graphics.terminal import Cell, Terminal

STRETCH = 0.05  # how far a picture's shape may give, so that it fills whole cells

# Pixels travel in patches of at most this size, each with its own palette. A key can cut in
# between two of them, and xterm crops any picture beyond 1,000 pixels.
PATCH_COLUMNS, PATCH_ROWS, PATCH_PIXELS = 64, 2 * sixel.BAND, 1000
# For a photograph of one patch, whose detail hides the steps. Sixel's cost grows with its colors.
THUMBNAIL_COLORS = {"kitty": 128, "sixel": 48}
DRAWING = 0.7  # the share of smooth areas, above which a picture is taken for a drawing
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
        if terminal.is_konsole and (columns > PATCH_COLUMNS or rows > PATCH_ROWS):
            columns = max(columns - 1, 1)  # the column that it erases may be another pane's
        self.box = fit(image.size, columns, rows, terminal.cell)
        self._terminal = terminal
        size = terminal.pixels(self.box.width, self.box.height)
        if image.width > 2 * size[0]:  # do not keep a whole original
            image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
        self.patches = [] if terminal.protocol == "blocks" else _cut(self.box, terminal)
        self._image: Image.Image | None = image
        self._blocks: Blocks | None = None
        self.weight = 1000 + 80 * self.box.width * self.box.height
        """Roughly the bytes of memory that it will take."""
        if self.patches:
            self.weight += 4 * image.width * image.height + 2 * size[0] * size[1]

    def blocks(self) -> Blocks:
        """Made when first asked for, since pixels that are ready in time need none."""
        if self._blocks is None:
            assert self._image is not None
            self._blocks = Blocks(self._image, *self.box[2:], self._terminal.truecolor)
            self._image = self._image if self.patches else None
        return self._blocks

    def encode(self, patch: Patch) -> None:
        """Fill in one of `patches`. Slow, so not for the UI thread."""
        terminal, part = self._terminal, self._part(patch)
        fine = self.box.width > PATCH_COLUMNS or self.box.height > PATCH_ROWS
        patch.pixels = part.width * part.height
        if terminal.protocol == "iterm2":
            patch.data = iterm2.encode(part, patch.box.width, patch.box.height, fine=fine)
            return
        is_drawing = smoothness(part) > DRAWING
        colors = 256 if fine or is_drawing else THUMBNAIL_COLORS[terminal.protocol]
        if terminal.protocol == "sixel":
            patch.data = sixel.encode(quantize(part, min(colors, terminal.sixel_colors)))
        elif is_drawing and len(exact := kitty.encode(part)) < patch.pixels * LOSSLESS_BYTES:
            patch.data = exact
        else:
            patch.data = kitty.encode(quantize(part, colors))

    def _part(self, patch: Patch) -> Image.Image:
        image, is_whole = self._image, len(self.patches) == 1
        assert image is not None
        x, y, columns, rows = patch.box.moved(-self.box.x, -self.box.y)
        width, height = self._terminal.pixels(columns, rows)
        if self._terminal.protocol == "sixel":
            height = max(height - height % sixel.BAND, 1)
        elif is_whole and image.width <= width and not self._terminal.is_konsole:
            return image  # the terminal enlarges it
        source = (
            x * image.width / self.box.width,
            y * image.height / self.box.height,
            (x + columns) * image.width / self.box.width,
            (y + rows) * image.height / self.box.height,
        )
        # Hamming shrinks as sharply at half the cost, but enlarges badly.
        is_quick = is_whole and image.width >= width
        method = Image.Resampling.HAMMING if is_quick else Image.Resampling.LANCZOS
        return image.resize((width, height), method, source)


def fit(size: tuple[int, int], columns: int, rows: int, cell: Cell) -> Box:
    """Return the largest box of whole cells with the shape of `size` pixels.

    A thumbnail stands on its caption, so that none is taken for the one below. Others are centered.
    """
    columns_a_row = size[0] / size[1] * cell[1] / cell[0]
    height = max(min(rows, int(columns * (1 + STRETCH) / columns_a_row)), 1)
    width = max(min(columns, round(height * columns_a_row)), 1)
    top = rows - height if rows <= PATCH_ROWS else (rows - height) // 2
    return Box((columns - width) // 2, top, width, height)


def _cut(box: Box, terminal: Terminal) -> list[Patch]:
    if terminal.overlays and terminal.name.startswith("xterm.js"):
        return [Patch(box)]  # its cells end between pixels, where patches would leave seams
    columns = max(min(PATCH_COLUMNS, int(PATCH_PIXELS / terminal.cell[0])), 1)
    corners = product(range(0, box.height, PATCH_ROWS), range(0, box.width, columns))
    return [
        Patch(
            Box(box.x + x, box.y + y, min(columns, box.width - x), min(PATCH_ROWS, box.height - y))
        )
        for y, x in corners
    ]
