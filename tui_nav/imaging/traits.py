"""Measures of a picture's technical quality."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def sharpness(image: Image.Image, gray: NDArray[np.int16]) -> float:
    """Fine detail relative to coarse detail, in the gray square that stands for the image."""
    bends = np.abs(gray[2:] - 2 * gray[1:-1] + gray[:-2]).sum()
    slopes = np.abs(gray[2:] - gray[:-2]).sum()
    return float(bends / (slopes + 1))
