"""Whether a larger picture holds more detail than a smaller one, or is only its enlargement."""

from itertools import product

import numpy as np
from PIL import Image, ImageFilter

from tui_nav.library.check.near.blocks import FREQUENCY, SIDE, blend, blocks, waves
from tui_nav.library.check.near.resizing import (
    BICUBIC,
    BILINEAR,
    BOX,
    HAMMING,
    LANCZOS,
    NEAREST,
    Box,
)

# Of `finer_detail`. Enlargements give about 1, and up to 1.5 with the noise of their own saving.
MOST_ENLARGED, LEAST_FINER = 1.15, 1.6

_PART_EDGE = 1024
_ROUNDING_ENERGY = 0.15


def finer_detail(large: Image.Image, small: Image.Image, frame: Box) -> float:
    """The strength of the waves that are too fine for `small`, against that in an enlargement.

    Both are gray, and `small` covers the `frame` of `large`.
    """
    width, height = size = (
        min(large.width, _PART_EDGE) // SIDE * SIDE,
        min(large.height, _PART_EDGE) // SIDE * SIDE,
    )
    left, top = _busiest(large, size)
    part = left, top, left + width, top + height
    scale = np.divide(small.size, np.subtract(frame[2:], frame[:2]))
    box = tuple(((np.reshape(part, (2, 2)) - frame[:2]) * scale).ravel())
    enlarged = [resize(small, box, size) for resize in (LANCZOS, BICUBIC, BILINEAR, HAMMING)]
    # Programs take the nearest pixel by its center, or by its corner.
    by_corner = tuple(np.subtract(box, np.tile(scale * 0.499, 2)))
    enlarged.append(NEAREST(small, by_corner, size))
    enlarged += (it(small, (0, 0, *small.size), large.size).crop(part) for it in (NEAREST, BOX))
    enlarged.append(enlarged[0].filter(ImageFilter.GaussianBlur(1)))  # to blend a sharpened one
    real, *possible = (waves(blocks(it)) for it in [large.crop(part), *enlarged])
    made = np.tensordot(blend(possible, real), possible, 1)
    is_fine = min(SIDE * scale.max() + 0.5, SIDE - 1) <= FREQUENCY
    energies = [np.square(it[:, is_fine]).mean() for it in (real, made)]
    return float(np.sqrt(energies[0] / (energies[1] + _ROUNDING_ENERGY)))


def _busiest(image: Image.Image, size: tuple[int, int]) -> tuple[int, int]:
    """The corner of the part with the most edges: neither sky nor out of focus.

    It lies on the grid of the picture's blocks, whose edges would otherwise pass for detail.
    """
    lefts, tops = (
        np.unique(np.linspace(0, whole - part, 5).astype(int) // SIDE * SIDE).tolist()
        for whole, part in zip(image.size, size, strict=True)
    )
    lines = np.asarray(image)[::SIDE].astype(np.int16)
    steps = np.square(np.diff(lines), dtype=np.float32)

    def edges(corner: tuple[int, int]) -> float:
        left, top = corner
        return float(steps[top // SIDE : (top + size[1]) // SIDE, left : left + size[0]].sum())

    return max(product(lefts, tops), key=edges)
