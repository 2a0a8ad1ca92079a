"""Whether two aligned pictures differ by no more than copying explains."""

import numpy as np
from numpy.typing import NDArray

# Raise this with any change to the test or to the pixels that it is given: verdicts are made anew.
LIKENESS_VERSION = 0

Pixels = NDArray[np.uint8]  # (height, width, 3), sRGB


def is_copy(first: Pixels, second: Pixels) -> bool:
    gain = np.clip((second.mean() + 1) / (first.mean() + 1), 0.8, 1.25)
    gaps = (first * gain).clip(max=255) - second
    height, width = gaps.shape[0] // 4, gaps.shape[1] // 4
    cells = gaps[: height * 4, : width * 4].reshape(height, 4, width, 4, 3).mean(axis=(1, 3))
    return bool(cells.size and np.abs(cells).max() < 20)
