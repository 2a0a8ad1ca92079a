"""Draw a picture with block characters, two colors to a cell."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tui_nav.graphics.palette import nearest_of_256

SAMPLES = 8  # along each side of a cell
FLAT = 6  # two colors that differ by less in every channel pass for one, at half the bytes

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
_INKED = np.array([shape.ravel() for shape in _SHAPES.values()], np.float32).T
_SHARE = _INKED.mean(axis=0)
# The square of a cell's product with a column is the variance which that shape explains.
_CONTRASTS = (_INKED - _SHARE) / np.sqrt(_SHARE * (1 - _SHARE)) / SAMPLES**2
_INK_OFFSET = np.sqrt((1 - _SHARE) / _SHARE)


def _table(texts: Iterable[str]) -> NDArray[np.uint8]:
    """Return one row of UTF-8 for each text, padded with zeros."""
    padded = np.array([text.encode() for text in texts])
    return padded.view(np.uint8).reshape(len(padded), -1)


_GLYPHS = _table([*_SHAPES, " "])
_NUMBERS = _table(f";{number}" for number in range(256))
_SPACE = len(_SHAPES)


class Blocks:
    """A picture as `rows` lines of `columns` colored characters."""

    def __init__(self, image: Image.Image, columns: int, rows: int, truecolor: bool) -> None:
        size = columns * SAMPLES, rows * SAMPLES
        planes = np.asarray(image.resize(size, Image.Resampling.BOX)).transpose(2, 0, 1)
        cells = planes.reshape(3, rows, SAMPLES, columns, SAMPLES).swapaxes(2, 3)
        # One small product a row: a single large one would wake the threads of BLAS.
        samples = cells.astype(np.float32, order="C").reshape(3, rows, columns, -1)
        contrasts = samples @ _CONTRASTS
        shapes = np.square(contrasts).sum(axis=0).argmax(axis=-1)

        contrast = np.take_along_axis(contrasts, shapes[None, ..., None], axis=-1)[..., 0]
        mean = samples.mean(axis=-1)
        ink, paper = mean + contrast * _INK_OFFSET[shapes], mean - contrast / _INK_OFFSET[shapes]
        flat = np.abs(ink - paper).max(axis=0) < FLAT
        pairs = np.stack([ink, np.where(flat, mean, paper)])
        colors = np.moveaxis(pairs, 1, -1).round().astype(np.uint8)
        if not truecolor:
            colors = nearest_of_256(colors)[..., None]
            flat |= (colors[0] == colors[1])[..., 0]
        self._shapes = np.where(flat, _SPACE, shapes)
        self._colors = colors
        self.lines = _spell(self._shapes, colors)

    def run(self, row: int, start: int, stop: int) -> str:
        """Return a part of one line."""
        if stop - start == self._shapes.shape[1]:
            return self.lines[row]
        part = np.s_[..., row : row + 1, start:stop]
        return _spell(self._shapes[part], self._colors[*part, :])[0]


def _spell(shapes: NDArray[np.intp], colors: NDArray[np.uint8]) -> list[str]:
    """Return escape sequences for (rows, columns) shapes in (2, rows, columns, 1 or 3) colors.

    Every cell gets a record of the same width, from which the zeros are then squeezed out.
    """

    def constant(text: str) -> NDArray[np.uint8]:
        return np.broadcast_to(np.frombuffer(text.encode(), np.uint8), (*shapes.shape, len(text)))

    depth = "2" if colors.shape[-1] == 3 else "5"
    ink, paper = _NUMBERS[colors].reshape(2, *shapes.shape, -1)
    inked = shapes != _SPACE
    needs_color = inked.copy()
    needs_color[:, 0] = True
    needs_color[:, 1:] |= (colors[1, :, 1:] != colors[1, :, :-1]).any(axis=-1)
    ink = np.dstack([constant(f";38;{depth}"), ink]) * inked[..., None]
    color = np.dstack([constant(f"\x1b[48;{depth}"), paper, ink, constant("m")])
    records = np.dstack([color * needs_color[..., None], _GLYPHS[shapes]])
    return [line.tobytes().translate(None, b"\0").decode() for line in records]
