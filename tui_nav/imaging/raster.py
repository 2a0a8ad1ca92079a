"""Pixels as a file stores them, and their way to a finished picture."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from PIL import Image

from tui_nav.descriptor import CHANNELS
from tui_nav.imaging.exif import Exif
from tui_nav.imaging.picture import LOSSLESS, Picture

_SHORTEST_SIDE = 96
_STRIP_PIXELS = 4_000_000

TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = range(5, 9)
_CHANNELS = {
    **{name: name for name in ("RGB", "RGBA", "CMYK")},
    **dict.fromkeys("LIF", "gray"),
    "RGBX": "RGB",
    "LA": "gray+alpha",
    "P": "palette",
    "PA": "palette",
    "1": "1-bit",
}


@dataclass(slots=True)
class Raster:
    """What a format's reader gives."""

    image: Image.Image
    """Loaded, in any mode, and already reduced if the format can do that cheaply."""
    size: tuple[int, int]
    """Of the original, before the turn that `exif` asks for."""
    format: str
    exif: Exif
    quality: int = LOSSLESS
    several_frames: bool = False
    bits: int = 8
    """Of one sample, as the file stores it; 8 for anything up to 8."""
    has_hidden_bands: bool = False
    """The file holds bands that `image` leaves out, such as a fourth for infrared."""
    cicp: tuple[int, int] | None = None
    """The code points of its primaries and its transfer curve. An ICC profile comes first."""


def reduction(size: tuple[int, int], edge: int | None) -> int:
    """The largest whole factor that leaves enough pixels on both sides."""
    if edge is None:
        return 1
    return max(1, min(max(size) // max(edge, 1), min(size) // _SHORTEST_SIDE))


def guess_quality(length: int, size: tuple[int, int], usual_bits: float) -> int:
    """A JPEG-like quality from a file's length. At 75, its codec needs `usual_bits` a pixel."""
    bits = 8 * length / (size[0] * size[1])
    return min(max(round(75 + 12 * math.log2(bits / usual_bits)), 1), 99)


def finish(raster: Raster, edge: int | None) -> Picture:
    """Reduce first, so that converting the colors and turning have few pixels to move."""
    image = _reduce(raster, reduction(raster.image.size, edge))
    if isinstance(profile := raster.image.info.get("icc_profile"), bytes):
        from tui_nav.imaging.srgb import to_srgb

        image = to_srgb(image, profile)
    elif raster.cicp:
        from tui_nav.imaging.cicp import cicp_to_srgb

        image = cicp_to_srgb(image, *raster.cicp)
    image = _rgb_or_rgba(image)
    orientation = raster.exif.orientation
    if orientation in TURNS:
        image = image.transpose(TURNS[orientation])
    # A plain image, so that no decoder stays alive and no tag is applied a second time.
    if image is raster.image:
        image = image.copy()
    image.info = {}
    width, height = raster.size[::-1] if orientation in _SIDEWAYS else raster.size
    return Picture(
        image,
        width,
        height,
        raster.format,
        raster.several_frames,
        raster.exif,
        raster.quality,
        _mode(raster),
    )


def _mode(raster: Raster) -> tuple[int, int]:
    name = raster.image.mode.partition(";")[0]
    channels = "other" if raster.has_hidden_bands else _CHANNELS.get(name, "other")
    return CHANNELS.index(channels), min(raster.bits, 255)


def _reduce(raster: Raster, factor: int) -> Image.Image:
    """The pixels with 8 bits a channel, made smaller by the factor."""
    image, lossless = raster.image, raster.quality == LOSSLESS
    if lossless or image.mode not in ("L", "RGB", "CMYK"):
        from tui_nav.imaging.modes import choose_conversion

        may_be_data = lossless and raster.format != "RAW"
        is_deep_color = may_be_data and image.mode == "RGB" and raster.bits == 16
        if convert := choose_conversion(image, may_be_data, is_deep_color):
            return _reduce_in_strips(image, factor, convert)
    return image.reduce(factor) if factor > 1 else image


def _reduce_in_strips(
    image: Image.Image, factor: int, convert: Callable[[Image.Image], Image.Image]
) -> Image.Image:
    """A converted copy of a whole panorama would not fit in memory."""
    width, height = image.size
    rows = factor * math.ceil(_STRIP_PIXELS / width / factor)
    if height <= rows:
        return convert(image).reduce(factor)
    mode = convert(image.crop((0, 0, 1, 1))).mode
    reduced = Image.new(mode, (math.ceil(width / factor), math.ceil(height / factor)))
    for top in range(0, height, rows):
        strip = image.crop((0, top, width, min(top + rows, height)))
        reduced.paste(convert(strip).reduce(factor), (0, top // factor))
    return reduced


def _rgb_or_rgba(image: Image.Image) -> Image.Image:
    if image.mode.endswith("A") and any(image.getchannel("A").histogram()[:255]):
        # Multiplying by alpha and back wipes the colors of hidden pixels.
        return image.convert("RGBA").convert("RGBa").convert("RGBA")
    return image if image.mode == "RGB" else image.convert("RGB")
