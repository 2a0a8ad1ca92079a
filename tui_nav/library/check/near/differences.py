"""How two aligned pictures differ, once brightness and softness are taken out."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Floats

Pixels = NDArray[np.uint8]  # (height, width, 3), sRGB

CELL = 8
SHORTEST_SIDE = 12

_TO_YCC = np.array(
    [[0.299, 0.587, 0.114], [-0.169, -0.331, 0.5], [0.5, -0.419, -0.081]], np.float32
)
_CLIPPED = 240
_TONE_SAMPLES = 4000


class Fine(NamedTuple):
    """Differences of lightness, in levels, at the scale of two or three pixels."""

    worst: float
    edge: float  # the steepest slope around the worst
    usual: float  # what cells that are about as busy differ by
    noise: float  # root mean square
    detail: float  # the same of the pictures' own slopes
    contrast: float  # the same of their lightness
    edge_pixels: int
    softer: float  # half the variance of the blur between them, in square pixels
    shift: float  # of the edges, in pixels


class Coarse(NamedTuple):
    """Differences in levels, at the scale of about ten pixels."""

    lightness: float  # the worst
    color: float  # the worst
    cast: float  # of the mean color
    saturation: float  # as a share


def planes(pixels: Pixels, levels: Floats | None = None) -> Floats:
    """Lightness and two planes of color, (3, height, width), after mapping the RGB `levels`."""
    rgb = pixels.astype(np.float32) if levels is None else levels.take(pixels)
    return np.asarray(_TO_YCC @ rgb.reshape(-1, 3).T).reshape(3, *pixels.shape[:2])


def tone_curve(darker: Pixels, lighter: Pixels) -> Floats:
    """The 256 levels of one picture in the other, if gain, offset and gamma were changed."""
    step = max(2, min(int((darker.size / 3 / _TONE_SAMPLES) ** 0.5), *darker.shape[:2]))
    before, after = (
        _shrunk(it.transpose(2, 0, 1).astype(np.float32, order="C"), step).ravel()
        for it in (darker, lighter)
    )
    before, after = before[after < _CLIPPED], after[after < _CLIPPED]

    def terms(levels: NDArray[np.floating]) -> NDArray[np.float64]:
        return np.stack([np.ones(len(levels)), np.sqrt(levels / 255), levels / 255])

    weights = _fit(terms(before), after - before, ridge=1e-5 * (len(before) + 1))
    levels = np.arange(256.0)
    return np.asarray((levels + weights @ terms(levels)).clip(0, 255), np.float32)


def fine(first: Floats, second: Floats) -> Fine:
    """Of two planes of lightness."""
    one, other = _softened(first), _softened(second)
    mean, gaps = (one + other) / 2, (one - other)[1:-1, 1:-1]
    left, right, above, below = mean[1:-1, :-2], mean[1:-1, 2:], mean[:-2, 1:-1], mean[2:, 1:-1]
    bends = left + right + above + below - 4 * mean[1:-1, 1:-1]
    across, down = (right - left) / 2, (below - above) / 2
    heights, x = (np.linspace(-1, 1, side, dtype=np.float32) for side in gaps.shape)
    y = heights[:, None]
    # A softer filter leaves gaps in proportion to the bends; a shift, zoom or tilt, to the slopes.
    terms = np.stack([bends, across, down, x * across + y * down, x * down - y * across])
    weights = _fit(terms.reshape(len(terms), -1), gaps.ravel(), ridge=10 + gaps.size / 100)
    moved = np.tensordot(weights[1:].astype(np.float32), terms[1:], 1)
    gaps -= moved + float(weights[0]) * bends
    detail = float(terms[1:3].std())
    slopes = np.abs(across) + np.abs(down)
    cell_gaps, cell_slopes = _cell_peaks(np.abs(gaps)), _cell_peaks(slopes)
    row, column = worst = np.unravel_index(cell_gaps.argmax(), cell_gaps.shape)
    around = cell_slopes[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
    return Fine(
        worst=float(cell_gaps[worst]),
        edge=float(around.max()),
        usual=float(np.quantile(cell_gaps[cell_slopes >= cell_slopes[worst] / 2], 0.75)),
        noise=float(gaps.std()),
        detail=detail,
        contrast=float(mean.std()),
        edge_pixels=int(np.count_nonzero(slopes > slopes.max() / 3)),
        softer=float(abs(weights[0])),
        shift=float(moved.std() / (detail + 0.1)),
    )


def coarse(first: Floats, second: Floats) -> Coarse:
    """Of two results of `planes`."""
    one, other = _softened(_shrunk(first, 4)), _softened(_shrunk(second, 4))
    gaps, colors = one - other, (one[1:] + other[1:]) / 2
    return Coarse(
        lightness=float(np.abs(gaps[0]).max()),
        color=float(np.hypot(*gaps[1:]).max()),
        cast=float(np.hypot(*gaps[1:].mean(axis=(1, 2)))),
        saturation=float(abs((gaps[1:] * colors).mean()) / (np.square(colors).mean() + 12)),
    )


def _fit(terms: NDArray[np.floating], target: Floats, ridge: float) -> NDArray[np.floating]:
    return np.linalg.solve(terms @ terms.T + ridge * np.eye(len(terms)), terms @ target)


def _softened(values: Floats) -> Floats:
    """Blurred over 3×3, and so one pixel smaller on each side."""
    values = values[..., :-2, :] + values[..., 2:, :] + 2 * values[..., 1:-1, :]
    return np.asarray((values[..., :-2] + values[..., 2:] + 2 * values[..., 1:-1]) / 16)


def _shrunk(values: Floats, step: int) -> Floats:
    height, width = (side - side % step for side in values.shape[1:])
    return np.asarray(_pooled(np.add, values[:, :height, :width], step) / step**2)


def _cell_peaks(values: Floats) -> Floats:
    return _pooled(np.maximum, np.pad(values, [(0, -side % CELL) for side in values.shape]), CELL)


def _pooled(join: np.ufunc, values: Floats, step: int) -> Floats:
    """Each square of the last two axes as one value. NumPy is slow to reduce along a short axis."""
    rows = reduce(join, (values[..., it::step, :] for it in range(step)))
    return reduce(join, (rows[..., it::step] for it in range(step)))
