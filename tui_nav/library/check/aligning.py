"""Two pictures brought to one size and orientation, so that their pixels can be compared."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.Image import Resampling, Transform, Transpose

from tui_nav.imaging.decode import Picture, decode
from tui_nav.imaging.display import flatten

COMPARED_EDGE = 1500  # or up to twice that, so that small print on a page stays legible
MOST_WHOLE_PIXELS = 60_000_000
STRETCH = 1.02  # between two pictures' proportions, beside what rounding to whole pixels does

_GLANCE = (32, 32)
_SIDEWAYS = Transpose.ROTATE_90, Transpose.ROTATE_270, Transpose.TRANSPOSE, Transpose.TRANSVERSE


class Decoded(NamedTuple):
    picture: Picture  # opaque, and perhaps reduced
    data: bytes


class Alignment(NamedTuple):
    small: NDArray[np.uint8]  # RGB
    large: NDArray[np.uint8]  # at the same size
    scale: float
    turned: bool
    resampled: bool  # by a filter that may differ from the one that made the copy


def comparable(data: bytes) -> Decoded:
    picture = decode(data, COMPARED_EDGE)
    return Decoded(replace(picture, image=flatten(picture.image)), data)


def alignments(first: Decoded, second: Decoded, squared: bool = False) -> Iterator[Alignment]:
    """The ways in which one may have been made from the other: none if their proportions differ.

    With `squared`, a picture may also have been squeezed into a square, as for training.
    """
    (small, _), (large, data) = sorted([first, second], key=lambda it: prod(it.picture.image.size))
    pixels = np.asarray(_resized(small, small.image.size))
    scale = max(small.image.size) / max(large.image.size)
    is_resized = sorted([small.width, small.height]) != sorted([large.width, large.height])
    for turn in _likely_turns(small, large, squared):
        width, height = small.image.size[:: -1 if turn in _SIDEWAYS else 1]
        smooth = _turned(_resized(large, (width, height)), turn)
        yield Alignment(pixels, np.asarray(smooth), scale, turn is not None, is_resized)
        if is_resized and large.width * large.height <= MOST_WHOLE_PIXELS:
            is_whole = large.image.width == large.width
            whole = large.image if is_whole else flatten(decode(data, None).image)
            for jagged in _jagged(whole, (width, height)):
                other = np.asarray(_turned(jagged, turn))
                yield Alignment(pixels, other, scale, turn is not None, resampled=False)


def _jagged(image: Image.Image, size: tuple[int, int]) -> Iterator[Image.Image]:
    """Shrunk without averaging, as some programs do: by the nearest pixel, or the nearest four."""
    yield image.resize(size, Resampling.NEAREST)
    yield image.transform(size, Transform.EXTENT, (0, 0, *image.size), Resampling.BILINEAR)


def _likely_turns(small: Picture, large: Picture, squared: bool) -> list[Transpose | None]:
    """Several, if the picture is about symmetric."""
    one, other = (it.image.resize(_GLANCE, Resampling.BILINEAR, None, 4) for it in (small, large))
    errors = {}
    is_squeezed = squared and any(it.width == it.height for it in (small, large))
    for turn in (None, *Transpose):
        width, height = (large.width, large.height)[:: -1 if turn in _SIDEWAYS else 1]
        stretch = (width / height) / (small.width / small.height)
        if is_squeezed or max(stretch, 1 / stretch) <= STRETCH + 1 / min(small.width, small.height):
            errors[turn] = np.std(np.asarray(_turned(other, turn), np.float32) - np.asarray(one))
    return [turn for turn, error in errors.items() if error <= 1.2 * min(errors.values())]


def _resized(picture: Picture, size: tuple[int, int]) -> Image.Image:
    """Without the padding that decoding at a reduced size adds to the last row and column."""
    image = picture.image
    factor = round(picture.width / image.width)
    width, height = picture.width / factor, picture.height / factor
    is_padded = np.array_equal(np.ceil([width, height]), image.size)
    return image.resize(size, Resampling.BICUBIC, (0, 0, width, height) if is_padded else None)


def _turned(image: Image.Image, turn: Transpose | None) -> Image.Image:
    return image if turn is None else image.transpose(turn)
