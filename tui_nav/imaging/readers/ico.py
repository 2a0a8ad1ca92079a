"""Windows icons. Of their several sizes, the largest is shown."""

import struct

from PIL.IcoImagePlugin import IcoImageFile

from tui_nav.errors import UnsupportedPictureError
from tui_nav.imaging.damage.verdicts import truncated
from tui_nav.imaging.raster import Raster
from tui_nav.imaging.readers.common import load, open_with, without_unused_alpha

_HEADER_BYTES, _ENTRY_BYTES = 6, 16


def read(data: bytes, edge: int | None) -> Raster:
    try:
        raster = load(open_with(IcoImageFile, data, "ICO"), "ICO")
    except UnsupportedPictureError:
        if _is_cut(data):  # Sound icons misstate their lengths too, so this alone proves nothing.
            raise truncated("ICO") from None
        raise
    raster.image = without_unused_alpha(raster.image)
    raster.has_hidden_bands = data[4] > 1
    return raster


def _is_cut(data: bytes) -> bool:
    end = _HEADER_BYTES + _ENTRY_BYTES * data[4]
    if end > len(data):
        return False
    places = list(struct.iter_unpack("<8xII", data[_HEADER_BYTES:end]))
    return min(start for _, start in places) == end and max(map(sum, places)) > len(data)
