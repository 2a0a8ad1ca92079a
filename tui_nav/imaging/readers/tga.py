"""Targa."""

from PIL.TgaImagePlugin import TgaImageFile

from tui_nav.imaging.damage.rows import check_rows
from tui_nav.imaging.raster import Raster
from tui_nav.imaging.readers.common import CUT_SHORT, load, open_with, without_unused_alpha

_DEPTH_AT = 16


def read(data: bytes, edge: int | None) -> Raster:
    is_15_bits = data[_DEPTH_AT] == 15
    if is_15_bits:  # stored as 16 are
        data = data[:_DEPTH_AT] + b"\x10" + data[_DEPTH_AT + 1 :]
    image = open_with(TgaImageFile, data, "TGA")
    tiles = image.tile
    raster = load(image, "TGA", corruption=CUT_SHORT)
    if image.mode == "RGB" and tiles[0].codec_name == "raw":
        check_rows(data, "TGA", tiles[0].offset, 3 * image.width, image.height, 3)
    raster.image = raster.image.convert("RGB") if is_15_bits else without_unused_alpha(raster.image)
    return raster
