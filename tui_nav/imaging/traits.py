"""Measures of a picture's technical quality."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SCAN_LINES = 16
COMPRESSION_NOISE = 3  # in gray levels
LEAST_CONTRAST = 64  # so that the grain of a blank sheet is not taken for edges


def sharpness(image: Image.Image, gray: NDArray[np.int16]) -> float:
    """The most sudden bend in lightness, as a share of the contrast of the `gray` square.

    A crisp edge gives about 1, and one that is spread over five pixels about 0.1. One such edge is
    enough, so a portrait before a soft background is sharp.
    """
    across = _lightness(image, (image.width, SCAN_LINES)).T
    down = _lightness(image, (SCAN_LINES, image.height))
    bend = max(int(np.abs(it[2:] + it[:-2] - 2 * it[1:-1]).max(initial=0)) for it in (across, down))
    return float(max(bend - COMPRESSION_NOISE, 0) / max(int(np.ptp(gray)), LEAST_CONTRAST))


def _lightness(image: Image.Image, size: tuple[int, int]) -> NDArray[np.int16]:
    lines = image.resize(size, Image.Resampling.NEAREST)
    values = np.frombuffer(lines.convert("L").tobytes(), np.uint8).astype(np.int16)
    if image.mode == "RGBA":  # black line art has its edges in the alpha alone
        values += np.frombuffer(lines.getchannel("A").tobytes(), np.uint8)
    return values.reshape(size[::-1])
