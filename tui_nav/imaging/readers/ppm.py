"""The Netpbm formats."""

import re

from PIL.PpmImagePlugin import PpmImageFile

from tui_nav.imaging.damage.rows import check_rows
from tui_nav.imaging.damage.verdicts import truncated
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.raster import Raster
from tui_nav.imaging.readers.common import load, open_with

_AS_TEXT = (b"P1", b"P2", b"P3")


def read(data: bytes, edge: int | None) -> Raster:
    image = open_with(PpmImageFile, data, "PPM")
    check_pixels(image.size)
    start = image.tile[0].offset
    bits = _bits(image, header=data[:start])
    if not data.startswith(_AS_TEXT):
        pixel_bytes = (bits + 7) // 8 * len(image.getbands())
        stride = (image.width + 7) // 8 if image.mode == "1" else image.width * pixel_bytes
        if start + stride * image.height > len(data):
            raise truncated("PPM")
        if image.mode != "1":
            check_rows(data, "PPM", start, stride, image.height, pixel_bytes)
    return load(image, "PPM", bits, corruption="not enough image data")


def _bits(image: PpmImageFile, header: bytes) -> int:
    if image.mode in ("1", "F"):
        return 32 if image.mode == "F" else 1
    return int(re.sub(rb"#.*", b"", header).split()[-1]).bit_length()  # of the highest value
