"""The chromaticity diagram: where a color lies on it, and how it is painted."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tui_nav.descriptor import Floats
from tui_nav.search.tree import Values

# Most photos are nearly gray, so the axes are stretched around zero.
GRAY_STRETCH = 8.0
REACH = 200  # the few colors beyond this share the outermost cells
GRAY_TINT = 12  # a picture with no more color than this counts as gray
_SPAN = float(np.arcsinh(REACH / GRAY_STRETCH))


class Point(NamedTuple):
    """A color in the tree's channels."""

    rg: int
    doubled_by: int
    lightness: int = 128

    @classmethod
    def of(cls, rgb: tuple[int, int, int]) -> Point:
        red, green, blue = rgb
        return cls(red - green, red + green - 2 * blue, sum(rgb) // 3)

    def color(self) -> tuple[int, int, int]:
        """An sRGB color of this chromaticity, as near to this lightness as there is one."""
        offsets = _offsets(self.rg, self.doubled_by / 2)
        level = min(max(self.lightness, -offsets.min()), 255 - offsets.max())
        red, green, blue = (offsets + level).clip(0, 255).round().astype(int).tolist()
        return red, green, blue


class Cell(NamedTuple):
    column: int
    row: int


class Diagram(NamedTuple):
    """A grid of cells: green to red from left to right, and yellow to blue from top to bottom."""

    columns: int
    rows: int

    def cells(self, rg: ArrayLike, doubled_by: ArrayLike) -> tuple[NDArray[np.intp], ...]:
        """The columns and the rows in which colors lie."""
        across, down = (1 + _warp(rg)) / 2, (1 - _warp(doubled_by, 2)) / 2
        return (
            (across * self.columns).astype(np.intp).clip(0, self.columns - 1),
            (down * self.rows).astype(np.intp).clip(0, self.rows - 1),
        )

    def cell(self, point: Point) -> Cell:
        return Cell(*map(int, self.cells(point.rg, point.doubled_by)))

    def center(self, cell: Cell) -> Point:
        rg, by = map(_unwarp, self._centers())
        return Point(round(rg[cell.column]), round(2 * by[cell.row]))

    def cell_numbers(self, medians: Values) -> NDArray[np.int16]:
        """The cell of each image, numbered in reading order."""
        # One look-up an image is much faster than one arcsinh. Negative values index from the end.
        values = np.r_[0:512, -512:0]
        columns, rows = (it.astype(np.int16) for it in self.cells(values, values))
        return np.asarray((rows * self.columns)[medians[:, 1]] + columns[medians[:, 0]])

    def counts(self, medians: Values, chosen: NDArray[np.bool_]) -> NDArray[np.intp]:
        """How many of the chosen images lie in each cell, shaped (rows, columns)."""
        counts = np.bincount(self.cell_numbers(medians)[chosen], minlength=self.rows * self.columns)
        return counts.reshape(self.rows, self.columns)

    def colors(self) -> NDArray[np.uint8]:
        """The color of each cell, shaped (rows, columns, 3)."""
        rg, by = np.meshgrid(*map(_unwarp, self._centers()))
        return paint(rg, 2 * by)

    def _centers(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        across = (np.arange(self.columns) + 0.5) / self.columns * 2 - 1
        return across, 1 - (np.arange(self.rows) + 0.5) / self.rows * 2


def paint(rg: ArrayLike, doubled_by: ArrayLike) -> NDArray[np.uint8]:
    """sRGB in the true hue, with the chroma raised: most of the plane would be a gray slab."""
    offsets = _offsets(rg, np.divide(doubled_by, 2))
    offsets -= offsets.min(axis=-1, keepdims=True)
    hues = offsets / np.maximum(offsets.max(axis=-1, keepdims=True), 1e-6)
    reach = np.minimum((_warp(rg) ** 4 + _warp(doubled_by, 2) ** 4) ** 0.25 * 1.08, 1)[..., None]
    saturation, value = 0.92 * reach**0.9, 178 + 72 * reach
    return np.asarray(value * (1 - saturation * (1 - hues)), np.uint8)


def color_distances(medians: Values, point: Point) -> Floats:
    """How far each image lies from a point, as seen on the diagram."""
    across = _warp(medians[:, 0]) - _warp(point.rg)
    down = _warp(medians[:, 1], 2) - _warp(point.doubled_by, 2)
    return across * across + down * down


def gray_distances(medians: Values, tints: NDArray[np.uint8], lightness: int) -> Floats:
    """How far each image is from being that gray. Gray images come before all colored ones."""
    colorfulness = np.where(tints > GRAY_TINT, 1 + tints / 64, 0)
    return np.asarray(np.abs(medians[:, 2] - lightness) / 255 + colorfulness, np.float32)


def _warp(values: ArrayLike, scale: int = 1) -> Floats:
    return np.asarray(np.arcsinh(np.asarray(values, np.float32) / (GRAY_STRETCH * scale)) / _SPAN)


def _unwarp(positions: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.sinh(positions * _SPAN) * GRAY_STRETCH


def _offsets(rg: ArrayLike, by: ArrayLike) -> NDArray[np.float64]:
    """Red, green and blue relative to their mean, shaped (..., 3)."""
    half, third = np.divide(rg, 2), np.divide(by, 3)
    return np.stack([third + half, third - half, -2 * third], axis=-1)
