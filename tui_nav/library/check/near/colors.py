"""Whether a copy has its source's colors, in the cells over which an encoder rounds them."""

import numpy as np
from PIL import Image

from tui_nav.descriptor import Floats
from tui_nav.library.check.near.differences import planes

CELL = 16
MOST_SHIFT, MOST_CAST = 3.0, 0.7  # levels, in one cell and over all
MOST_SATURATION = 0.03
BLEEDING = 0.1  # of the difference to each neighboring cell


def have_same_colors(source: Image.Image, copy: Image.Image, step: float) -> bool:
    """Of two pictures of one size. The copy's mean colors were rounded to multiples of `step`."""
    expected = _cell_colors(source)
    gaps = _cell_colors(copy) - expected
    around = np.pad(expected, [(0, 0), (1, 1), (1, 1)], "edge")
    beside = around[:, :-2, 1:-1], around[:, 2:, 1:-1], around[:, 1:-1, :-2], around[:, 1:-1, 2:]
    bleeding = BLEEDING * sum(np.abs(it - expected) for it in beside)
    saturation = (gaps * expected).mean() / (np.square(expected).mean() + (2 * step + 1) ** 2)
    return bool(
        (np.abs(gaps) <= MOST_SHIFT + step + bleeding).all()
        and np.abs(gaps.mean(axis=(1, 2))).max() <= MOST_CAST + step / 2
        and abs(saturation) <= MOST_SATURATION + step / 100
    )


def _cell_colors(image: Image.Image) -> Floats:
    """The two planes of color, with one value for each whole cell."""
    width, height = (side // CELL * CELL or side for side in image.size)
    cells = image.reduce(CELL, (0, 0, width, height))
    if image.mode == "YCbCr":
        return np.moveaxis(np.asarray(cells, np.float32), 2, 0)[1:] - 128
    return planes(np.asarray(cells.convert("RGB")))[1:]
