"""Histograms of color, texture and shape, for a stack of squares of pixels at once.

Bins are merged as whole counts, so a picture's result never depends on the stack that it is in.
"""

from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any

import cv2
import numpy as np
from numpy.typing import DTypeLike, NDArray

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
CELLS = 12  # across a square, for the directions
RELIEF_MARGIN = 6

Planes = NDArray[np.int16]  # (..., n, EDGE, EDGE)
Codes = NDArray[np.unsignedinteger]  # of 8 or 16 bits
Counts = NDArray[np.float64]  # (n, bins)
Weights = NDArray[np.uint8] | None  # each pixel's, such as its alpha; None where all are equal
Blocks = dict[str, Counts]  # by their names in LOOK_BLOCKS


def color_histograms(rgb: Planes, weights: Weights) -> tuple[Blocks, Counts]:
    """The color blocks of `look`, and the RGB histogram, as shares. `rgb` has three planes."""
    red, green, blue = rgb >> 2
    cube_places = (red << 6 | green).astype(np.int32) << 6 | blue
    bands = _lab_bins().take(cube_places).reshape(-1, EDGE // 3, EDGE)
    banded = counts(bands, LAB_BINS, weights).reshape(-1, 3, LAB_BINS)
    blocks = {
        "colors": _shares(banded.sum(axis=1)),
        "colors by band": _shares(banded @ _BY_COARSE_COLOR),
    }
    red, green, blue = (rgb * RGB_STEPS >> 8).astype(np.uint8)
    return blocks, _shares(counts((red * RGB_STEPS + green) * RGB_STEPS + blue, RGB_BINS, weights))


def texture_histograms(gray: Planes, rg: Planes, by: Planes) -> Blocks:
    """The blocks of `look` for texture and shape, as shares."""
    half_gray, half_rg, half_by = map(_halve, (gray, rg, by))
    across, down = _gradients(gray)
    squared = across * across + down * down
    slopes = np.sqrt(squared, dtype=np.float32).astype(np.uint8)[_INNER]
    edges = (gray >> 5).astype(np.uint8) * 6 + _steps(squared, np.square((3, 8, 18, 40, 80)))
    patterns = _patterns(gray, 0)
    color_patterns = [counts(_patterns(it, 2), 256) @ _BY_ARC_LENGTH for it in (half_rg, half_by)]
    return {
        "color patterns": np.hstack(list(map(_shares, color_patterns))),
        "edges by lightness": _shares(counts(edges[_INNER], 48)),
        "fine patterns": _shares(counts(patterns, 256) @ _BY_ARC),
        "color changes": _shares(_color_changes(half_gray, half_rg, half_by)),
        "patterns on edges": _shares(counts(patterns, 256, slopes) @ _BY_FLIPS),
        "relief in the center": _shares(_relief(gray)),
        "directions by place": _shares(_directions_by_place(across, down, slopes)),
    }


def counts(codes: Codes, bins: int, weights: Weights = None) -> Counts:
    """One histogram for each plane of codes. `weights` has as many values, in the same order."""
    if weights is None:  # twice as fast as NumPy
        histograms = [cv2.calcHist([it], [0], None, [bins], [0, bins]) for it in codes]
    else:
        rows = zip(codes.reshape(len(codes), -1), weights.reshape(len(codes), -1), strict=True)
        histograms = [np.bincount(row, weight, bins) for row, weight in rows]
    return np.array(histograms, float).reshape(-1, bins)


def _shares(histograms: Counts) -> Counts:
    flat = histograms.reshape(len(histograms), -1)
    return np.asarray(flat / np.maximum(flat.sum(axis=1, keepdims=True), 1))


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


def _blank(planes: Planes, dtype: DTypeLike = np.uint8) -> tuple[NDArray[Any], NDArray[Any]]:
    """A zero for each pixel, and a view of those that `_shifted` covers."""
    zeros, margin = np.zeros(planes.shape, dtype), planes.shape[-1] + 1
    return zeros, zeros.ravel()[margin:-margin]


def _steps(values: Planes, thresholds: Iterable[int]) -> NDArray[np.uint8]:
    """How many of the thresholds each value exceeds."""
    steps = np.zeros(values.shape, np.uint8)
    for threshold in thresholds:
        steps += (values > int(threshold)).view(np.uint8)
    return steps


def _difference(planes: Planes, start: tuple[int, int], end: tuple[int, int]) -> Planes:
    """How much each pixel's neighbor at `end` exceeds the one at `start`."""
    differences, inner = _blank(planes, np.int16)
    np.subtract(_shifted(planes, *end), _shifted(planes, *start), out=inner)
    return differences


def _gradients(gray: Planes) -> tuple[Planes, Planes]:
    """Across and down, clipped so that the sum of their squares fits in 16 bits."""
    across, down = _difference(gray, (-1, 0), (1, 0)), _difference(gray, (0, -1), (0, 1))
    return across.clip(-127, 127), down.clip(-127, 127)


def _patterns(planes: Planes, margin: int) -> NDArray[np.uint8]:
    """Local binary patterns: which of a pixel's 8 neighbors exceed it by more than a margin."""
    raised = _shifted(planes, 0, 0) + margin
    codes, bits = _blank(planes)
    for neighbor in _NEIGHBORS:
        bits += bits
        bits += (_shifted(planes, *neighbor) > raised).view(np.uint8)
    return codes[_INNER]


def _relief(gray: Planes) -> Counts:
    """How many of a pixel's neighbors are clearly lighter, and how many clearly darker."""
    raised, lowered = (_shifted(gray, 0, 0) + margin for margin in (RELIEF_MARGIN, -RELIEF_MARGIN))
    (lighter, above), (darker, below) = _blank(gray), _blank(gray)
    for neighbor in _NEIGHBORS:
        above += (_shifted(gray, *neighbor) > raised).view(np.uint8)
        below += (_shifted(gray, *neighbor) < lowered).view(np.uint8)
    codes = (lighter * 9 + darker)[_INNER][_HALF]
    return counts(codes, 81, np.broadcast_to(_CENTRALITY, codes.shape))[:, _IS_RELIEF]


def _color_changes(gray: Planes, rg: Planes, by: Planes) -> Counts:
    """How the color changes from a pixel to its lighter neighbor, by how much lighter that is."""
    both_ways = []
    for neighbor in ((1, 0), (0, 1)):
        lighter, redder, yellower = (_difference(it, (0, 0), neighbor) for it in (gray, rg, by))
        toward_light = lighter >> 15 | 1  # its sign
        red_steps, yellow_steps = (
            _steps(it * toward_light, (-8, -2, 1, 7)) for it in (redder, yellower)
        )
        both_ways.append(
            ((red_steps * 5 + yellow_steps) * 3 + _steps(abs(lighter), (5, 23)))[_INNER]
        )
    return counts(np.hstack(both_ways), 75)


def _directions_by_place(across: Planes, down: Planes, slopes: NDArray[np.uint8]) -> Counts:
    """The slopes in 8 directions, in 5×2 places: the right half is mirrored onto the left."""
    run, rise = abs(across), abs(down)
    steepness = np.zeros(run.shape, np.uint8)
    for over, under in ((1, 5), (2, 3), (3, 2), (5, 1)):  # tangents of 11°, 34°, 56° and 79°
        steepness += (rise * under > run * over).view(np.uint8)
    leaning = ((across ^ down) < 0).view(np.uint8)
    codes = _CELLS + (steepness + leaning * 5)[_INNER][_HALF]
    by_cell = counts(codes, CELLS * CELLS // 2 * 20, slopes[_HALF])
    by_place = _BY_PLACE.T @ (by_cell.reshape(len(codes), -1, 20) @ _BY_DIRECTION)
    # Faint places are raised toward the strong ones, so that shape counts for more than contrast.
    strengths = by_place.sum(axis=2, keepdims=True)
    return np.asarray(by_place / (strengths + strengths.mean(axis=1, keepdims=True) / 2 + 1))


@cache
def _lab_bins() -> NDArray[np.uint8]:
    return lab_bin(color_cube(64))


def _merging(groups: NDArray[np.integer]) -> Counts:
    """The matrix that adds up a histogram's bins by group."""
    names, places = np.unique(groups, return_inverse=True)
    return np.eye(len(names))[places]


def _coarse_colors() -> NDArray[np.integer]:
    """Lab bins in 26 groups: 2 lightnesses × 6 hues × 2 chromas, and 2 grays."""
    lightness, hue, chroma = np.indices((LIGHTNESSES, HUES, CHROMAS)).reshape(3, -1)
    colored = (lightness // 2 * 6 + hue // 2) * 2 + (chroma > 0)
    return np.concatenate([colored, 24 + np.arange(GRAYS) // 4])


def _bell(count: int, center: float, width: float) -> NDArray[np.float64]:
    """A Gaussian of height 1 over `count` steps, whose center and width are shares of them all."""
    return np.asarray(np.exp(-(((np.arange(count) + 0.5) / count - center) ** 2) / (2 * width**2)))


def _cells() -> Codes:
    """Each pixel's first bin. Mirrored cells are neighbors, with 10 bins each."""
    steps = np.arange(EDGE) * CELLS // EDGE
    columns = np.minimum(steps, CELLS - 1 - steps) * 2 + (steps >= CELLS // 2)
    return np.asarray((steps[:, None] * CELLS + columns) * 10, np.uint16)


def _places() -> Counts:
    """How much each cell of the left half belongs to each place. Places overlap softly."""
    rows = np.stack([_bell(CELLS, center, 0.1) for center in (0.1, 0.3, 0.5, 0.7, 0.9)], axis=1)
    columns = np.stack([_bell(CELLS, center, 0.1) for center in (0.15, 0.38)], axis=1)
    return np.asarray(np.kron(rows, (columns + columns[::-1])[: CELLS // 2]) * 100).round()


_INNER = np.s_[:, 1:-1, 1:-1]
_HALF = np.s_[:, ::2]  # every other row, where that tells as much
_NEIGHBORS = ((-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0))

_BY_COARSE_COLOR = _merging(_coarse_colors())

_CENTRALITY = np.outer(_bell(EDGE // 2 - 1, 0.5, 0.25), _bell(EDGE - 2, 0.5, 0.25) * 255).astype(
    np.uint8
)
_IS_RELIEF = np.indices((9, 9)).sum(axis=0).ravel() <= len(_NEIGHBORS)

_CELLS = _cells()[None][_INNER][_HALF]
_BY_PLACE = _places()
# From the side, the leaning and the steepness. A mirror turns the leaning around.
_BY_DIRECTION = _merging(np.outer((1, -1, -1, 1), range(5)).ravel() % 8)

# A pattern whose set bits form one arc is an edge, corner or spot; all others count as noise.
_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
_IS_ARC = (np.roll(_BITS, 1, axis=1) != _BITS).sum(axis=1) <= 2
_BY_ARC = _merging(np.where(_IS_ARC, np.cumsum(_IS_ARC), 0))
_BY_ARC_LENGTH = _merging(np.where(_IS_ARC, _BITS.sum(axis=1), 9))
# Patterns that are the same but for a flip, left to right or upside down, count as one.
_FLIPS = [
    _BITS[:, [_NEIGHBORS.index((x * right, y * down)) for right, down in _NEIGHBORS]]
    for x, y in product((1, -1), repeat=2)
]
_BY_FLIPS = _merging(np.packbits(_FLIPS, axis=2).min(axis=0).ravel())
