"""From a file's bytes to its descriptor and thumbnail, with one decode."""

import calendar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tui_nav.descriptor import (
    DESCRIPTOR,
    MINIATURE_EDGE,
    NO_DATE,
    QUANTILES,
    pack_shares,
)
from tui_nav.imaging.decode import Picture, decode
from tui_nav.imaging.display import THUMBNAIL_EDGE, flatten, thumbnail
from tui_nav.imaging.features import (
    EDGE,
    Plane,
    Shares,
    Weights,
    color_histograms,
    histogram,
    texture_histograms,
)
from tui_nav.imaging.formats import FORMATS
from tui_nav.imaging.traits import sharpness

# Files within these bounds decode about as fast as a stored thumbnail would, so they get none.
LIGHT_JPEG_BYTES = 150_000
LIGHT_PIXELS = 2 * THUMBNAIL_EDGE**2

_QUANTILE_RANKS = (np.arange(QUANTILES) + 0.5) / QUANTILES


def describe_content(data: bytes) -> tuple[bytes, bytes | None]:
    """The descriptor of a file's content, and a thumbnail if one is worth storing."""
    if len(data) <= LIGHT_JPEG_BYTES and data.startswith(b"\xff\xd8"):
        return describe(decode(data, 2 * EDGE)), None
    picture = decode(data, THUMBNAIL_EDGE)
    is_light = picture.width * picture.height <= LIGHT_PIXELS
    return describe(picture), None if is_light else thumbnail(picture.image)


def describe(picture: Picture) -> bytes:
    """One DESCRIPTOR record. Colors count by their alpha; shapes are read as they are shown."""
    square = picture.image.resize((EDGE, EDGE), Image.Resampling.BILINEAR)
    shown = flatten(square)
    gray_image = shown.convert("L")
    gray = np.asarray(gray_image).astype(np.int16)
    rgb, weights = _planes(square)
    red, green, blue = rgb
    rg, doubled_by = red - green, red + green - 2 * blue
    colors, rgb_shares = color_histograms(rgb, weights)
    visible = True if weights is None else weights > 0
    textures = texture_histograms(gray, rg * visible, (doubled_by >> 1) * visible)

    record = np.zeros((), DESCRIPTOR)
    record["look"] = pack_shares(np.concatenate(colors + textures))
    record["rgb"] = pack_shares(rgb_shares)
    record["quantiles"] = _quantiles(rg, 255, weights), _quantiles(doubled_by, 510, weights)
    record["lightness"] = _quantiles(gray, 0, weights)[QUANTILES // 2]
    record["layout"] = np.asarray(shown.reduce(EDGE // 3)).reshape(9, 3)
    record["miniature"] = np.asarray(gray_image.reduce(EDGE // MINIATURE_EDGE))
    record["facts"] = (
        calendar.timegm(picture.taken.timetuple()) if picture.taken else NO_DATE,
        picture.width,
        picture.height,
        FORMATS.index(picture.format),
        picture.quality,
        picture.several_frames,
        _mean_color(rgb, weights).round(),
        (np.abs(record["quantiles"]).max(axis=1) // (1, 2)).max(),
        sharpness(picture.image, gray),
    )
    return record.tobytes()


def _planes(square: Image.Image) -> tuple[Plane, Weights]:
    planes = np.asarray(square).transpose(2, 0, 1)
    has_weights = square.mode == "RGBA" and planes[3].any()
    return planes[:3].astype(np.int16, order="C"), planes[3] if has_weights else None


def _mean_color(rgb: Plane, weights: Weights) -> Shares:
    pixels = rgb.reshape(3, -1)
    if weights is None:
        return np.asarray(pixels.sum(axis=1, dtype=np.int32) / EDGE**2)
    return np.asarray(np.average(pixels, axis=1, weights=weights.ravel().astype(float)))


def _quantiles(plane: Plane, offset: int, weights: Weights) -> NDArray[np.intp]:
    """`offset` makes all of the plane's values non-negative."""
    return histogram(plane + offset, 0, weights).cumsum().searchsorted(_QUANTILE_RANKS) - offset
