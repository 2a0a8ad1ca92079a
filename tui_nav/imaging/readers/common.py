"""Steps that several formats share."""

from collections.abc import Callable
from io import BytesIO
from typing import TypeVar

from PIL.ImageFile import ImageFile

from tui_nav.imaging.damage.verdicts import decoding
from tui_nav.imaging.exif import read_exif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.raster import Raster

_File = TypeVar("_File", bound=ImageFile)


def open_with(
    plugin: Callable[[BytesIO], _File], data: bytes, format: str, size: tuple[int, int] = (0, 0)
) -> _File:
    """The file with its header read. `size` is for a decoder that already allocates pixels."""
    with decoding(format, size):
        return plugin(BytesIO(data))


def load(image: ImageFile, format: str, bits: int = 8, corruption: str = "") -> Raster:
    """The first frame of an opened file, as a lossless raster. See `decoding` for `corruption`."""
    check_pixels(image.size)
    several_frames = getattr(image, "is_animated", False)
    with decoding(format, image.size, corruption):
        image.load()
    block = image.info.get("exif")
    exif = read_exif(block if isinstance(block, bytes) else None)
    return Raster(image, image.size, format, exif, several_frames=several_frames, bits=max(bits, 8))
