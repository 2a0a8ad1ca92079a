"""From a file's bytes to its descriptor and thumbnail, with one decode."""

from collections.abc import Sequence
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
from tui_nav.imaging.display import THUMBNAIL_EDGE, fit, flatten, thumbnail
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
from tui_nav.imaging.traits import sharpness

# Files within these bounds decode about as fast as a stored thumbnail would, so they get none.
LIGHT_JPEG_BYTES = 150_000
LIGHT_PIXELS = 2 * THUMBNAIL_EDGE**2
STACK = 16  # so many pictures are described at once; more would not fit the processor's cache

_GIVEN_FACTS = [
    *(METADATA.names or ()),
    "width",
    "height",
    "format",
    "quality",
    "several_frames",
    "sharpness",
]
_REACH = 510  # of the widest channel, either side of zero
_QUANTILE_RANKS = (np.arange(QUANTILES) + 0.5) / QUANTILES


class Sketch(NamedTuple):
    """A picture cut down to squares of EDGE pixels, which is all that describing it needs."""

    smooth: NDArray[np.uint8]  # RGB or RGBA planes
    sample: NDArray[np.uint8]  # the same, of single pixels: smoothing would shift the medians
    gray: NDArray[np.int16]  # as it is shown, over a backdrop
    facts: tuple[object, ...]
    mode: tuple[int, int]


def sketch_content(data: bytes) -> tuple[Sketch, bytes | None]:
    """The sketch of a file's content, and a thumbnail if one is worth storing."""
    if len(data) <= LIGHT_JPEG_BYTES and data.startswith(b"\xff\xd8"):
        return sketch(decode(data, 2 * EDGE)), None
    picture = decode(data, THUMBNAIL_EDGE)
    if picture.width * picture.height <= LIGHT_PIXELS:
        return sketch(picture), None
    small = fit(picture.image, (THUMBNAIL_EDGE, THUMBNAIL_EDGE))
    return sketch(picture, small if min(small.size) >= EDGE else None), thumbnail(small)


def sketch(picture: Picture, small: Image.Image | None = None) -> Sketch:
    """`small` is a reduced copy that is at hand, and quicker to reduce further."""
    smooth = (small or picture.image).resize((EDGE, EDGE), Image.Resampling.BILINEAR)
    sample = picture.image.resize((EDGE, EDGE), Image.Resampling.NEAREST)
    gray = _planes(flatten(smooth).convert("L"))[0].astype(np.int16)
    facts = (
        *metadata_of(picture.exif),
        picture.width,
        picture.height,
        FORMATS.index(picture.format),
        picture.quality,
        picture.several_frames,
        sharpness(picture.image, gray),
    )
    return Sketch(_planes(smooth), _planes(sample), gray, facts, picture.mode)


def describe(sketches: Sequence[Sketch]) -> Records:
    """DESCRIPTOR records. Colors count by their alpha; shapes are read as they are shown."""
    records = np.zeros(len(sketches), DESCRIPTOR)
    for bands in (3, 4):
        places = [place for place, it in enumerate(sketches) if len(it.smooth) == bands]
        for start in range(0, len(places), STACK):
            stack = places[start : start + STACK]
            records[stack] = _describe_stack([sketches[place] for place in stack])
    return records


def _describe_stack(sketches: list[Sketch]) -> Records:
    rgb, weights = _stacked([it.smooth for it in sketches])
    gray = np.stack([it.gray for it in sketches])
    rg, doubled_by = _opponents(rgb if weights is None else rgb * (weights > 0))
    colors, rgb_shares = color_histograms(rgb, weights)
    blocks = colors | texture_histograms(gray, rg, doubled_by >> 1)
    sample, sample_weights = _stacked([it.sample for it in sketches])
    quantiles = [_quantiles(plane, sample_weights) for plane in _opponents(sample)]

    records = np.zeros(len(sketches), DESCRIPTOR)
    records["look"] = pack_shares(np.hstack([blocks[name] for name, _, _ in LOOK_BLOCKS]))
    records["rgb"] = pack_shares(rgb_shares)
    records["quantiles"] = np.stack(quantiles, axis=1)
    records["lightness"] = _quantiles(gray, weights)[:, QUANTILES // 2]
    records["miniature"] = _block_means(gray, MINIATURE_EDGE).round()
    shown = rgb if weights is None else rgb + (gray - rgb) * (1 - weights / 255)
    records["layout"] = np.moveaxis(_block_means(shown, 3), 0, -1).reshape(-1, 9, 3).round()
    records["mode"] = [it.mode for it in sketches]
    facts = records["facts"]
    facts[_GIVEN_FACTS] = [it.facts for it in sketches]
    facts["color"] = _mean_colors(rgb, weights).round().T
    facts["tint"] = (np.abs(records["quantiles"]).max(axis=2) // (1, 2)).max(axis=1)
    return records


def _planes(square: Image.Image) -> NDArray[np.uint8]:
    bands = b"".join(square.tobytes("raw", band) for band in square.getbands())
    return np.frombuffer(bands, np.uint8).reshape(-1, EDGE, EDGE)


def _stacked(squares: list[NDArray[np.uint8]]) -> tuple[Planes, Weights]:
    planes = np.stack(squares, axis=1)
    if len(planes) == 3:
        return planes.astype(np.int16), None
    is_invisible = ~planes[3].any(axis=(1, 2), keepdims=True)  # then all its pixels count alike
    return planes[:3].astype(np.int16), planes[3] | is_invisible


def _opponents(rgb: Planes) -> tuple[Planes, Planes]:
    red, green, blue = rgb
    return red - green, red + green - 2 * blue


def _block_means(planes: NDArray[np.number], across: int) -> NDArray[np.float32]:
    """The means of `across` × `across` parts of each square."""
    parts = np.eye(across, dtype=np.float32).repeat(EDGE // across, axis=1)
    return np.asarray(parts @ planes.astype(np.float32) @ parts.T / (EDGE // across) ** 2)


def _mean_colors(rgb: Planes, weights: Weights) -> NDArray[np.float64]:
    if weights is None:
        return np.asarray(rgb.sum(axis=(2, 3), dtype=np.int32) / EDGE**2)
    return np.asarray((rgb * weights.astype(float)).sum(axis=(2, 3)) / weights.sum(axis=(1, 2)))


def _quantiles(planes: Planes, weights: Weights) -> NDArray[np.intp]:
    """Shaped (n, QUANTILES)."""
    running = counts(planes + _REACH, 2 * _REACH + 1, weights).cumsum(axis=1)
    return np.array([it.searchsorted(_QUANTILE_RANKS * it[-1]) - _REACH for it in running])
