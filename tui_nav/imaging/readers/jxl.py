"""JPEG XL, with the extra `jxl`. libjxl turns the pixels upright itself.

Of an animation, the plugin gives only the last frame.
"""

from dataclasses import replace

from PIL import Image
from pillow_jxl import Decoder

from tui_nav.imaging.damage.boxes import boxes
from tui_nav.imaging.damage.verdicts import decoding, truncated
from tui_nav.imaging.exif import read_exif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.picture import LOSSLESS
from tui_nav.imaging.raster import Raster, guess_quality
from tui_nav.imaging.readers import jpeg

_SIGNATURE = b"\xff\x0a"
_CODESTREAM = (b"jxlc", b"jxlp")
_ASPECTS = {1: (1, 1), 2: (12, 10), 3: (4, 3), 4: (3, 2), 5: (16, 9), 6: (5, 4), 7: (2, 1)}


class _Header:
    """The first fields of a codestream. The plugin cannot give them without decoding it all."""

    def __init__(self, data: bytes) -> None:
        start = 0
        if not data.startswith(_SIGNATURE):
            start = next((it.start for it in boxes(data) if it.kind in _CODESTREAM), len(data))
        start = data.index(_SIGNATURE, start) + len(_SIGNATURE)
        self._bits = int.from_bytes(data[start : start + 32], "little")
        self.size = self._take_size()
        self.is_animated = self.is_lossless = self.is_ordinary = False
        self.bits, self.extra_channels = 8, 0
        self._take_metadata()

    def _take(self, count: int) -> int:
        self._bits, value = divmod(self._bits, 1 << count)
        return value

    def _take_side(self, is_small: int) -> int:
        if is_small:
            return 8 * (self._take(5) + 1)
        return self._take((9, 13, 18, 30)[self._take(2)]) + 1

    def _take_size(self) -> tuple[int, int]:
        is_small = self._take(1)
        height = self._take_side(is_small)
        if aspect := _ASPECTS.get(self._take(3)):
            return height * aspect[0] // aspect[1], height
        return self._take_side(is_small), height

    def _take_metadata(self) -> None:
        """Follow the fields of ordinary files, and stop at the first that is rare."""
        if self._take(1):  # all defaults
            self.is_ordinary = True
            return
        if self._take(1):  # extra fields
            self._take(3)  # orientation
            if self._take(2):  # a display size or a preview
                return
            self.is_animated = bool(self._take(1))
        if self.is_animated:
            return
        is_float = self._take(1)
        usual_bits = (32, 16, 24) if is_float else (8, 10, 12)
        choice = self._take(2)
        self.bits = usual_bits[choice] if choice < 3 else self._take(6) + 1
        if is_float:
            self._take(4)  # the exponent's share of them
        self._take(1)  # a hint on buffers
        self.extra_channels = self._take(2)  # 2 and 3 stand for any higher number
        if self.extra_channels == 0 or (self.extra_channels == 1 and self._take(1)):  # plain alpha
            self.is_lossless = not self._take(1)  # Lossy files are stored in the XYB color space.
            self.is_ordinary = True


def read(data: bytes, edge: int | None) -> Raster:
    parts = [] if data.startswith(_SIGNATURE) else list(boxes(data))
    if any(it.kind in _CODESTREAM and it.end > len(data) for it in parts):
        raise truncated("JPEG XL")
    with decoding("JPEG XL"):
        header = _Header(data)
    check_pixels(header.size)
    # libjxl has one message for every failure, so only an ordinary file can be judged by it.
    is_ordinary = header.is_ordinary and all(it.kind != b"jbrd" for it in parts)
    with decoding("JPEG XL", header.size, "Generic Error" if is_ordinary else ""):
        is_jpeg, info, pixels, profile, metadata = Decoder(num_threads=0)(data)
    if is_jpeg:  # The file was packed from a JPEG, and the plugin has given that back.
        return replace(jpeg.read(bytes(pixels), edge), format="JPEG XL")
    size = info.width, info.height
    image = Image.frombytes(info.mode.replace("F;16", "F"), size, pixels)
    image.info["icc_profile"] = bytes(profile) or None
    # An Exif box should start with an offset of four bytes, which some encoders leave out.
    blocks = {bytes(box.box_type): bytes(box.data) for box in reversed(metadata)}
    block, xmp = blocks.get(b"Exif", b"").removeprefix(bytes(4)), blocks.get(b"xml ", b"")
    exif = read_exif(block, xmp)._replace(orientation=1)
    quality = LOSSLESS if header.is_lossless else guess_quality(len(data), size, usual_bits=0.7)
    bits = max(header.bits, 8)
    hides = header.extra_channels > ("A" in image.getbands())
    return Raster(image, size, "JPEG XL", exif, quality, header.is_animated, bits, hides)
