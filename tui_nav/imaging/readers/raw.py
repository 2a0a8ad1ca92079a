"""Camera raw files, with the extra `raw`."""

from contextlib import suppress
from io import BytesIO

import rawpy
from PIL import Image
from PIL.ExifTags import Base as Tag

from tui_nav.errors import PictureError
from tui_nav.imaging.damage.tiff import read_pages
from tui_nav.imaging.damage.verdicts import decoding
from tui_nav.imaging.exif import Directory, raw_exif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.raster import Raster, reduction
from tui_nav.imaging.readers import jpeg

_ORIENTATION_BY_FLIP = (1, 2, 4, 3, 5, 8, 6, 7)
_SRGB_CURVE = (2.4, 12.92)
# Anything smaller is a thumbnail, often padded with black bars.
_SMALLEST_PREVIEW = 640
# As LibRaw holds them. It tells how many of them are used only after unpacking the whole file.
_SENSOR_BITS = 16


def read(data: bytes, edge: int | None) -> Raster:
    # Only DNG is sure to state true lengths. In other files, a wrong one needs LibRaw to agree.
    is_tiff = data.startswith((b"II*\0", b"MM\0*"))
    if is_tiff and Tag.DNGVersion in Directory(data):
        read_pages(data, "raw file")
    try:
        with rawpy.imread(BytesIO(data)) as raw:
            sizes = raw.sizes
            size = sizes.width, sizes.height
            check_pixels(size)
            image = _preview(raw, size, edge) or _develop(raw, reduction(size, edge) > 1)
    except rawpy.LibRawError as error:
        if is_tiff and isinstance(error, rawpy.LibRawIOError):
            read_pages(data, "raw file")
        with decoding("raw file"):  # LibRaw words its errors as bytes.
            raise ValueError(str(error).removeprefix("b").strip("'")) from error
    exif = raw_exif(data)._replace(orientation=_ORIENTATION_BY_FLIP[sizes.flip])
    return Raster(image, size, "RAW", exif, bits=_SENSOR_BITS)


def _preview(raw: rawpy.RawPy, size: tuple[int, int], edge: int | None) -> Image.Image | None:
    """The camera's own rendering, if it is large enough: far quicker, and what its owner saw."""
    # A full-size preview lacks the sensor's outermost pixels.
    needed = min(max(edge or max(size), _SMALLEST_PREVIEW), 0.97 * max(size))
    with suppress(rawpy.LibRawError, PictureError):
        stored = raw.extract_thumb().data
        if isinstance(stored, bytes):
            preview = jpeg.JpegFile(stored)
            if max(preview.size) >= needed:
                preview.load_reduced(reduction(preview.size, edge))
                return preview
    return None


def _develop(raw: rawpy.RawPy, half_size: bool) -> Image.Image:
    pixels = raw.postprocess(
        use_camera_wb=True, half_size=half_size, user_flip=0, gamma=_SRGB_CURVE
    )
    return Image.fromarray(pixels.squeeze())
