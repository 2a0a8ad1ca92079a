"""Draw a picture with block characters, two colors to a cell."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tui_nav.graphics.palette import Colors, Numbers, nearest_of_256, squared_difference

SAMPLES = 8  # along each side of a cell
FLAT = 6  # two colors that differ by less in every channel pass for one, at half the bytes
GRAIN = 0.02  # how much the contrast within a shade counts against it

_Y, _X = np.mgrid[:SAMPLES, :SAMPLES]
_TOP, _LEFT = _Y < SAMPLES // 2, _X < SAMPLES // 2
# A shape's inverse is the same shape with its colors swapped, so it needs no entry.
_SHAPES = {
    **{glyph: SAMPLES - eighths <= _Y for eighths, glyph in enumerate("▁▂▃▄▅▆▇", 1)},
    **{glyph: eighths > _X for eighths, glyph in enumerate("▏▎▍▌▋▊▉", 1)},
    "▘": _TOP & _LEFT,
    "▝": _TOP & ~_LEFT,
    "▖": ~_TOP & _LEFT,
    "▗": ~_TOP & ~_LEFT,
    "▚": _TOP == _LEFT,
}
_SHADES = {"░": 0.25, "▒": 0.5}  # the share of ink
_SPACE = len(_SHAPES)
_INKED = np.array([shape.ravel() for shape in _SHAPES.values()], np.float32)
_SHARE = _INKED.mean(axis=1, keepdims=True)
# A cell's product with a row, squared, is the variance that this shape explains. The last row
# gives the cell's mean, so that one matrix product does all the work.
_BASIS = np.vstack([(_INKED - _SHARE) / np.sqrt(_SHARE * (1 - _SHARE)), np.ones_like(_INKED[0])])
_BASIS = np.ascontiguousarray(_BASIS.T / SAMPLES**2)
_INK_OFFSET = np.sqrt((1 - _SHARE) / _SHARE).ravel()


def _words(texts: Iterable[str]) -> NDArray[np.uint32]:
    """Return each text as four bytes of UTF-8, padded with zeros."""
    return np.array([text.encode() for text in texts], "S4").view(np.uint32)


_GLYPHS = _words(f"m{glyph}" for glyph in (*_SHAPES, " ", *_SHADES))
_NUMBERS = _words(f";{number}" for number in range(256))
_PAPER, _INK, _BARE_SPACE = _words(["\x1b[48", ";38", " "])


class Blocks:
    """A picture as `rows` lines of `columns` colored characters."""

    def __init__(self, image: Image.Image, columns: int, rows: int, truecolor: bool) -> None:
        # One small product for each row: a single large one would wake the threads of BLAS.
        products = (_sample(image, columns, rows) @ _BASIS).reshape(3, rows * columns, -1)
        shapes = np.einsum("cns,cns->ns", products, products)[:, :_SPACE].argmax(axis=1)
        contrast, mean = products[:, np.arange(len(shapes)), shapes], products[..., _SPACE]
        offset = _INK_OFFSET[shapes]
        ink, paper = mean + contrast * offset, mean - contrast / offset
        if truecolor:
            flat = np.abs(ink - paper).max(axis=0) < FLAT
            colors = (np.array([ink.T, np.where(flat, mean, paper).T]) + 0.5).astype(np.uint8)
        else:
            shapes, colors = _in_256_colors(shapes, ink.T, paper.T, mean.T)
            flat = colors[0] == colors[1]
        shapes[flat] = _SPACE
        self._shapes = shapes.reshape(rows, columns)
        self._colors = colors.reshape(2, rows, columns, -1)
        self.lines = _spell(self._shapes, self._colors)

    def run(self, row: int, start: int, stop: int) -> str:
        """Return a part of one line."""
        if stop - start == self._shapes.shape[1]:
            return self.lines[row]
        rows, columns = slice(row, row + 1), slice(start, stop)
        return _spell(self._shapes[rows, columns], self._colors[:, rows, columns])[0]


def _in_256_colors(
    shapes: NDArray[np.intp], ink: Colors, paper: Colors, mean: Colors
) -> tuple[NDArray[np.intp], Numbers]:
    """Return shapes and (2, n) color numbers. A shade mixes a hue that no fixed color is near."""
    share = _SHARE[shapes, 0]

    def error(new_ink: Colors, new_paper: Colors) -> Colors:
        on_ink, on_paper = squared_difference(ink, new_ink), squared_difference(paper, new_paper)
        total: Colors = share * on_ink + (1 - share) * on_paper
        return total

    ink_numbers, fixed_ink = nearest_of_256(ink)
    paper_numbers, fixed_paper = nearest_of_256(paper)
    colors, least = np.array([ink_numbers, paper_numbers]), error(fixed_ink, fixed_paper)
    base_numbers, base = nearest_of_256(mean)
    for shape, amount in enumerate(_SHADES.values(), _SPACE + 1):
        tint_numbers, tint = nearest_of_256(base + (mean - base) / amount)
        mixed = base + (tint - base) * amount
        errors = error(mixed, mixed) + GRAIN * squared_difference(tint, base)
        better, least = errors < least, np.minimum(errors, least)
        shapes = np.where(better, shape, shapes)
        colors = np.where(better, [tint_numbers, base_numbers], colors)
    return shapes, colors


def _sample(image: Image.Image, columns: int, rows: int) -> NDArray[np.float32]:
    """Return the (3, rows, columns, SAMPLES²) channel values of the cells."""
    width, height = columns * SAMPLES, rows * SAMPLES
    # Each shape averages many samples, so a finer filter would only cost time.
    image = image.reduce((max(image.width // width, 1), max(image.height // height, 1)))
    bands = image.resize((width, height), Image.Resampling.NEAREST).split()
    planes = np.frombuffer(b"".join(band.tobytes() for band in bands), f"V{SAMPLES}")
    cells = planes.reshape(3, rows, SAMPLES, columns).swapaxes(2, 3).copy()
    return cells.view(np.uint8).astype(np.float32)


def _spell(shapes: NDArray[np.intp], colors: NDArray[np.uint8]) -> list[str]:
    """Return escape sequences for (rows, columns) shapes in (2, rows, columns, 1 or 3) colors.

    Every cell gets a record of the same length, from which the zeros are then squeezed out.
    """
    channels = colors.shape[-1]
    records = np.empty((*shapes.shape, 2 * channels + 5), np.uint32)
    paper, ink = records[..., : channels + 2], records[..., channels + 2 : -1]
    for words, start, color in ((ink, _INK, colors[0]), (paper, _PAPER, colors[1])):
        words[..., :2] = start, _NUMBERS[2 if channels == 3 else 5]
        words[..., 2:] = _NUMBERS.take(color)
    records[..., -1] = _GLYPHS.take(shapes)
    spaces = shapes == _SPACE
    ink[spaces] = 0
    repeated = spaces[:, 1:] & (colors[1, :, 1:] == colors[1, :, :-1]).all(axis=-1)
    records[:, 1:][repeated] = [*[0] * (2 * channels + 4), _BARE_SPACE]
    return [line.tobytes().translate(None, b"\0").decode() for line in records]
