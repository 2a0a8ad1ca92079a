"""DirectDraw textures. Of mipmaps, cubes, volumes and arrays, the first picture is shown."""

import struct

import numpy as np
from PIL.DdsImagePlugin import DdsImageFile

from tui_nav.errors import UnsupportedPictureError
from tui_nav.imaging.damage.verdicts import truncated
from tui_nav.imaging.exif import Exif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.raster import Raster
from tui_nav.imaging.readers.common import (
    CUT_SHORT,
    from_bit_fields,
    load,
    open_with,
    without_unused_alpha,
)

_HEADER_BYTES, _NEWER_HEADER_BYTES = 128, 148
_HAS_ALPHA, _IS_RGB, _IS_CUBE_OR_VOLUME = 0x1, 0x40, 0x200200
_BLOCK_QUALITY = 75
# Of the newer header's formats, Pillow lacks these. The first differ only in being marked as sRGB.
_SRGB_BLOCKS = 72, 75, 78
_BGRX = 0xFF0000, 0xFF00, 0xFF
_MASKS = {87: (*_BGRX, 0xFF000000), 91: (*_BGRX, 0xFF000000), 88: _BGRX, 93: _BGRX}


def read(data: bytes, edge: int | None) -> Raster:
    if len(data) <= _HEADER_BYTES:
        raise truncated("DDS")
    height, width, flags, code, bits, *masks, caps, kind, count = struct.unpack_from(
        "<12xII60xI4sI4I4xI12xI8xI", data[:_NEWER_HEADER_BYTES].ljust(_NEWER_HEADER_BYTES, b"\0")
    )
    check_pixels(size := (width, height))
    is_newer = code == b"DX10"
    if is_newer and kind in _MASKS:
        raster = _read_plain(data, _NEWER_HEADER_BYTES, size, 32, list(_MASKS[kind]))
    elif flags & _IS_RGB and not is_newer:
        raster = _read_plain(data, _HEADER_BYTES, size, bits, masks[: 3 + (flags & _HAS_ALPHA)])
    else:
        if is_newer and kind in _SRGB_BLOCKS:
            data = data[:_HEADER_BYTES] + bytes([kind - 1]) + data[_HEADER_BYTES + 1 :]
        raster = _read_with_pillow(data)
    raster.image = without_unused_alpha(raster.image)
    raster.several_frames = bool(caps & _IS_CUBE_OR_VOLUME) or (is_newer and count > 1)
    return raster


def _read_with_pillow(data: bytes) -> Raster:
    image = open_with(DdsImageFile, data, "DDS")
    is_compressed = image.tile[0].codec_name == "bcn"
    raster = load(image, "DDS", corruption=CUT_SHORT)
    if is_compressed:
        raster.quality = _BLOCK_QUALITY
    return raster


def _read_plain(
    data: bytes, start: int, size: tuple[int, int], bits: int, masks: list[int]
) -> Raster:
    """Pillow takes these apart pixel by pixel, in Python."""
    if bits not in (8, 16, 24, 32) or not all(size):
        raise UnsupportedPictureError("unsupported DDS: an unusual kind of pixel")
    shape = size[1], size[0], bits // 8
    if start + (length := int(np.prod(shape))) > len(data):
        raise truncated("DDS")
    padded = np.zeros((*shape[:2], 4), np.uint8)
    padded[..., : shape[2]] = np.frombuffer(data, np.uint8, length, start).reshape(shape)
    image = from_bit_fields(padded.view("<u4")[..., 0], masks)
    return Raster(image, size, "DDS", Exif(), bits=max(8, *map(int.bit_count, masks)))
