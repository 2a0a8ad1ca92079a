"""Photoshop documents, by the merged picture that follows their layers.

Pillow reads neither 16 bits nor large documents, and takes a saved selection for transparency.
"""

import struct
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

import numpy as np
from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

from tui_nav.errors import UnsupportedPictureError
from tui_nav.imaging.damage.verdicts import decoding, truncated
from tui_nav.imaging.exif import Exif, read_exif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.raster import Raster

_HEADER = struct.Struct(">4xH6xHIIHH")
_MODES = {0: "1", 1: "L", 2: "P", 3: "RGB", 4: "CMYK", 7: "L", 8: "L", 9: "LAB"}
_THUMBNAIL, _PROFILE, _VERSION, _EXIF, _XMP = 1036, 1039, 1057, 1058, 1060
_THUMBNAIL_HEADER_BYTES = 28
_PLAIN, _PACKED = b"\0\0", b"\0\x01"
_TRANSPARENCY_KEYS = b"8BIMMtrn", b"8BIMMt16", b"8BIMMt32", b"8B64Mtrn", b"8B64Mt16", b"8B64Mt32"


class Document:
    """A header, and then a palette, resources, layers and the merged picture."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0
        version, self._channels, height, width, self.depth, mode = _HEADER.unpack(
            self._take(_HEADER.size)
        )
        self.size, self._mode = (width, height), _MODES.get(mode, "")
        self._wide = 4 * version  # the bytes of some lengths
        self._palette = bytes(self._section(4))
        self.resources = dict(_resources(bytes(self._section(4))))

    @property
    def exif(self) -> Exif:
        exif = read_exif(self.resources.get(_EXIF, b""), self.resources.get(_XMP, b""))
        return exif._replace(orientation=1)  # Photoshop turns the pixels as it opens a photo.

    def merged(self) -> Image.Image:
        bands = Image.getmodebands(self._mode) if self._mode else 0
        depths = (1,) if self._mode == "1" else (8, 16, 32)
        if not 0 < bands <= self._channels or self.depth not in depths or not all(self.size):
            raise UnsupportedPictureError("unsupported PSD: an unusual kind of pixel")
        start, layers = self._at, self._section(self._wide)
        # A negative count of layers says that the first extra channel is the transparency.
        is_transparent = any(layers[: self._wide]) and bytes(layers[self._wide :][:1]) >= b"\x80"
        has_alpha = (self._mode in ("L", "RGB") and self._channels > bands) and (
            is_transparent
            or any(self._data.find(it, start, self._at) >= 0 for it in _TRANSPARENCY_KEYS)
        )
        planes = list(map(self._gray, self._planes(bands + has_alpha)))
        if self._mode == "P":
            planes[0].putpalette(self._palette, "RGB;L")
        if len(planes) == 1:
            return planes[0]
        return Image.merge(self._mode + "A" * has_alpha, planes)

    def _planes(self, count: int) -> Iterator[bytes]:
        shape = (self.size[0] * self.depth + 7) // 8, self.size[1]
        compression = self._take(2)
        if compression == _PLAIN:
            yield from (bytes(self._take(shape[0] * shape[1])) for _ in range(count))
        elif compression == _PACKED:
            kind = np.dtype(f">u{self._wide // 2}")
            rows = np.frombuffer(self._take(self._channels * shape[1] * kind.itemsize), kind)
            for length in rows.reshape(self._channels, -1).sum(axis=1)[:count].tolist():
                yield Image.frombytes("L", shape, self._take(length), "packbits", "L").tobytes()
        else:
            raise UnsupportedPictureError("unsupported PSD: an unusual compression")

    def _gray(self, plane: bytes) -> Image.Image:
        if self.depth == 32:  # linear light
            light = np.nan_to_num(np.frombuffer(plane, ">f4")).clip(0, 1)
            levels = (light ** (1 / 2.2) * 255 + 0.5).astype(np.uint8)
            return Image.fromarray(levels.reshape(self.size[::-1]))
        if self.depth == 1:
            return Image.frombytes("1", self.size, plane, "raw", "1;I")
        layout = "L;I" if self._mode == "CMYK" else "L"
        return Image.frombytes("L", self.size, plane[:: self.depth // 8], "raw", layout)

    def _section(self, length_bytes: int) -> memoryview:
        return self._take(int.from_bytes(self._take(length_bytes)))

    def _take(self, length: int) -> memoryview:
        start, self._at = self._at, self._at + length
        if self._at > len(self._data):
            raise truncated("PSD")
        return memoryview(self._data)[start : self._at]


def read(data: bytes, edge: int | None) -> Raster:
    document = Document(data)
    check_pixels(size := document.size)
    with decoding("PSD", size):
        image = document.merged()
    image.info["icc_profile"] = document.resources.get(_PROFILE)
    # Its layers are not compared, so it is a duplicate of nothing but its own bytes.
    bits = max(document.depth, 8)
    raster = Raster(image, size, "PSD", document.exif, bits=bits, has_hidden_bands=True)
    if document.resources.get(_VERSION, b"")[4:5] != b"\0":
        return raster
    # Saved without "maximize compatibility", it has a blank for a merged picture.
    if not (thumbnail := document.resources.get(_THUMBNAIL, b"")[_THUMBNAIL_HEADER_BYTES:]):
        raise UnsupportedPictureError("unsupported PSD: it was saved without a merged picture")
    return replace(raster, image=_decoded(thumbnail))


def _decoded(thumbnail: bytes) -> Image.Image:
    """A flaw in it says nothing of the layers."""
    with decoding("PSD"):
        image = JpegImageFile(BytesIO(thumbnail))
        check_pixels(image.size)
        return image.convert("RGB")


def _resources(section: bytes) -> Iterator[tuple[int, bytes]]:
    """Each has a signature, a number, a name and a length. Name and content are padded to even."""
    at = 0
    while at + 12 <= len(section):
        start = at + 12 + (section[at + 6] & ~1)
        length = int.from_bytes(section[start - 4 : start])
        yield int.from_bytes(section[at + 4 : at + 6]), section[start : start + length]
        at = start + length + length % 2
