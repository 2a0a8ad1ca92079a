"""JPEG, and MPO, which is several of them in one file.

Pillow reads the header. simplejpeg decodes the pixels, with the same libjpeg but without hiding
its warnings.
"""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO

import simplejpeg
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from tui_nav.errors import PictureError, UnsupportedPictureError
from tui_nav.imaging.damage.jpeg import examine
from tui_nav.imaging.damage.jpeg_layout import APPLICATIONS, START, Layout
from tui_nav.imaging.damage.verdicts import decoding
from tui_nav.imaging.exif import LABEL, XMP_LABEL, Directory, exif_in
from tui_nav.imaging.limits import MAX_JPEG_PIXELS, MAX_PIXELS, check_pixels
from tui_nav.imaging.raster import Raster, reduction
from tui_nav.imaging.readers.pillow_limit import allowing

_STANDARD_TABLE_SUM = 3688  # of the standard's luminance table, which is quality 50
_PIXEL_LAYOUTS = {"L": ("GRAY", "L"), "RGB": ("RGBX", "RGBX"), "CMYK": ("CMYK", "CMYK;I")}
_METADATA_LABELS = {"exif": LABEL, "xmp": XMP_LABEL}
_MP_ENTRIES, _MP_ENTRY_BYTES = 0xB002, 16
_MP_UNDEFINED, _MP_MULTI_FRAME = 0, 2
_GAIN_MAP = re.compile(rb"hdrgm|HDRGainMap|urn:iso:std:iso:ts:21496|apdi:")


class JpegFile(JpegImageFile):
    """A JPEG in memory, with only its header read so far."""

    def __init__(self, data: bytes) -> None:
        self._content, height, width = data, 0, 0
        with suppress(ValueError, KeyError):  # the second, if the header ends early
            height, width, *_ = simplejpeg.decode_jpeg_header(data, strict=False)
        check_pixels((width, height), MAX_JPEG_PIXELS)
        with allowing((width, height)):
            self._parse_up_to_scan(data)

    def _parse_up_to_scan(self, data: bytes) -> None:
        with suppress(SyntaxError, OSError, ValueError):
            super().__init__(stream := BytesIO(data))
            if self.tile:
                self.scan_start = stream.tell()
                self._read_scan_header(data, self.scan_start)
                return
        # Pillow gives up on some flaws of the metadata.
        layout = Layout(data)
        self.scan_start = layout.header[-1].end
        bare = layout.bare_header() + bytes(layout.header[-1])
        with decoding("JPEG"):
            super().__init__(BytesIO(bare))
        self._read_scan_header(bare, len(bare))
        self._restore_metadata(layout)

    def _read_scan_header(self, data: bytes, end: int) -> None:
        """It has a count of channels, two bytes for each, a range of frequencies, and a shift."""
        has_every_channel = data[end - 4 - 2 * self.layers] == self.layers
        self._is_one_scan = has_every_channel and "progressive" not in self.info
        low, high = data[end - 3 : end - 1]
        self._is_lossy = low <= high  # A lossless file has its predictor here, and a zero.

    def _restore_metadata(self, layout: Layout) -> None:
        segments = [it for it in layout.header if it.marker in APPLICATIONS]
        self.applist = [(f"APP{it.marker & 15}", it.body) for it in segments]
        for key, label in _METADATA_LABELS.items():
            for segment in segments:
                if segment.body.startswith(label):
                    self.info.setdefault(key, segment.body.removeprefix(label))

    @property
    def quality(self) -> int:
        """The setting at which libjpeg would quantize as coarsely as this file does."""
        if not self.quantization:
            return 100
        percent = 100 * sum(self.quantization[min(self.quantization)]) / _STANDARD_TABLE_SUM
        return max(1, round(100 - percent / 2 if percent <= 100 else 5000 / percent))

    def load_reduced(self, factor: int) -> None:
        """Decode at a half, a quarter or an eighth of the size, as far as the factor allows."""
        size = self.size
        # A file of several scans holds all its coefficients in memory at any scale.
        check_pixels(size, MAX_JPEG_PIXELS if self._is_one_scan else MAX_PIXELS)
        if factor > 1 and self._is_lossy:  # Lossless JPEG cannot be scaled.
            self.draft(None, (self.width // factor, self.height // factor))
        check_pixels(self.size)
        if self._is_lossy and self._load_strictly(is_reduced=self.size != size):
            if not self._is_one_scan:
                Layout(self._content).scans().check_finished()
            return
        self.fp = BytesIO(stream := examine(Layout(self._content)))
        self.decodermaxblock = len(stream)  # Arithmetic coding cannot pause.
        with decoding("JPEG", self.size if self._is_one_scan else size, "file is truncated"):
            self.load()

    def _load_strictly(self, is_reduced: bool) -> bool:
        """Whether the pixels came without any complaint from libjpeg."""
        colorspace, raw_mode = _PIXEL_LAYOUTS[self.mode]
        width, height = self.size if is_reduced else (0, 0)
        try:
            pixels = simplejpeg.decode_jpeg(
                self._content, colorspace, min_width=width, min_height=height
            )
        except ValueError:
            return False
        self.im, self.tile = Image.new(self.mode, self.size, None).im, []
        self.frombytes(pixels.data, "raw", raw_mode)
        return True


def read(data: bytes, edge: int | None) -> Raster:
    image = JpegFile(data)
    size = image.size
    image.load_reduced(reduction(size, edge))
    frames = list(_further_frames(image, data, size)) if "mp" in image.info else []
    for _, frame in frames:
        with suppress(UnsupportedPictureError):
            JpegFile(frame).load_reduced(reduction(size, 1))
    name = "MPO" if any(kind == _MP_MULTI_FRAME for kind, _ in frames) else "JPEG"
    return Raster(image, size, name, exif_in(image.info), image.quality, bool(frames))


def _further_frames(
    image: JpegFile, data: bytes, size: tuple[int, int]
) -> Iterator[tuple[int, bytes]]:
    """The MP class and the bytes of each picture that is no preview, gain map or depth map."""
    index = image.info["mp"]
    entries = Directory(index).content(_MP_ENTRIES, 8 * _MP_ENTRY_BYTES)
    layout = "<I4xI4x" if index.startswith(b"II") else ">I4xI4x"
    for at in range(_MP_ENTRY_BYTES, len(entries) - _MP_ENTRY_BYTES + 1, _MP_ENTRY_BYTES):
        attributes, offset = struct.unpack_from(layout, entries, at)
        kind, frame = attributes >> 16 & 0xFF, data[image.info["mpoffset"] + offset :]
        if not frame.startswith(START + b"\xff"):
            continue  # Editors drop the other pictures and keep their index.
        if kind == _MP_MULTI_FRAME or (kind == _MP_UNDEFINED and _is_like(frame, size, image.mode)):
            yield kind, frame


def _is_like(frame: bytes, size: tuple[int, int], mode: str) -> bool:
    try:
        other = JpegFile(frame)
    except PictureError:
        return False
    is_gain_map = any(_GAIN_MAP.search(body) for _, body in other.applist)
    return (other.size, other.mode) == (size, mode) and not is_gain_map
