"""Two pictures brought to one size and orientation, so that their pixels can be compared."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.Image import Resampling, Transform, Transpose

from tui_nav.imaging.decode import Picture, decode
from tui_nav.imaging.display import flatten

COMPARED_EDGE = 1500  # or up to twice that, so that small print on a page stays legible
STRETCH = 1.02  # between two pictures' proportions, beside what rounding to whole pixels does

_GLANCE = (32, 32)
_SIDEWAYS = Transpose.ROTATE_90, Transpose.ROTATE_270, Transpose.TRANSPOSE, Transpose.TRANSVERSE


class Alignment(NamedTuple):
    small: NDArray[np.uint8]  # RGB
    large: NDArray[np.uint8]  # at the same size
    scale: float
    turned: bool
    exact: bool  # any resizing repeats what a program did, and so excuses no difference


def comparable(data: bytes) -> Picture:
    picture = decode(data, COMPARED_EDGE)
    return replace(picture, image=flatten(picture.image))


def alignments(first: Picture, second: Picture) -> Iterator[Alignment]:
    """The ways in which one may have been made from the other: none if their proportions differ."""
    small, large = sorted([first, second], key=lambda it: it.image.width * it.image.height)
    pixels = np.asarray(_resized(small, small.image.size))
    scale = max(small.image.size) / max(large.image.size)
    same_size = sorted([small.width, small.height]) == sorted([large.width, large.height])
    for turn in _likely_turns(small, large):
        width, height = small.image.size[:: -1 if turn in _SIDEWAYS else 1]
        smooth = _turned(_resized(large, (width, height)), turn)
        yield Alignment(pixels, np.asarray(smooth), scale, turn is not None, same_size)
        if not same_size and large.image.width == large.width:
            # Some programs shrink without averaging, which leaves jagged edges.
            whole = 0, 0, large.width, large.height
            for jagged in (
                large.image.resize((width, height), Resampling.NEAREST),
                large.image.transform(
                    (width, height), Transform.EXTENT, whole, Resampling.BILINEAR
                ),
            ):
                other = np.asarray(_turned(jagged, turn))
                yield Alignment(pixels, other, scale, turn is not None, exact=True)


def _likely_turns(small: Picture, large: Picture) -> list[Transpose | None]:
    """Several, if the picture is about symmetric."""
    one, other = (it.image.resize(_GLANCE, Resampling.BILINEAR, None, 4) for it in (small, large))
    errors = {}
    for turn in (None, *Transpose):
        width, height = (large.width, large.height)[:: -1 if turn in _SIDEWAYS else 1]
        stretch = (width / height) / (small.width / small.height)
        if max(stretch, 1 / stretch) <= STRETCH + 1 / min(small.width, small.height):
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
