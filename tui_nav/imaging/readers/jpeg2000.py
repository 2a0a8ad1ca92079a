"""JPEG 2000, which can skip its finest levels of detail while decoding."""

import math
import struct

from PIL import Image
from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

from tui_nav.imaging.damage.jpeg2000 import read_header
from tui_nav.imaging.damage.verdicts import decoding, doubtful
from tui_nav.imaging.exif import Exif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.picture import LOSSLESS
from tui_nav.imaging.raster import Raster, guess_quality, reduction
from tui_nav.imaging.readers.common import open_with

_SIZES, _CODING_STYLE = 0xFF51, 0xFF52


def read(data: bytes, edge: int | None) -> Raster:
    header, end = read_header(data)
    try:
        *origin, depth = struct.unpack_from(">10xII18xB", header[_SIZES])
        levels, reversible = struct.unpack_from("5xB3x?", header[_CODING_STYLE])
    except (KeyError, struct.error):
        raise doubtful("JPEG 2000", "its header makes no sense") from None
    file = open_with(Jpeg2KImageFile, data[:end], "JPEG 2000")
    check_pixels(size := file.size)
    # Palette indexes cannot be averaged, and Pillow fails to reduce a picture set off its origin.
    if file.palette or any(origin):
        levels = 0
    with decoding("JPEG 2000", size):
        image = _load(file, min(levels, reduction(size, edge).bit_length() - 1))
    quality = LOSSLESS if reversible else guess_quality(len(data), size, usual_bits=0.9)
    return Raster(image, size, "JPEG 2000", Exif(), quality, bits=max(8, depth % 128 + 1))


def _load(file: Jpeg2KImageFile, halvings: int) -> Image.Image:
    """OpenJPEG rounds a reduced size up, and Pillow's `reduce` to the nearest, which then fails."""
    if not halvings:
        file.load()
        return file
    width, height = (math.ceil(side / 2**halvings) for side in file.size)
    image = Image.new(file.mode, (width, height))
    image.info = file.info
    tile = file.tile[0]
    assert isinstance(tile.args, tuple)
    codec, _, *others = tile.args
    file.tile = [tile._replace(extents=(0, 0, width, height), args=(codec, halvings, *others))]
    file.im = image.im
    file.load()
    return image
