"""JPEG, and MPO, which is several of them in one file."""

import struct
from contextlib import suppress
from io import BytesIO

from PIL.JpegImagePlugin import JpegImageFile

from tui_nav.imaging.exif import Directory, read_exif
from tui_nav.imaging.limits import MAX_JPEG_PIXELS, MAX_PIXELS, check_pixels
from tui_nav.imaging.source import Source, reduction

_END = b"\xff\xd9"
_STANDARD_TABLE_SUM = 3688  # of the standard's luminance table, which is quality 50
_MISSING_GRAY = (128, (128, 128, 128))
_MP_ENTRIES, _MP_ENTRY_BYTES = 0xB002, 16


class JpegFile(JpegImageFile):
    """A JPEG in memory, with only its header read so far."""

    def __init__(self, data: bytes) -> None:
        self._stream = BytesIO(data)
        super().__init__(self._stream)
        self.scan_start = self._stream.tell()
        # The first scan's header: a count of channels, two bytes for each, and three more.
        has_every_channel = data[self.scan_start - 4 - 2 * self.layers] == self.layers
        self.is_one_scan = has_every_channel and "progressive" not in self.info

    def _read_dpi_from_exif(self) -> None:
        """Pillow would parse the EXIF block, slowly, for a resolution that we never use."""

    def load_read(self, read_bytes: int) -> bytes:
        """Give everything at once: that copies nothing, and arithmetic coding cannot pause."""
        if data := self._stream.read():
            return data
        raise EOFError("truncated")  # even if the host program set LOAD_TRUNCATED_IMAGES

    @property
    def quality(self) -> int:
        """The setting at which libjpeg would quantize as coarsely as this file does."""
        if not self.quantization:
            return 100
        percent = 100 * sum(self.quantization[min(self.quantization)]) / _STANDARD_TABLE_SUM
        return max(1, round(100 - percent / 2 if percent <= 100 else 5000 / percent))

    def load_reduced(self, factor: int) -> None:
        """Decode at a half, a quarter or an eighth of the size, as far as the factor allows."""
        # A file of several scans holds all its coefficients in memory at any scale.
        check_pixels(self.size, MAX_JPEG_PIXELS if self.is_one_scan else MAX_PIXELS)
        if factor > 1 and self.quantization:  # Lossless JPEG has no tables and cannot be scaled.
            self.draft(None, (self.width // factor, self.height // factor))
        check_pixels(self.size)
        self.load()


def read(data: bytes, edge: int | None) -> Source:
    image = _open(data)
    size = image.size
    image.load_reduced(reduction(size, edge))
    if _was_cut_short(image, data):
        raise EOFError("truncated")
    several_frames = "mp" in image.info and _has_second_view(image, data, size)
    exif = read_exif(image.info.get("exif"))
    name = "MPO" if several_frames else "JPEG"
    return Source(image, size, name, exif, image.quality, several_frames)


def _open(data: bytes) -> JpegFile:
    try:
        return JpegFile(data)
    except SyntaxError:
        if _END not in data:
            raise EOFError("truncated") from None
        raise


def _was_cut_short(image: JpegFile, data: bytes) -> bool:
    """Find the two kinds of truncation that libjpeg paints over without a word."""
    if data.endswith(bytes(256)) and data.find(_END, image.scan_start) < 0:
        return True  # A copy that stopped left the rest of the file as zeros.
    if not image.is_one_scan or image.getpixel((-1, -1)) not in _MISSING_GRAY:
        return False
    # After an early end marker everything is gray. Without the marker, whole data still fills
    # the picture; the padding only feeds the decoder's read-ahead.
    end = data.find(_END, image.scan_start)
    try:
        JpegFile(data[: end if end > 0 else None] + bytes(16)).load_reduced(min(8, *image.size))
    except EOFError:
        return True
    except OSError:  # Arithmetic coding cannot do without its marker, so it tells nothing.
        pass
    return False


def _has_second_view(image: JpegFile, data: bytes, size: tuple[int, int]) -> bool:
    """A stereo pair's other half has the same size; a preview, gain map or depth map does not."""
    index = image.info["mp"]
    entries = Directory(index).content(_MP_ENTRIES, 8 * _MP_ENTRY_BYTES)[_MP_ENTRY_BYTES:]
    with suppress(struct.error, SyntaxError, OSError):
        layout = "<4xII4x" if index.startswith(b"II") else ">4xII4x"
        for length, offset in struct.iter_unpack(layout, entries):
            start = image.info["mpoffset"] + offset
            other = JpegFile(data[start : start + length])
            if (other.size, other.mode) == (size, image.mode):
                return True
    return False
