"""Two pictures brought to one size and orientation, so that their pixels can be compared."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tui_nav.imaging.decode import decode
from tui_nav.imaging.display import flatten

COMPARED_EDGE = 2048
_GLANCE = (24, 24)


def comparable(data: bytes) -> Image.Image:
    return flatten(decode(data, 2 * COMPARED_EDGE).image)


def alignments(
    first: Image.Image, second: Image.Image
) -> Iterator[tuple[NDArray[np.uint8], NDArray[np.uint8]]]:
    one, other = (it.resize(_GLANCE, Image.Resampling.BOX) for it in (first, second))
    turn = min(
        [None, *Image.Transpose],
        key=lambda it: np.std(
            np.asarray(other if it is None else other.transpose(it), float) - one
        ),
    )
    second = second if turn is None else second.transpose(turn)
    yield np.asarray(first.resize(second.size, Image.Resampling.LANCZOS)), np.asarray(second)
