"""Two pictures brought to one size and orientation, so that their pixels can be compared."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.Image import Resampling, Transpose

from tui_nav.imaging.picture import Picture
from tui_nav.library.check.near.decoded import Decoded
from tui_nav.library.check.near.resizing import BICUBIC, JAGGED, Box, frames

STRETCH = 1.02  # between two pictures' proportions, beside what rounding to whole pixels does

_GLANCE = (32, 32)
_SIDEWAYS = Transpose.ROTATE_90, Transpose.ROTATE_270, Transpose.TRANSPOSE, Transpose.TRANSVERSE


class Alignment(NamedTuple):
    small: NDArray[np.uint8]  # RGB
    large: NDArray[np.uint8]  # at the same size
    scale: float
    turned: bool
    squeezed: bool  # into a square, as for training
    resampled: bool  # by a filter that may differ from the one that made the copy


def alignments(first: Decoded, second: Decoded, *, managed: bool) -> Iterator[Alignment]:
    """The ways in which one may have been made from the other, the likeliest first."""
    lesser, greater = sorted([first, second], key=lambda it: it.pixels)
    small, large = lesser.picture(managed=managed), greater.picture(managed=managed)
    size = min(small.image.size, _scaled(small, max(large.image.size)))
    pixels = np.asarray(_part(small, (0, 0, small.width, small.height), size))
    scale = max(size) / max(large.image.size)
    is_resized = sorted([small.width, small.height]) != sorted([large.width, large.height])
    for turn in _likely_turns(small, large):
        unturned = _sides(size, turn)
        squeezed = not _has_same_shape(small, large, turn)
        boxes = frames((large.width, large.height), _sides((small.width, small.height), turn))
        for box in boxes:
            smooth = np.asarray(_turned(_part(large, box, unturned), turn))
            yield Alignment(pixels, smooth, scale, turn is not None, squeezed, is_resized)
        if is_resized and not greater.is_huge:
            whole = greater.picture(whole=True, managed=managed).image
            for resize in JAGGED:
                jagged = np.asarray(_turned(resize(whole, boxes[0], unturned), turn))
                yield Alignment(pixels, jagged, scale, turn is not None, squeezed, resampled=False)


def _likely_turns(small: Picture, large: Picture) -> list[Transpose | None]:
    """Several, if the picture is about symmetric; none, if the proportions differ."""
    one, other = (it.image.resize(_GLANCE, Resampling.BILINEAR, None, 4) for it in (small, large))
    has_square = any(it.width == it.height for it in (small, large))
    errors = {
        turn: np.std(np.asarray(_turned(other, turn), np.float32) - np.asarray(one))
        for turn in (None, *Transpose)
        if has_square or _has_same_shape(small, large, turn)
    }
    return [turn for turn, error in errors.items() if error <= 1.2 * min(errors.values())]


def _has_same_shape(small: Picture, large: Picture, turn: Transpose | None) -> bool:
    width, height = _sides((large.width, large.height), turn)
    stretch = (width / height) / (small.width / small.height)
    return max(stretch, 1 / stretch) <= STRETCH + 1 / min(small.width, small.height)


def _scaled(picture: Picture, edge: int) -> tuple[int, int]:
    scale = edge / max(picture.width, picture.height)
    return ceil(picture.width * scale), ceil(picture.height * scale)


def _part(picture: Picture, box: Box, size: tuple[int, int]) -> Image.Image:
    """A box of the original, from pixels that may have been reduced while they were decoded."""
    image = picture.image
    across = down = float(round(picture.width / image.width))
    # Reducing by a whole factor pads the last row and column, where other ways stretch.
    if (ceil(picture.width / across), ceil(picture.height / down)) != image.size:
        across, down = picture.width / image.width, picture.height / image.height
    inner = box[0] / across, box[1] / down, box[2] / across, box[3] / down
    return BICUBIC(image, inner, size)


def _sides(size: tuple[int, int], turn: Transpose | None) -> tuple[int, int]:
    return (size[1], size[0]) if turn in _SIDEWAYS else size


def _turned(image: Image.Image, turn: Transpose | None) -> Image.Image:
    return image if turn is None else image.transpose(turn)
