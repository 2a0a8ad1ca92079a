"""Whether two aligned pictures differ by no more than copying explains.

Copying leaves a little noise along every edge, as much as the coarser file's quality allows.
A changed digit or a passer-by stands out from that noise, and a moved camera shifts the edges.
"""

from typing import NamedTuple

import numpy as np

from tui_nav.library.check.near.differences import (
    SHORTEST_SIDE,
    Coarse,
    Fine,
    Pixels,
    coarse,
    fine,
    planes,
    tone_curve,
)

MOST_GAIN = 1.3
MOST_CAST = 2.5
MOST_SATURATION = 0.12
MOST_SHIFT, MOST_RESAMPLED_SHIFT = 0.12, 0.3
MOST_SOFTENING = 0.35
LEAST_CONTRAST = 1.5  # blank frames are suspects, not copies of each other
STANDS_OUT = 2.2  # times the usual difference
# Pages, screenshots, icons and masks: so many levels cover so much of the picture.
PLAIN_LEVELS, PLAIN_SHARE = 12, 0.9
GENTLE_STEP = 8  # levels between two pixels of a shaded surface
SMALLEST_OBJECT = 0.002  # of the picture
LEGIBLE_SCALE = 0.45
SIMPLE_EDGES = 10  # pixels on edges, for each pixel of width plus height


class History(NamedTuple):
    """What would have happened to the copy, as far as the files tell."""

    quality: int  # the lower one, on JPEG's scale
    posterized: bool
    scale: float
    turned: bool
    resampled: bool

    @property
    def noise(self) -> float:
        """The most that this makes busy cells differ by, in levels."""
        return 4 + 0.18 * (100 - min(self.quality, 100)) + 3 * self.resampled


def is_copy(first: Pixels, second: Pixels, history: History) -> bool:
    if min(first.shape[:2]) < SHORTEST_SIDE:
        return not history.turned and history.scale == 1 and np.array_equal(first, second)
    means = [float(it[::2, ::2].mean()) for it in (first, second)]
    if (gain := (max(means) + 4) / (min(means) + 4)) > MOST_GAIN:
        return False
    plain = is_plain(first) or is_plain(second)
    darker, lighter = (first, second) if means[0] <= means[1] else (second, first)
    # In a plain picture a shade, a direction or one small sign is the content: less is excused.
    one, other = planes(darker, None if plain else tone_curve(darker, lighter)), planes(lighter)
    # What one spot may differ by beyond the noise. A palette has no room for rare colors, and
    # brightening clips highlights, which then shrink differently.
    slack = 1.5 if plain else 30 if history.posterized else 4.5 + 30 * (gain - 1)
    if not _same_colors(coarse(one, other), history, slack):
        return False
    gaps = fine(one[0], other[0])
    if not _same_detail(gaps, history, slack):
        return False
    return not plain or _same_signs(gaps, history, sum(first.shape[:2]))


def is_plain(pixels: Pixels) -> bool:
    """Whether a few levels fill the picture, with no shaded object before them such as the moon."""
    green = pixels[::2, :, 1].astype(np.int16)
    is_rare = np.ones(256, bool)
    is_rare[np.bincount(green.ravel(), minlength=256).argsort()[-PLAIN_LEVELS:]] = False
    steps = np.abs(np.diff(green))[is_rare[green[:, 1:]]]
    shaded = np.count_nonzero((steps > 0) & (steps <= GENTLE_STEP))
    is_object = shaded > max(len(steps) / 2, green.size * SMALLEST_OBJECT)
    return len(steps) < green.size * (1 - PLAIN_SHARE) and not is_object


def _same_colors(gaps: Coarse, history: History, slack: float) -> bool:
    return (
        max(gaps.lightness, gaps.color) <= slack + history.noise / 2
        and gaps.cast <= MOST_CAST
        and gaps.saturation <= MOST_SATURATION
    )


def _same_detail(gaps: Fine, history: History, slack: float) -> bool:
    return (
        gaps.usual <= history.noise
        and gaps.worst <= slack + max(STANDS_OUT * gaps.usual, gaps.edge / 12)
        and gaps.shift <= (MOST_RESAMPLED_SHIFT if history.resampled else MOST_SHIFT)
        and gaps.softer <= MOST_SOFTENING
        and gaps.contrast >= LEAST_CONTRAST
        # Dark frames differ little, but share even less.
        and gaps.noise <= 0.9 * gaps.detail + min(gaps.contrast / 25, history.noise / 8)
    )


def _same_signs(gaps: Fine, history: History, half_outline: int) -> bool:
    is_simple = gaps.edge_pixels < SIMPLE_EDGES * half_outline
    return (
        history.scale >= LEGIBLE_SCALE
        and gaps.worst <= 3 + gaps.edge / 3
        and not (is_simple and history.turned)  # a mirrored arrow or mask means something else
    )
