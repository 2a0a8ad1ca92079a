"""Make do with 256 colors: the terminal's fixed ones, or a picture's own."""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_FIRST_FIXED = 16  # the colors below depend on the terminal's theme
_FIXED = [*product((0, 95, 135, 175, 215, 255), repeat=3), *((v, v, v) for v in range(8, 248, 10))]
# Lightness and two hue axes. The fixed colors have many grays and few dark hues, so hue counts
# extra; otherwise forests and seas would turn gray.
_AXES = np.array([[0.30, 0.59, 0.11], [0.60, -0.60, 0.0], [0.25, 0.25, -0.50]], np.float32).T
_FIXED_POINTS = np.array(_FIXED, np.float32) @ _AXES


def nearest_of_256(colors: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Return the terminal's color number for each of (..., 3) sRGB colors."""
    return (_nearest(colors @ _AXES, _FIXED_POINTS) + _FIRST_FIXED).astype(np.uint8)


def _nearest(points: NDArray[np.float32], centers: NDArray[np.float32]) -> NDArray[np.intp]:
    closeness = points @ centers.T
    closeness -= np.square(centers).sum(axis=1) / 2
    nearest: NDArray[np.intp] = closeness.argmax(axis=-1)
    return nearest


def quantize(image: Image.Image, colors: int = 256) -> Image.Image:
    return image.quantize(colors, Image.Quantize.FASTOCTREE)
