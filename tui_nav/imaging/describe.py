"""From a file's bytes to its descriptor. The same decoding serves its thumbnail."""

from collections.abc import Sequence
from itertools import starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tui_nav.descriptor import (
    DESCRIPTOR,
    LOOK_BLOCKS,
    METADATA,
    MINIATURE_EDGE,
    QUANTILES,
    Records,
    pack_shares,
)
from tui_nav.imaging.decode import Picture, decode
from tui_nav.imaging.display import THUMBNAIL_EDGE, fit, flatten
from tui_nav.imaging.features import (
    EDGE,
    Planes,
    Weights,
    color_histograms,
    counts,
    texture_histograms,
)
from tui_nav.imaging.formats import FORMATS
from tui_nav.imaging.metadata import metadata_of
from tui_nav.imaging.pixels import Pixels, bands_of, lightness_of, picked, pixels_of
from tui_nav.imaging.traits import scan_lines, sharpness

# Files within these bounds decode about as fast as a stored thumbnail would, so they get none.
LIGHT_JPEG_BYTES = 150_000
LIGHT_PIXELS = 2 * THUMBNAIL_EDGE**2
STACK = 64  # so many pictures are described at once, and share the cost of each call to NumPy

_GIVEN_FACTS = [*(METADATA.names or ()), "width", "height", "format", "quality", "several_frames"]
_REACH = 510  # of the widest channel, either side of zero
_QUANTILE_RANKS = (np.arange(QUANTILES) + 0.5) / QUANTILES


class Reduced(NamedTuple):
    """A picture with as many pixels as describing it needs."""

    picture: Picture
    small: Image.Image | None = None  # at the size of a thumbnail, if one is worth storing


class _Sketch(NamedTuple):
    """All the pixels that a descriptor is made from: squares of EDGE, and a few whole lines."""

    smooth: Pixels
    shown: Pixels  # the same, over a backdrop
    sample: Pixels  # of single pixels: smoothing would shift the medians
    lines: tuple[Pixels, Pixels]


def reduce_content(data: bytes) -> Reduced:
    if len(data) <= LIGHT_JPEG_BYTES and data.startswith(b"\xff\xd8"):
        return Reduced(decode(data, 2 * EDGE))
    picture = decode(data, THUMBNAIL_EDGE)
    if picture.width * picture.height <= LIGHT_PIXELS:
        return Reduced(picture)
    return Reduced(picture, fit(picture.image, (THUMBNAIL_EDGE, THUMBNAIL_EDGE)))


def describe(reduced: Sequence[Reduced]) -> Records:
    """DESCRIPTOR records. Colors count by their alpha; shapes are read as they are shown."""
    records = np.zeros(len(reduced), DESCRIPTOR)
    for mode in ("RGB", "RGBA"):
        places = [place for place, it in enumerate(reduced) if it.picture.image.mode == mode]
        for start in range(0, len(places), STACK):
            stack = places[start : start + STACK]
            records[stack] = _describe_stack([reduced[place] for place in stack])
    return records


def _describe_stack(reduced: list[Reduced]) -> Records:
    pictures = [it.picture for it in reduced]
    has_alpha = pictures[0].image.mode == "RGBA"
    smooth, shown, samples, lines = zip(*starmap(_sketch, reduced), strict=True)
    rgb, weights = _planes(squares := np.array(smooth), has_alpha)
    gray = lightness_of(np.array(shown) if has_alpha else squares)
    rg, doubled_by = _opponents(rgb if weights is None else rgb * (weights > 0))
    colors, rgb_shares = color_histograms(rgb, weights)
    blocks = colors | texture_histograms(gray, rg, doubled_by >> 1)
    sample, sample_weights = _planes(np.array(samples), has_alpha)
    quantiles = [_quantiles(plane, sample_weights) for plane in _opponents(sample)]

    records = np.zeros(len(pictures), DESCRIPTOR)
    records["look"] = pack_shares(np.hstack([blocks[name] for name, _, _ in LOOK_BLOCKS]))
    records["rgb"] = pack_shares(rgb_shares)
    records["quantiles"] = np.stack(quantiles, axis=1)
    records["lightness"] = _quantiles(gray, weights)[:, QUANTILES // 2]
    records["miniature"] = _block_means(gray, MINIATURE_EDGE).round()
    backed = rgb if weights is None else rgb + (gray - rgb) * (1 - weights / 255)
    records["layout"] = np.moveaxis(_block_means(backed, 3), 0, -1).reshape(-1, 9, 3).round()
    records["mode"] = [it.mode for it in pictures]
    facts = records["facts"]
    facts[_GIVEN_FACTS] = list(map(_given_facts, pictures))
    facts["sharpness"] = sharpness(lines, has_alpha, gray)
    facts["color"] = _mean_colors(rgb, weights).round().T
    facts["tint"] = (np.abs(records["quantiles"]).max(axis=2) // (1, 2)).max(axis=1)
    return records


def _given_facts(picture: Picture) -> tuple[object, ...]:
    return (
        *metadata_of(picture.exif),
        picture.width,
        picture.height,
        FORMATS.index(picture.format),
        picture.quality,
        picture.several_frames,
    )


def _sketch(picture: Picture, small: Image.Image | None) -> _Sketch:
    quickest = small if small and min(small.size) >= EDGE else picture.image
    square = quickest.resize((EDGE, EDGE), Image.Resampling.BILINEAR)
    smooth, pixels = pixels_of(square), pixels_of(picture.image)
    shown = pixels_of(flatten(square)) if square.mode == "RGBA" else smooth
    return _Sketch(smooth, shown, picked(picked(pixels, EDGE, 0), EDGE, 1), scan_lines(pixels))


def _planes(squares: Pixels, has_alpha: bool) -> tuple[Planes, Weights]:
    *colors, alpha = bands_of(squares)
    rgb = np.array(colors, np.int16)
    if not has_alpha:
        return rgb, None
    is_invisible = ~alpha.any(axis=(1, 2), keepdims=True)  # then all its pixels count alike
    return rgb, alpha | is_invisible


def _opponents(rgb: Planes) -> tuple[Planes, Planes]:
    red, green, blue = rgb
    return red - green, red + green - 2 * blue


def _block_means(planes: NDArray[np.number], across: int) -> NDArray[np.float32]:
    """The means of `across` × `across` parts of each square."""
    side, stack = EDGE // across, planes.shape[:-2]
    rows = planes.reshape(*stack, across, side, EDGE).sum(axis=-2, dtype=planes.dtype)
    parts = np.eye(across, dtype=np.float32).repeat(side, axis=0)
    return np.asarray(rows.astype(np.float32) @ parts / side**2)


def _mean_colors(rgb: Planes, weights: Weights) -> NDArray[np.float64]:
    if weights is None:
        return np.asarray(rgb.sum(axis=2, dtype=np.int16).sum(axis=2) / EDGE**2)
    return np.asarray((rgb * weights.astype(float)).sum(axis=(2, 3)) / weights.sum(axis=(1, 2)))


def _quantiles(planes: Planes, weights: Weights) -> NDArray[np.intp]:
    """Shaped (n, QUANTILES)."""
    histograms = counts((planes + _REACH).view(np.uint16), 2 * _REACH + 1, weights).astype(np.intp)
    # One running count and one search serve the whole stack.
    running, totals = histograms.cumsum(), histograms.sum(axis=1, keepdims=True)
    ranks = totals.cumsum(axis=0) - totals + np.ceil(_QUANTILE_RANKS * totals).astype(np.intp)
    return np.asarray(running.searchsorted(ranks) % histograms.shape[1] - _REACH)
