"""Ranges of color: what a color name means, and how much of one a picture holds."""

from __future__ import annotations

import colorsys
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_nav.color import LAB_BINS, color_cube, lab_bin
from tui_nav.descriptor import Floats

Range = tuple[float, float]
ANY_HUE = (0, 360)
ANY = (0, 1)


class Shade(NamedTuple):
    """A box in HSV with soft edges. The hue is in degrees, and may start below zero."""

    hue: Range = ANY_HUE
    saturation: Range = ANY
    value: Range = ANY

    @classmethod
    def around(cls, rgb: tuple[int, int, int]) -> Shade:
        """The colors that pass for this one. Hue counts more than lightness."""
        hue, saturation, value = colorsys.rgb_to_hsv(*(level / 255 for level in rgb))
        if saturation * value < 0.06:
            return cls(ANY_HUE, (0, 1 if value < 0.1 else 0.08), (value - 0.1, value + 0.1))
        return cls(
            (hue * 360 - 8, hue * 360 + 8),
            (saturation * 0.7, saturation * 1.2 + 0.05),
            (value * 0.7, value + 0.15),
        )

    def holds(self, hsv: Floats) -> Floats:
        """From 1 inside the box to 0 well outside, for colors shaped (3, ...)."""
        hue, saturation, value = hsv
        middle, half = sum(self.hue) / 2, (self.hue[1] - self.hue[0]) / 2
        off_hue = np.maximum(np.abs((hue - middle + 180) % 360 - 180) - half, 0)
        misses = (
            (off_hue / 8) ** 2
            + ((saturation - saturation.clip(*self.saturation)) / 0.07) ** 2
            + ((value - value.clip(*self.value)) / 0.08) ** 2
        )
        return np.asarray(np.exp(-misses), np.float32)

    def bin_weights(self) -> Floats:
        """How far each Lab bin counts as this shade, from 0 to 1."""
        hsv, bins = _samples()
        sizes = np.bincount(bins, minlength=LAB_BINS)
        weights = np.bincount(bins, self.holds(hsv), LAB_BINS) / np.maximum(sizes, 1)
        # Bins are coarse: one well inside the shade counts in full, and one at its fringe hardly.
        return np.asarray(np.minimum(weights / (0.8 * weights.max()), 1) ** 1.6, np.float32)


GRAY = (0, 0.1)
NAMED_SHADES = {
    "red": Shade((-14, 8), (0.62, 1), (0.38, 1)),
    "orange": Shade((18, 38), (0.6, 1), (0.7, 1)),
    "yellow": Shade((47, 64), (0.55, 1), (0.78, 1)),
    "green": Shade((70, 160), (0.2, 1), (0.18, 1)),
    "teal": Shade((165, 192), (0.35, 1), (0.25, 0.7)),
    "cyan": Shade((168, 194), (0.3, 1), (0.7, 1)),
    "sky blue": Shade((196, 218), (0.2, 0.6), (0.72, 1)),
    "blue": Shade((202, 245), (0.35, 1), (0.35, 1)),
    "navy": Shade((210, 248), (0.45, 1), (0.15, 0.5)),
    "purple": Shade((262, 305), (0.25, 1), (0.25, 1)),
    "magenta": Shade((298, 326), (0.6, 1), (0.6, 1)),
    "pink": Shade((-45, -5), (0.18, 0.62), (0.72, 1)),
    "brown": Shade((12, 42), (0.35, 1), (0.2, 0.6)),
    "beige": Shade((24, 54), (0.16, 0.42), (0.65, 1)),
    "olive": Shade((50, 76), (0.35, 1), (0.25, 0.6)),
    "black": Shade(value=(0, 0.12)),
    "gray": Shade(saturation=GRAY, value=(0.27, 0.76)),
    "white": Shade(saturation=GRAY, value=(0.87, 1)),
}


def color_name(rgb: tuple[int, int, int]) -> str:
    """What people would call a color."""
    hue, saturation, value = to_hsv(np.array(rgb, np.uint8))
    if value < 0.12 or saturation * value < 0.025:
        return "black" if value < 0.2 else "white" if value > 0.85 else "gray"
    name = next(name for name, last_hue in _HUE_NAMES if hue <= last_hue)
    if saturation < 0.16:
        return f"grayish {name}"
    if name == "orange" and (value < 0.62 or saturation < 0.42):
        return "brown" if value < 0.62 else "beige"
    return f"muted {name}" if saturation < 0.42 else name


_HUE_NAMES = (
    ("red", 14),
    ("orange", 42),
    ("yellow", 68),
    ("green", 160),
    ("teal", 195),
    ("blue", 255),
    ("purple", 300),
    ("pink", 342),
    ("red", 360),
)


def to_hsv(rgb: NDArray[np.uint8]) -> Floats:
    """Hue in degrees, saturation and value, shaped (3, ...), of colors shaped (..., 3)."""
    red, green, blue = levels = np.moveaxis(rgb, -1, 0) / np.float32(255)
    value, chroma = levels.max(axis=0), np.ptp(levels, axis=0)
    sixths = np.select(
        [value == red, value == green],
        [green - blue, blue - red + 2 * chroma],
        red - green + 4 * chroma,
    ) / np.maximum(chroma, 1e-6)
    return np.stack([sixths % 6 * 60, chroma / np.maximum(value, 1e-6), value])


@cache
def _samples() -> tuple[Floats, NDArray[np.uint8]]:
    """Colors all over the sRGB cube: their HSV and their Lab bins."""
    cube = color_cube(32)
    return to_hsv(cube), lab_bin(cube)
