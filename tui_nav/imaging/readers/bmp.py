"""Windows and OS/2 bitmaps."""

import struct
from io import BytesIO

import numpy as np
from PIL import Image
from PIL.BmpImagePlugin import BmpImageFile

from tui_nav.imaging.exif import Exif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.readers.common import load
from tui_nav.imaging.source import Source

_UPSIDE_DOWN = Exif(orientation=4)
_HEADER_LENGTH_AT, _ALPHA_MASK = 14, slice(66, 70)


def read(data: bytes, edge: int | None) -> Source:
    try:
        return load(BmpImageFile(BytesIO(data)), "BMP")
    except OSError as error:
        if "bitfields" not in str(error):
            raise
    return _read_bit_fields(data)


def _read_bit_fields(data: bytes) -> Source:
    """A header may put each color in any bits of a pixel. Pillow knows only the usual places."""
    start, width, height, bits, *masks = struct.unpack_from("<10xI4xIi2xH24x3I", data)
    size = width, abs(height)
    check_pixels(size)
    row_bytes = (width * bits + 31) // 32 * 4
    rows = np.frombuffer(data, np.uint8, row_bytes * size[1], start).reshape(-1, row_bytes)
    pixels = rows.view(f"<u{bits // 8}")[:, :width]
    bands = [((pixels & mask) * np.float32(255 / mask)).round().astype(np.uint8) for mask in masks]
    image = Image.merge("RGB", [Image.fromarray(band) for band in bands])
    depths = [mask.bit_count() for mask in masks]
    exif = _UPSIDE_DOWN if height > 0 else Exif()
    has_alpha = any(data[_ALPHA_MASK]) and data[_HEADER_LENGTH_AT] >= 56
    return Source(image, size, "BMP", exif, bits=max(8, *depths), has_hidden_bands=has_alpha)
