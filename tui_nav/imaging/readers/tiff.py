"""TIFF and BigTIFF."""

import ctypes
import logging
from contextlib import suppress
from io import BytesIO

import numpy as np
from PIL import Image, _imaging
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import ImageFileDirectory_v2, TiffImageFile

from tui_nav.errors import BrokenPictureError, UnsupportedPictureError
from tui_nav.imaging import levels
from tui_nav.imaging.exif import Directory, read_exif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.readers.common import load
from tui_nav.imaging.source import Source, guess_quality, reduction

_REDUCED_COPY = 1
_NUMBER_KINDS = {1: "u", 2: "i", 3: "f"}
_RGB = 2

# libtiff and Pillow's plugin also print their errors, which would land in the middle of a screen.
logging.getLogger(TiffImageFile.__module__).addHandler(logging.NullHandler())
with suppress(AttributeError):  # A build with libtiff linked in statically hides the function.
    ctypes.CDLL(_imaging.__file__).TIFFSetErrorHandler(None)


class _TiffFile(TiffImageFile):
    def load_prepare(self) -> None:
        # Pillow would apply its own pixel limit here, which is lower than ours and global.
        if self._im is None:
            self.im = Image.new(self.mode, _stored_size(self.tag_v2), None).im
        super().load_prepare()


def read(data: bytes, edge: int | None) -> Source:
    page = _first_page(data)
    starts = page.get(Tag.StripOffsets) or page.get(Tag.TileOffsets)
    if not starts or max(starts) >= len(data):
        raise BrokenPictureError("truncated or damaged TIFF: its pixels are not in the file")
    try:
        image = _TiffFile(BytesIO(data))
    except SyntaxError:
        source = _read_array(data, page, edge)
    else:
        source = load(image, "TIFF", max(page.get(Tag.BitsPerSample, (1,))))
        shown = len(set(image.getbands()) - {"X"})
        source.has_hidden_bands = page.get(Tag.SamplesPerPixel, 1) > shown
        source.exif = read_exif(data)._replace(orientation=1)  # Pillow has turned it.
        if "jpeg" in image.info["compression"]:
            source.quality = guess_quality(len(data), source.size, usual_bits=1.2)
    is_thumbnail = Directory(data, page.next).number(Tag.NewSubfileType) & _REDUCED_COPY
    source.several_frames = bool(page.next) and not is_thumbnail
    return source


def _first_page(data: bytes) -> ImageFileDirectory_v2:
    is_big = b"+" in data[:4]
    page = ImageFileDirectory_v2(data[: 16 if is_big else 8])
    stream = BytesIO(data)
    stream.seek(page.next)
    page.load(stream)
    return page


def _stored_size(page: ImageFileDirectory_v2) -> tuple[int, int]:
    return page[Tag.ImageWidth], page[Tag.ImageLength]


def _read_array(data: bytes, page: ImageFileDirectory_v2, edge: int | None) -> Source:
    """Samples that Pillow has no mode for, such as float color, if they are stored plainly."""
    width, height = size = _stored_size(page)
    check_pixels(size)
    bands, bits = page.get(Tag.SamplesPerPixel, 1), page[Tag.BitsPerSample][0]
    starts, lengths = page.get(Tag.StripOffsets, ()), page.get(Tag.StripByteCounts, ())
    is_one_block = starts and starts[0] + sum(lengths[:-1]) == starts[-1]
    if not is_one_block or page.get(Tag.Compression, 1) != 1 or bits % 8:
        raise UnsupportedPictureError(
            f"unsupported TIFF: {bands} × {bits} bits a pixel, packed, tiled or compressed"
        )
    order = "<" if data.startswith(b"II") else ">"
    kind = _NUMBER_KINDS[page.get(Tag.SampleFormat, (1,))[0]]
    flat = np.frombuffer(data, f"{order}{kind}{bits // 8}", width * height * bands, starts[0])
    if page.get(Tag.PlanarConfiguration, 1) == 1:
        values = flat.reshape(height, width, bands)
    else:
        values = np.moveaxis(flat.reshape(bands, height, width), 0, -1)
    step = max(1, reduction(size, edge) // 4)  # Bounds memory, and leaves the rest to averaging.
    is_color = page.get(Tag.PhotometricInterpretation) == _RGB
    values = values[::step, ::step, slice(3) if is_color else 0]
    image = Image.fromarray(levels.to_bytes(values, *levels.visible_range(values)))
    hides = bands > len(image.getbands())
    return Source(image, size, "TIFF", read_exif(data), bits=max(bits, 8), has_hidden_bands=hides)
