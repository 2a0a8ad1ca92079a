"""Color spaces, and the histogram bins that pictures are counted into and queries are asked in."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

# The hue edges follow color names, from red through orange, yellow and green to pink, because
# equal steps around CIELAB would put red and orange in one bin.
HUE_EDGES = (20, 47, 66, 84, 104, 125, 165, 215, 258, 288, 308, 340)
LIGHTNESS_EDGES = (28, 50, 72)
CHROMA_EDGES = (6, 18, 40)  # below the first, a color is a gray
HUES, LIGHTNESSES, CHROMAS, GRAYS = 12, 4, 3, 8
COLORED_BINS = LIGHTNESSES * HUES * CHROMAS
LAB_BINS = COLORED_BINS + GRAYS
RGB_STEPS = 6
RGB_BINS = RGB_STEPS**3

_SRGB_TO_XYZ = np.array(
    [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]], np.float32
)
_SRGB_TO_RELATIVE_XYZ = (_SRGB_TO_XYZ / _SRGB_TO_XYZ.sum(axis=1, keepdims=True)).T
_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)


def to_lab(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """CIELAB, with lightness from 0 to 100, of sRGB colors shaped (..., 3)."""
    xyz = _LINEAR[rgb] @ _SRGB_TO_RELATIVE_XYZ
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def lab_bin(rgb: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The polar CIELAB bin of each color: by lightness, hue and chroma, and then the grays."""
    lightness, a, b = np.moveaxis(to_lab(rgb), -1, 0)
    hue = (_step(np.degrees(np.arctan2(b, a)) % 360, HUE_EDGES) + HUES - 1) % HUES
    chroma = _step(np.hypot(a, b), CHROMA_EDGES)
    colored = (_step(lightness, LIGHTNESS_EDGES) * HUES + hue) * CHROMAS + chroma - 1
    gray = COLORED_BINS + np.clip(lightness * GRAYS / 100, 0, GRAYS - 1).astype(np.uint8)
    return np.where(chroma == 0, gray, colored)


def color_cube(steps: int) -> NDArray[np.uint8]:
    """Evenly spaced sRGB colors, shaped (steps ** 3, 3), with blue changing fastest."""
    levels = np.linspace(0, 255, steps).round().astype(np.uint8)
    return np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=-1).reshape(-1, 3)


def to_hex(rgb: ArrayLike) -> str:
    return "#" + np.asarray(rgb, np.uint8).tobytes().hex()


def _step(values: NDArray[np.float32], edges: tuple[int, ...]) -> NDArray[np.uint8]:
    steps = np.zeros(values.shape, np.uint8)
    for edge in edges:
        steps += values > edge
    return steps
