"""Pictures that are probably of no use, judged from their descriptors."""

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Records

TINY_EDGE = 32
ODD_SHAPE = 5


def suspects(facts: Records, miniatures: NDArray[np.uint8]) -> dict[str, NDArray[np.bool_]]:
    """For each kind of suspect, which of the pictures are one."""
    sides = np.sort([facts["width"], facts["height"]], axis=0).astype(np.int64)
    low, high = miniatures.min(axis=(1, 2)), miniatures.max(axis=(1, 2))
    blank = high - low <= 2
    return {
        "blank": blank,
        "dark": ~blank & (high < 30),
        "bright": ~blank & (low > 235),
        "blurry": ~blank & (facts["sharpness"] < 0.2),
        "tiny": sides[1] < TINY_EDGE,
        "shape": sides[1] > ODD_SHAPE * sides[0],
    }
