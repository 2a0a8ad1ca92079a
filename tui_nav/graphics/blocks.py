"""Draw a picture with block characters, two colors to a cell."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SAMPLES = 8  # along each side of a cell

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
GLYPHS = "".join(_SHAPES)
_INK = np.array([shape.ravel() for shape in _SHAPES.values()], np.float32).T
_AREA = _INK.sum(axis=0)


@dataclass(frozen=True)
class Blocks:
    glyphs: NDArray[np.intp]
    ink: NDArray[np.uint8]
    paper: NDArray[np.uint8]


def to_blocks(image: Image.Image, columns: int, rows: int) -> Blocks:
    small = image.resize((columns * SAMPLES, rows * SAMPLES), Image.Resampling.BILINEAR)
    cells = np.asarray(small).reshape(rows, SAMPLES, columns, SAMPLES, 3).transpose(0, 2, 4, 1, 3)
    samples = cells.reshape(rows, columns, 3, -1).astype(np.float32)
    inside = samples @ _INK
    outside = samples.sum(axis=-1, keepdims=True) - inside
    ink, paper = inside / _AREA, outside / (SAMPLES**2 - _AREA)
    best = (inside * ink + outside * paper).sum(axis=2).argmax(axis=-1)
    ink, paper = (
        np.take_along_axis(color, best[..., None, None], -1)[..., 0].round().astype(np.uint8)
        for color in (ink, paper)
    )
    return Blocks(best, ink, paper)
