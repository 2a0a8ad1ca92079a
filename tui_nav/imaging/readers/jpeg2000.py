"""JPEG 2000, which can skip its finest levels of detail while decoding."""

import math
import struct
from io import BytesIO

from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

from tui_nav.imaging.exif import Exif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.picture import LOSSLESS
from tui_nav.imaging.source import Source, guess_quality, reduction

_CODESTREAM, _CODING_STYLE, _END = b"\xff\x4f\xff\x51", b"\xff\x52\x00", b"\xff\xd9"
_DEPTH_AT = 42


class _Jpeg2000File(Jpeg2KImageFile):
    def load_reduced(self, halvings: int) -> None:
        # OpenJPEG rounds the reduced size up and Pillow to the nearest: make them agree.
        step = 2**halvings
        self._size = math.ceil(self.width / step) * step, math.ceil(self.height / step) * step
        self.reduce = halvings
        self.load()
        self.reduce = 0  # Only now is `reduce` the method of every image again.


def read(data: bytes, edge: int | None) -> Source:
    start = data.find(_CODESTREAM)
    if data.find(_END, start) < 0:
        raise EOFError("truncated")
    image = _Jpeg2000File(BytesIO(data))
    size = image.size
    check_pixels(size)
    levels, reversible = struct.unpack_from("9xB3x?", data, data.index(_CODING_STYLE, start))
    # Palette indexes cannot be averaged, and Pillow fails to reduce a picture set off its origin.
    if image.palette or any(struct.unpack_from(">16xII", data, start)):
        levels = 0
    image.load_reduced(min(levels, reduction(size, edge).bit_length() - 1))
    quality = LOSSLESS if reversible else guess_quality(len(data), size, usual_bits=0.9)
    bits = max(8, (data[start + _DEPTH_AT] & 0x7F) + 1)
    return Source(image, size, "JPEG 2000", Exif(), quality, bits=bits)
