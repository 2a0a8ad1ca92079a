"""Make do with 256 colors: the terminal's fixed ones, or a picture's own."""

from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_FIRST_FIXED = 16  # the colors below depend on the terminal's theme
_CUBE = product((0, 95, 135, 175, 215, 255), repeat=3)
_FIXED = np.array([*_CUBE, *((gray,) * 3 for gray in range(8, 248, 10))], np.float32)
# Lightness and two hue axes. The fixed colors have many grays and few dark hues, so hue counts
# extra; otherwise forests and seas would turn gray.
_AXES = np.array([[0.30, 0.59, 0.11], [0.7, -0.7, 0.0], [0.35, 0.35, -0.7]], np.float32).T

_SPARSENESS = 32  # a palette is made from one pixel in so many
_DIGITS = np.array([1 << 12, 1 << 6, 1], np.float32)
_GOLDEN = (5**0.5 - 1) / 2
_RESCUED = 4  # colors added in each round for the details that fit worst

Colors = NDArray[np.float32]
Weights = NDArray[np.float32]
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

    This is k-means on a sample, with extra weight on smooth areas, where steps would show.
    Pillow's fast method draws bands across skies; its good one is many times slower.
    """
    if image.getcolors(size):  # then the good method is quick, and exact
        return image.quantize(size, Image.Quantize.MEDIANCUT)
    colors, roughness = _sample(image, max(image.width * image.height // _SPARSENESS, 8 * size))
    _, groups = np.unique(np.floor(colors / 4) @ _DIGITS, return_inverse=True)
    palette = _cluster(*_means(colors, groups, (6 + roughness) ** -1.5), size)
    # Pillow looks a color up with its two lowest bits cleared, which makes it darker.
    lookup = Image.new("P", (1, 1))
    lookup.putpalette((palette - 1).clip(0).astype(np.uint8).tobytes())
    result = image.quantize(palette=lookup, dither=Image.Dither.NONE)
    result.putpalette(palette.round().astype(np.uint8).tobytes())
    return result


def smoothness(image: Image.Image) -> float:
    """Return the share of the picture that is plain areas and gradients."""
    return float((_sample(image, 300)[1] <= 1).mean())


def _sample(image: Image.Image, count: int) -> tuple[Colors, NDArray[np.float32]]:
    """Return about `count` colors, and how far each is from lying between its neighbors."""
    pixels = np.asarray(image).reshape(-1, 3)
    # Steps of the golden ratio spread evenly, and fall in with no width of the picture.
    places = (np.arange(min(count, len(pixels))) * _GOLDEN % 1 * len(pixels)).astype(np.intp)
    diagonal = np.array([[-1], [0], [1]]) * (image.width + 1)
    before, colors, after = pixels.take(places + diagonal, 0, mode="clip").astype(np.float32)
    return colors, np.abs(before + after - 2 * colors)[:, 1]


def _cluster(colors: Colors, weights: Weights, size: int) -> Colors:
    # The powers keep a large plain area from taking the whole palette.
    shares = np.cumsum(weights**0.4)
    rounds = 1 if size < 256 else 3  # a thumbnail gains little from more
    steps = np.linspace(0, shares[-1], size - rounds * _RESCUED, endpoint=False)
    palette = colors[np.searchsorted(shares, steps)]
    for _ in range(rounds):
        nearest = _nearest(colors, palette)
        errors = _squares(colors - palette[nearest])
        for rescued in range(len(palette), len(palette) + _RESCUED):
            distances = _squares(colors - colors[errors.argmax()])
            nearest[distances < errors] = rescued
            errors = np.minimum(errors, distances)
        palette, _ = _means(colors, nearest, weights**0.7)
    return palette


def _means(colors: Colors, groups: NDArray[np.intp], weights: Weights) -> tuple[Colors, Weights]:
    """Return the mean color and the weight of each group that has members."""
    totals = np.bincount(groups, weights).astype(np.float32)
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
