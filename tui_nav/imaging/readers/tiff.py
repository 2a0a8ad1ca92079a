"""TIFF and BigTIFF."""

import ctypes
import logging
from contextlib import suppress
from math import prod

from PIL import Image
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import TiffImageFile

from tui_nav.errors import UnsupportedPictureError
from tui_nav.imaging.damage.tiff import LONG_RUN, Page, check_deflated, is_plain_lzw, read_pages
from tui_nav.imaging.damage.verdicts import decoding, doubtful
from tui_nav.imaging.exif import read_exif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.raster import Raster, guess_quality
from tui_nav.imaging.readers.common import load, open_with
from tui_nav.imaging.readers.pillow_limit import allowing

_CORRUPTION = "broken data stream"

# libtiff and Pillow's plugin also print their errors, which would land in the middle of a screen.
logging.getLogger(TiffImageFile.__module__).addHandler(logging.NullHandler())
with suppress(AttributeError):  # A build with libtiff linked in statically hides the function.
    ctypes.CDLL(Image.core.__file__).TIFFSetErrorHandler(None)  # type: ignore[attr-defined]


def read(data: bytes, edge: int | None) -> Raster:
    pages = read_pages(data)
    if not pages or not all(pages[0].size):
        raise doubtful("TIFF", "its directory names no picture")
    check_pixels(pages[0].size)
    try:
        raster = _read_with_pillow(data, pages)
    except UnsupportedPictureError:
        from tui_nav.imaging.readers.odd_tiff import read_array

        check_deflated(data, pages[0])
        raster = read_array(data, edge)
    _check_later_pages(data, pages)
    raster.several_frames = not all(page.is_thumbnail for page in pages[1:])
    raster.bits = max((8, *pages[0].tags.get(Tag.BitsPerSample, ())))
    shown = set(raster.image.getbands()) - {"X"}
    raster.has_hidden_bands = pages[0].number(Tag.SamplesPerPixel) > len(shown)
    return raster


def _check_later_pages(data: bytes, pages: list[Page]) -> None:
    """Decoding them all would take long, so take the first with a suspicious run of zeros."""
    for number, page in enumerate(pages[1:], 1):
        if page.is_thumbnail or not is_plain_lzw(page):
            continue
        if any(data.find(LONG_RUN, start, start + length) >= 0 for start, length in page.pieces):
            with suppress(UnsupportedPictureError):
                check_pixels(page.size)
                _read_with_pillow(data, pages, number)
            return


def _read_with_pillow(data: bytes, pages: list[Page], number: int = 0) -> Raster:
    page = pages[number]
    with allowing(max((it.size for it in pages[: number + 1]), key=prod)):
        image = open_with(TiffImageFile, data, "TIFF")
        with decoding("TIFF"):
            image.seek(number)
        raster = load(image, "TIFF", corruption=_CORRUPTION if is_plain_lzw(page) else "")
    raster.exif = read_exif(data)._replace(orientation=1)  # Pillow has turned it.
    if "jpeg" in image.info["compression"]:
        raster.quality = guess_quality(len(data), raster.size, usual_bits=1.2)
    return raster
