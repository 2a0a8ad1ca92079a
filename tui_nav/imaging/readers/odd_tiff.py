"""TIFFs that Pillow has no mode for, such as float color or many bands."""

import logging
import lzma
import zlib
from io import BytesIO
from typing import Any

import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image
from tifffile import PHOTOMETRIC

from tui_nav.errors import UnsupportedPictureError
from tui_nav.imaging import levels
from tui_nav.imaging.damage.verdicts import decoding
from tui_nav.imaging.exif import read_exif
from tui_nav.imaging.limits import MAX_FILE_BYTES
from tui_nav.imaging.raster import Raster, reduction

_GRAYS = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)

logging.getLogger("tifffile").addHandler(logging.NullHandler())


def read_array(data: bytes, edge: int | None) -> Raster:
    with decoding("TIFF"):
        try:
            page = tifffile.TiffFile(BytesIO(data)).pages.first
            _check_supported(page)
            values = page.asarray(squeeze=False, maxworkers=1)
        # The first two stand for a codec that only the large package imagecodecs has.
        except (ImportError, NotImplementedError, zlib.error, lzma.LZMAError) as error:
            raise ValueError(error) from error
    size = page.imagewidth, page.imagelength
    step = max(1, reduction(size, edge) // 4)  # Bounds memory, and leaves the rest to averaging.
    planes = values[:, 0, ::step, ::step]  # plane, row, column, sample
    bands = np.moveaxis(planes[..., 0], 0, -1) if len(planes) > 1 else planes[0]
    image = Image.fromarray(_shown(bands, page))
    image.info["icc_profile"] = page.iccprofile
    exif = read_exif(data)._replace(orientation=page.tags.valueof("Orientation", 1))
    return Raster(image, size, "TIFF", exif)


def _check_supported(page: tifffile.TiffPage) -> None:
    is_color = page.photometric == PHOTOMETRIC.RGB and page.samplesperpixel >= 3
    is_real = page.dtype is not None and page.dtype.kind in "buif" and page.size > 0
    if not is_real or not (is_color or page.photometric in _GRAYS):
        raise UnsupportedPictureError("unsupported TIFF: an unusual kind of pixel")
    if page.nbytes > 2 * MAX_FILE_BYTES:
        raise UnsupportedPictureError(f"{page.nbytes // 10**6:,} MB of samples, too many to read")


def _shown(bands: NDArray[Any], page: tifffile.TiffPage) -> NDArray[np.uint8]:
    values = bands[..., :3] if page.photometric == PHOTOMETRIC.RGB else bands[..., 0]
    if values.dtype != np.uint8:
        values = levels.to_bytes(values, *levels.visible_range(values))
    return 255 - values if page.photometric == PHOTOMETRIC.MINISWHITE else values
