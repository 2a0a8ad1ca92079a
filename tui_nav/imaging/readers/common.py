"""Steps that several formats share."""

from collections.abc import Callable, Sequence
from io import BytesIO
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.ImageFile import ImageFile

from tui_nav.imaging.damage.verdicts import decoding
from tui_nav.imaging.exif import exif_in
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.raster import Raster

CUT_SHORT = "file is truncated|not enough image data"  # as Pillow's decoders word it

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
    exif = exif_in(image.info)
    return Raster(image, image.size, format, exif, several_frames=several_frames, bits=max(bits, 8))


def from_bit_fields(pixels: NDArray[np.unsignedinteger], masks: Sequence[int]) -> Image.Image:
    """Each mask picks the bits of red, green, blue and perhaps alpha."""
    bands = [(pixels & mask) * np.float32(255 / (mask or 1)) for mask in masks]
    planes = [Image.fromarray(band.round().astype(np.uint8)) for band in bands]
    return Image.merge("RGBA"[: len(masks)], planes)


def without_unused_alpha(image: Image.Image) -> Image.Image:
    """Programs that know no transparency leave its bits at zero."""
    is_unused = image.mode == "RGBA" and not image.getchannel("A").getbbox()
    return image.convert("RGB") if is_unused else image
