"""Windows and OS/2 bitmaps."""

import struct

import numpy as np
from PIL.BmpImagePlugin import BmpImageFile

from tui_nav.errors import UnsupportedPictureError
from tui_nav.imaging.damage.rows import check_rows
from tui_nav.imaging.damage.verdicts import decoding, doubtful, truncated
from tui_nav.imaging.exif import Exif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.raster import Raster
from tui_nav.imaging.readers.common import from_bit_fields, load, open_with

_UPSIDE_DOWN = Exif(orientation=4)
_HEADER_LENGTH_AT, _ALPHA_MASK = 14, slice(66, 70)
_OLDEST_HEADER, _SHORTEST_FILE = 12, 26
_RUN_LENGTH, _BIT_FIELDS, _END_OF_RUNS = (1, 2), 3, b"\0\x01"


def read(data: bytes, edge: int | None) -> Raster:
    _check_length_and_rows(data)
    try:
        return load(open_with(BmpImageFile, data, "BMP"), "BMP")
    except UnsupportedPictureError as error:
        if "bitfields" not in str(error):
            raise
    with decoding("BMP"):
        return _read_bit_fields(data)


def _check_length_and_rows(data: bytes) -> None:
    if len(data) < _SHORTEST_FILE:
        raise truncated("BMP")
    stated_length, start = struct.unpack_from("<2xI4xI", data)
    if data[_HEADER_LENGTH_AT] == _OLDEST_HEADER:
        width, height, bits, compression = *struct.unpack_from("<18xHH2xH", data), 0
    else:
        width, height, bits, compression = struct.unpack_from("<18xIi2xHI", data.ljust(34, b"\0"))
    check_pixels((width, abs(height)))
    is_short = stated_length > len(data)
    if compression in _RUN_LENGTH and is_short and not data.endswith(_END_OF_RUNS):
        raise truncated("BMP")
    is_os2 = data[_HEADER_LENGTH_AT] in (16, 64)  # which numbers its compressions in its own way
    if compression == 0 or (compression == _BIT_FIELDS and not is_os2):
        stride = (width * bits + 31) // 32 * 4
        if start + stride * abs(height) - 3 > len(data):  # The last row may lack its padding.
            raise truncated("BMP") if is_short else doubtful("BMP", "its header makes no sense")
        check_rows(data, "BMP", start, stride, abs(height), bits // 8)


def _read_bit_fields(data: bytes) -> Raster:
    """A header may put each color in any bits of a pixel. Pillow knows only the usual places."""
    start, width, height, bits, *masks = struct.unpack_from("<10xI4xIi2xH24x3I", data)
    size = width, abs(height)
    if bits not in (16, 32) or not all(masks) or max(masks) >> bits:
        raise UnsupportedPictureError("unsupported BMP: unusual bit fields")
    row_bytes = (width * bits + 31) // 32 * 4
    rows = np.frombuffer(data, np.uint8, row_bytes * size[1], start).reshape(-1, row_bytes)
    pixels = rows.view(f"<u{bits // 8}")[:, :width]
    image = from_bit_fields(pixels, masks)
    depths = [mask.bit_count() for mask in masks]
    exif = _UPSIDE_DOWN if height > 0 else Exif()
    has_alpha = any(data[_ALPHA_MASK]) and data[_HEADER_LENGTH_AT] >= 56
    return Raster(image, size, "BMP", exif, bits=max(8, *depths), has_hidden_bands=has_alpha)
