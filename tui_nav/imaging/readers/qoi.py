"""The Quite OK Image format."""

from PIL.QoiImagePlugin import QoiImageFile

from tui_nav.imaging.damage.verdicts import zeroed
from tui_nav.imaging.limits import MAX_QOI_PIXELS, check_pixels
from tui_nav.imaging.raster import Raster
from tui_nav.imaging.readers.common import CUT_SHORT, load, open_with

# A zero stands for a pixel that was seen before, and a repeated one must be written as a run.
_ZEROS, _END = bytes(512), b"\0\0\0\0\0\0\0\1"


def read(data: bytes, edge: int | None) -> Raster:
    image = open_with(QoiImageFile, data, "QOI")
    check_pixels(image.size, MAX_QOI_PIXELS)
    if data.find(_ZEROS, 0, data.rfind(_END)) >= 0:  # Padding may follow the end.
        raise zeroed("QOI")
    return load(image, "QOI", corruption=CUT_SHORT)
