"""Measures of a picture's technical quality."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

import numpy as np
from numpy.typing import NDArray

from tui_nav.imaging.pixels import Pixels, bands_of, lightness_of, picked

SCAN_LINES = 16
COMPRESSION_NOISE = 3  # in gray levels
LEAST_CONTRAST = 64  # so that the grain of a blank sheet is not taken for edges


def scan_lines(pixels: Pixels) -> tuple[Pixels, Pixels]:
    """Some of the rows and some of the columns, both as columns."""
    return picked(pixels, SCAN_LINES, 0).T, picked(pixels, SCAN_LINES, 1)


def sharpness(
    scanned: Sequence[tuple[Pixels, Pixels]], has_alpha: bool, gray: NDArray[np.int16]
) -> NDArray[np.float64]:
    """Each image's most sudden bend in lightness, as a share of its `gray` square's contrast.

    A crisp edge gives about 1, and one that is spread over five pixels about 0.1. One such edge is
    enough, so a portrait before a soft background is sharp.
    """
    scans = list(chain(*scanned))
    lines = np.concatenate(scans)
    values = lightness_of(lines)
    if has_alpha:  # black line art has its edges in the alpha alone
        values += bands_of(lines)[3]
    bends = np.abs(np.diff(values, 2, axis=0))
    spans = pairwise(accumulate(map(len, scans), initial=0))
    by_scan = [bends[start : max(stop - 2, 0)].max(initial=0) for start, stop in spans]
    sharpest = np.reshape(by_scan, (-1, 2)).max(axis=1) - COMPRESSION_NOISE
    return np.asarray(sharpest.clip(0) / np.ptp(gray, axis=(1, 2)).clip(LEAST_CONTRAST))
