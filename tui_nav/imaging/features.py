"""Histograms of color and texture, for a stack of squares of pixels at once.

Bins are merged as whole counts, so a picture's result never depends on the stack that it is in.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from tui_nav.color import (
    CHROMAS,
    GRAYS,
    HUES,
    LAB_BINS,
    LIGHTNESSES,
    RGB_BINS,
    RGB_STEPS,
    color_cube,
    lab_bin,
)

EDGE = 96

Planes = NDArray[np.int16]  # (..., n, EDGE, EDGE)
Codes = NDArray[np.integer]
Counts = NDArray[np.float64]  # (n, bins)
Weights = NDArray[np.uint8] | None  # each pixel's alpha; None where all are opaque


def color_histograms(rgb: Planes, weights: Weights) -> tuple[list[Counts], Counts]:
    """The color blocks of `look`, and the RGB histogram, as shares. `rgb` has three planes."""
    red, green, blue = rgb >> 2
    cube_places = (red << 6 | green).astype(np.int32) << 6 | blue
    zoned = counts(_lab_bins().take(cube_places) + _ZONES, 6 * LAB_BINS, weights)
    total = zoned.sum(axis=1, keepdims=True)
    coarse = (zoned.reshape(-1, LAB_BINS) @ _COARSEN).reshape(len(zoned), 3, 2, -1)
    blocks = [
        zoned.reshape(-1, 6, LAB_BINS).sum(axis=1) / total,
        coarse.sum(axis=2).reshape(len(zoned), -1) * 3 / total,
        coarse[:, :, 1].sum(axis=1) * 4 / total,
    ]
    red, green, blue = rgb * RGB_STEPS >> 8
    return blocks, counts((red * RGB_STEPS + green) * RGB_STEPS + blue, RGB_BINS, weights) / total


def texture_histograms(gray: Planes, rg: Planes, by: Planes) -> list[Counts]:
    """The texture blocks of `look`, as shares."""
    half_gray, half_rg, half_by = map(_halve, (gray, rg, by))
    rg_steps, by_steps = (_edge_steps(it, (1.5, 4, 10, 24)) for it in (half_rg, half_by))
    color_edges = (rg_steps * 5 + by_steps) * 3 + _edge_steps(half_gray, (8, 30))
    edges = (gray >> 5).astype(np.uint8) * 6 + _edge_steps(gray, (3, 8, 18, 40, 80))
    blocks = [
        [counts(color_edges[_INNER], 75)],
        [_patterns(it, 2) @ _BY_ARC_LENGTH for it in (half_rg, half_by)],
        [counts(edges[_INNER], 48)],
        [_patterns(gray, 0) @ _BY_ARC],
        [_patterns(gray, margin) @ _BY_ARC_LENGTH for margin in (3, 12)],
        [_patterns(half_gray, 12) @ _BY_ARC],
    ]
    return [np.hstack(parts) / parts[0].sum(axis=1, keepdims=True) for parts in blocks]


def counts(codes: Codes, bins: int, weights: Weights = None) -> Counts:
    """One histogram for each square of codes."""
    histograms = np.empty((len(codes), bins))
    for place, square in enumerate(codes):
        alpha = None if weights is None else weights[place].ravel()
        histograms[place] = np.bincount(square.ravel(), alpha, bins)
    return histograms


def _halve(planes: Planes) -> Planes:
    rows = planes[:, ::2] + planes[:, 1::2]
    return np.asarray((rows[:, :, ::2] + rows[:, :, 1::2] + 2) >> 2)


def _shifted(planes: Planes, right: int, down: int) -> Planes:
    """Each pixel's neighbor, for all pixels but the first and last few of the stack.

    In a flattened stack a neighbor lies at one fixed distance, so the slice is contiguous and
    fast. The border of each square gets wrong neighbors, and is left out by `_INNER`.
    """
    edge = planes.shape[-1]
    start = edge + 1 + down * edge + right
    return planes.ravel()[start : start + planes.size - 2 * (edge + 1)]


def _blank_codes(planes: Planes) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """A code for each pixel, and a view of those that `_shifted` covers."""
    codes, margin = np.zeros(planes.shape, np.uint8), planes.shape[-1] + 1
    return codes, codes.ravel()[margin:-margin]


def _edge_steps(planes: Planes, slopes: tuple[float, ...]) -> NDArray[np.uint8]:
    """How many of these slopes each pixel's gradient exceeds."""
    # No step is beyond 127, so clipping there changes nothing and keeps the squares in 16 bits.
    across = (_shifted(planes, 1, 0) - _shifted(planes, -1, 0)).clip(-127, 127)
    down = (_shifted(planes, 0, 1) - _shifted(planes, 0, -1)).clip(-127, 127)
    squared = across * across + down * down
    codes, steps = _blank_codes(planes)
    for slope in slopes:
        steps += (squared > int(slope * slope)).view(np.uint8)
    return codes


def _patterns(planes: Planes, margin: int) -> Counts:
    """Local binary patterns: which of a pixel's 8 neighbors exceed it by more than a margin."""
    raised = _shifted(planes, 0, 0) + margin
    codes, bits = _blank_codes(planes)
    for neighbor in ((-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)):
        bits += bits
        bits += (_shifted(planes, *neighbor) > raised).view(np.uint8)
    return counts(codes[_INNER], 256)


@cache
def _lab_bins() -> NDArray[np.uint8]:
    return lab_bin(color_cube(64))


def _zones() -> Planes:
    """Each pixel's first bin: three horizontal bands, each outside or inside the center."""
    places = np.arange(EDGE)
    central = (places >= EDGE // 4) & (places < EDGE * 3 // 4)
    zones = (places * 3 // EDGE)[:, None] * 2 + (central[:, None] & central)
    return (zones * LAB_BINS).astype(np.int16)


def _merging(groups: Codes) -> Counts:
    """The matrix that adds up a histogram's bins by group."""
    return np.eye(groups.max() + 1)[groups]


def _coarse_colors() -> Codes:
    """Lab bins in 52 groups: 4 lightnesses × 6 hues × 2 chromas, and 4 grays."""
    lightness, hue, chroma = np.indices((LIGHTNESSES, HUES, CHROMAS)).reshape(3, -1)
    colored = (lightness * 6 + hue // 2) * 2 + (chroma > 0)
    return np.concatenate([colored, 48 + np.arange(GRAYS) // 2])


_INNER = np.s_[:, 1:-1, 1:-1]
_ZONES = _zones()
_COARSEN = _merging(_coarse_colors())

# A pattern whose set bits form one arc is an edge, corner or spot; all others count as noise.
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
_IS_ARC = (np.roll(_BITS, 1, axis=1) != _BITS).sum(axis=1) <= 2
_BY_ARC = _merging(np.where(_IS_ARC, np.cumsum(_IS_ARC), 0))
_BY_ARC_LENGTH = _merging(np.where(_IS_ARC, _BITS.sum(axis=1), 9))
