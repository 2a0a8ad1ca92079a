"""Pixels as one number each, which NumPy picks several times as fast as Pillow resizes."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tui_nav.descriptor import Rows

Pixels = NDArray[np.uint32]  # the bytes of each are red, green, blue, and alpha if there is any


def pixels_of(image: Image.Image) -> Pixels:
    """Of an RGB or RGBA image, in rows."""
    data = image.tobytes("raw", "RGBA" if image.mode == "RGBA" else "RGBX")
    return np.frombuffer(data, np.uint32).reshape(image.height, image.width)


def bands_of(pixels: Pixels) -> list[NDArray[np.uint8]]:
    """All four, each in the shape of the pixels."""
    bands = cv2.split(pixels.view(np.uint8).reshape(-1, 1, 4))
    return [np.asarray(it, np.uint8).reshape(pixels.shape) for it in bands]


def lightness_of(pixels: Pixels) -> NDArray[np.int16]:
    rows = pixels.reshape(-1, pixels.shape[-1])
    image = Image.frombuffer("RGBX", (rows.shape[1], len(rows)), np.ascontiguousarray(rows))
    return np.asarray(image.convert("L"), np.int16).reshape(pixels.shape)


def picked(pixels: Pixels, count: int, axis: int) -> Pixels:
    """So many rows or columns, evenly spread."""
    return pixels.take(_middles(pixels.shape[axis], count), axis)


@lru_cache(maxsize=1024)
def _middles(length: int, count: int) -> Rows:
    """Of equal parts. Summed as Pillow's nearest neighbor sums them, so that both round alike."""
    steps = np.full(count, length / count)
    steps[0] /= 2
    return steps.cumsum().astype(np.intp)
