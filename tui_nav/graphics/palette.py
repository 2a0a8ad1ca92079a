"""Make do with 256 colors: the terminal's fixed ones, or a picture's own."""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

_FIRST_FIXED = 16  # the colors below depend on the terminal's theme
_CUBE = product((0, 95, 135, 175, 215, 255), repeat=3)
_FIXED = np.array([*_CUBE, *((gray,) * 3 for gray in range(8, 248, 10))], np.float32)
# Lightness and two hue axes. The fixed colors have many grays and few dark hues, so hue counts
# extra; otherwise forests and seas would turn gray.
_AXES = np.array([[0.30, 0.59, 0.11], [0.7, -0.7, 0.0], [0.35, 0.35, -0.7]], np.float32).T

_ROUNDS = 3
_RESCUED = 4  # colors added in each round for the details that fit worst

Colors = NDArray[np.float32]
Numbers = NDArray[np.uint8]


def nearest_of_256(colors: Colors) -> tuple[Numbers, Colors]:
    """Return the terminal's color number for each of (n, 3) sRGB colors, and its sRGB."""
    nearest = _nearest(colors @ _AXES, _FIXED @ _AXES)
    return (nearest + _FIRST_FIXED).astype(np.uint8), _FIXED[nearest]


def squared_difference(colors: Colors, others: Colors) -> Colors:
    """Return how unlike (n, 3) sRGB colors look."""
    return _squares((colors - others) @ _AXES)


def quantize(image: Image.Image, size: int) -> Image.Image:
    """Return an RGB image in a palette of at most `size` colors.

    This is k-means with extra weight on smooth areas, where steps would show. Pillow's fast
    method draws bands across skies; its good one and libimagequant are several times slower.
    """
    pixels = np.asarray(image).reshape(-1, 3)
    few_colors = image.getcolors(max(len(pixels) // 8, size)) is not None
    codes = (pixels if few_colors else pixels >> 2) @ np.array([1 << 16, 1 << 8, 1], np.int32)
    _, groups = np.unique(codes, return_inverse=True)
    colors, weights = _means(pixels, groups, (8.0 + _roughness(image)) ** -2)

    palette = colors if len(colors) <= size else _cluster(colors, weights, size)
    indexes = _nearest(colors, palette).astype(np.uint8)[groups]
    result = Image.fromarray(indexes.reshape(image.height, image.width))
    result.putpalette(palette.round().astype(np.uint8).tobytes())
    return result


def is_smooth(image: Image.Image) -> bool:
    """Tell whether the picture is mostly plain areas and gradients, as drawings are."""
    return bool(np.median(_roughness(image)) < 2)


def _roughness(image: Image.Image) -> Numbers:
    edges = image.convert("L").filter(ImageFilter.FIND_EDGES).filter(ImageFilter.BoxBlur(2))
    return np.asarray(edges).ravel()


def _cluster(colors: Colors, weights: NDArray[np.float64], size: int) -> Colors:
    # The powers keep a large plain area from taking the whole palette.
    shares = np.cumsum(weights**0.4)
    steps = np.linspace(0, shares[-1], size - _ROUNDS * _RESCUED, endpoint=False)
    palette = colors[np.unique(np.searchsorted(shares, steps))]
    for _ in range(_ROUNDS):
        nearest = _nearest(colors, palette)
        errors = _squares(colors - palette[nearest])
        for rescued in range(len(palette), len(palette) + _RESCUED):
            distances = _squares(colors - colors[errors.argmax()])
            nearest[distances < errors] = rescued
            errors = np.minimum(errors, distances)
        palette, _ = _means(colors, nearest, weights**0.7)
    return palette


def _means(
    colors: NDArray[np.uint8] | Colors, groups: NDArray[np.intp], weights: NDArray[np.float64]
) -> tuple[Colors, NDArray[np.float64]]:
    """Return the mean color and the weight of each group that has members."""
    totals = np.bincount(groups, weights).astype(np.float64)
    sums = np.stack([np.bincount(groups, weights * channel) for channel in colors.T], axis=1)
    used = totals > 0
    return (sums[used] / totals[used, None]).astype(np.float32), totals[used]


def _squares(vectors: Colors) -> Colors:
    squares: Colors = (vectors * vectors) @ np.ones(3, np.float32)
    return squares


def _nearest(points: Colors, centers: Colors) -> NDArray[np.intp]:
    # With a fourth coordinate, the nearest center is the one with the largest product.
    points = np.column_stack([points, np.ones(len(points), np.float32)])
    centers = np.vstack([centers.T, -_squares(centers) / 2])
    # Small products stay in the cache, and do not wake the threads of BLAS.
    parts = (points[start : start + 256] for start in range(0, len(points), 256))
    return np.concatenate([(part @ centers).argmax(axis=1) for part in parts])
