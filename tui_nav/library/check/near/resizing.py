"""The ways in which programs shrink a picture."""

from collections.abc import Callable
from functools import partial
from math import ceil

import numpy as np
from PIL import Image
from PIL.Image import Resampling, Transform

Size = tuple[int, int]
Box = tuple[float, float, float, float]
Filter = Callable[[Image.Image, Box, Size], Image.Image]


def frames(large: Size, small: Size) -> list[Box]:
    """The parts of a large picture that its small copy may cover.

    Where the sizes do not divide, most programs stretch a little. Others keep one scale for both
    sides, and then gain or lose a sliver at the far edges, or at all four.
    """
    (width, height), (columns, rows) = large, small
    boxes: list[Box] = [(0, 0, width, height)]
    for scale in round(width / columns), width / columns, height / rows:
        across, down = columns * scale - width, rows * scale - height
        if scale > 1 and scale / 20 < max(abs(across), abs(down)) < scale:
            boxes.append((0, 0, width + across, height + down))
            boxes.append((-across / 2, -down / 2, width + across / 2, height + down / 2))
    return list(dict.fromkeys(boxes))


def closest_frame(large: Image.Image, small: Image.Image) -> Box:
    """Of two gray pictures."""

    def error(box: Box, resize: Filter = BICUBIC) -> float:
        gaps = np.asarray(small, np.float32) - np.asarray(resize(large, box, small.size))
        return float(gaps.var())

    boxes = frames(large.size, small.size)
    if len(boxes) == 1:
        return boxes[0]
    errors = np.array([error(it) for it in boxes])
    errors[0] = 0.9 * min(errors[0], error(boxes[0], NEAREST))  # the usual way wins a close call
    return boxes[errors.argmin()]


def _resized(how: Resampling, image: Image.Image, box: Box, size: Size) -> Image.Image:
    image, box = _holding(image, box)
    return image.resize(size, how, box)


def _averaged(image: Image.Image, box: Box, size: Size) -> Image.Image:
    factor = round(box[2] / size[0])
    if box == (0, 0, size[0] * factor, size[1] * factor):
        return image.reduce(factor).crop((0, 0, *size))
    return _resized(Resampling.BOX, image, box, size)


def _interpolated(image: Image.Image, box: Box, size: Size) -> Image.Image:
    image, box = _holding(image, box)
    return image.transform(size, Transform.EXTENT, box, Resampling.BILINEAR)


def _holding(image: Image.Image, box: Box) -> tuple[Image.Image, Box]:
    """Where the box reaches past the picture, its edges are repeated."""
    left, top, right, bottom = box
    margin = ceil(max(-left, -top, right - image.width, bottom - image.height))
    if margin <= 0:
        return image, box
    pixels = np.asarray(image)
    padded = np.pad(pixels, [(margin, margin), (margin, margin), (0, 0)][: pixels.ndim], "edge")
    return Image.fromarray(padded), (left + margin, top + margin, right + margin, bottom + margin)


LANCZOS, BILINEAR, BICUBIC, BOX, HAMMING, NEAREST = (
    partial(_resized, Resampling[name])
    for name in ("LANCZOS", "BILINEAR", "BICUBIC", "BOX", "HAMMING", "NEAREST")
)
JAGGED: tuple[Filter, ...] = NEAREST, _interpolated  # by the nearest pixel or four, not by all
FILTERS: tuple[Filter, ...] = LANCZOS, BILINEAR, BICUBIC, _averaged, HAMMING, *JAGGED
