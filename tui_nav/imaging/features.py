"""Histograms of color and texture, over a square of pixels."""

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

Plane = NDArray[np.int16]
Codes = NDArray[np.integer]
Shares = NDArray[np.float64]
Weights = NDArray[np.uint8] | None  # each pixel's alpha; None where all are opaque


def color_histograms(rgb: Plane, weights: Weights) -> tuple[list[Shares], Shares]:
    """The color blocks of `look`, and the RGB histogram. `rgb` is (3, EDGE, EDGE)."""
    red, green, blue = rgb >> 2
    cube_places = (red << 6 | green).astype(np.intp) << 6 | blue
    zoned = histogram(_lab_bins().take(cube_places) + _ZONES, 6 * LAB_BINS, weights)
    by_zone = zoned.reshape(3, 2, LAB_BINS)
    coarse = by_zone @ _COARSEN
    blocks = [by_zone.sum((0, 1)), coarse.sum(1).ravel() * 3, coarse[:, 1].sum(0) * 4]
    red, green, blue = rgb * RGB_STEPS >> 8
    return blocks, histogram((red * RGB_STEPS + green) * RGB_STEPS + blue, RGB_BINS, weights)


def texture_histograms(gray: Plane, rg: Plane, by: Plane) -> list[Shares]:
    """The texture blocks of `look`, from three (EDGE, EDGE) planes."""
    halved = _halve(np.stack([gray, rg, by]))
    half_slopes = _squared_slopes(halved)
    color_steps = _steps(half_slopes[1:], (1.5, 4, 10, 24))
    color_edges = (color_steps[0] * 5 + color_steps[1]) * 3 + _steps(half_slopes[0], (8, 30))
    edges = (gray[1:-1, 1:-1] >> 5) * 6 + _steps(_squared_slopes(gray), (3, 8, 18, 40, 80))
    fine, *strong = _patterns(gray[None], (0, 3, 12))
    coarse, *colored = _patterns(halved, (12, 2, 2))
    return [
        histogram(color_edges, 75),
        (np.stack(colored) @ _BY_ARC_LENGTH).ravel(),
        histogram(edges, 48),
        fine @ _BY_ARC,
        (np.stack(strong) @ _BY_ARC_LENGTH).ravel(),
        coarse @ _BY_ARC,
    ]


def histogram(codes: Codes, bins: int, weights: Weights = None) -> Shares:
    counts = np.bincount(codes.ravel(), None if weights is None else weights.ravel(), bins)
    return counts / (codes.size if weights is None else counts.sum())


def _halve(planes: Plane) -> Plane:
    rows = planes[:, ::2] + planes[:, 1::2]
    return np.asarray((rows[:, :, ::2] + rows[:, :, 1::2] + 2) >> 2)


def _squared_slopes(planes: Plane) -> NDArray[np.float32]:
    across = (planes[..., 1:-1, 2:] - planes[..., 1:-1, :-2]).astype(np.float32)
    down = (planes[..., 2:, 1:-1] - planes[..., :-2, 1:-1]).astype(np.float32)
    return across * across + down * down


def _steps(squared_slopes: NDArray[np.float32], edges: tuple[float, ...]) -> NDArray[np.uint8]:
    steps = np.zeros(squared_slopes.shape, np.uint8)
    for edge in edges:
        steps += (squared_slopes > edge * edge).view(np.uint8)
    return steps


def _patterns(planes: Plane, margins: tuple[int, ...]) -> list[Shares]:
    """Local binary patterns: which of a pixel's 8 neighbors exceed it by more than a margin."""
    edge = planes.shape[-1]
    # In a flattened plane each neighbor lies at one fixed distance, so slices stay contiguous.
    flat = planes.reshape(len(planes), -1)
    first, last = edge + 1, edge * edge - edge - 1
    centers = flat[:, first:last] + np.array(margins, np.int16)[:, None]
    codes = np.zeros((len(margins), edge * (edge - 2)), np.uint8)
    inner = codes[:, :-2]
    for step in (-edge - 1, -edge, -edge + 1, 1, edge + 1, edge, edge - 1, -1):
        inner += inner
        inner += (flat[:, first + step : last + step] > centers).view(np.uint8)
    return [histogram(plane.reshape(-1, edge)[:, :-2], 256) for plane in codes]


@cache
def _lab_bins() -> NDArray[np.uint8]:
    return lab_bin(color_cube(64))


def _zones() -> Plane:
    """Each pixel's first bin: three horizontal bands, each outside or inside the center."""
    places = np.arange(EDGE)
    central = (places >= EDGE // 4) & (places < EDGE * 3 // 4)
    zones = (places * 3 // EDGE)[:, None] * 2 + (central[:, None] & central)
    return (zones * LAB_BINS).astype(np.int16)


def _merging(groups: Codes) -> Shares:
    """The matrix that adds up a histogram's bins by group."""
    return np.eye(groups.max() + 1)[groups]


def _coarse_colors() -> Codes:
    """Lab bins in 52 groups: 4 lightnesses × 6 hues × 2 chromas, and 4 grays."""
    lightness, hue, chroma = np.indices((LIGHTNESSES, HUES, CHROMAS)).reshape(3, -1)
    colored = (lightness * 6 + hue // 2) * 2 + (chroma > 0)
    return np.concatenate([colored, 48 + np.arange(GRAYS) // 2])


_ZONES = _zones()
_COARSEN = _merging(_coarse_colors())

# A pattern whose set bits form one arc is an edge, corner or spot; all others count as noise.
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
_IS_ARC = (np.roll(_BITS, 1, axis=1) != _BITS).sum(axis=1) <= 2
_BY_ARC = _merging(np.where(_IS_ARC, np.cumsum(_IS_ARC), 0))
_BY_ARC_LENGTH = _merging(np.where(_IS_ARC, _BITS.sum(axis=1), 9))
