"""PNG and animated PNG."""

import struct
import zlib
from contextlib import suppress
from io import BytesIO

from PIL.PngImagePlugin import PngImageFile, PngStream

from tui_nav.errors import UnsupportedPictureError
from tui_nav.imaging.damage.png import SIGNATURE, Chunk, examine, is_flawless, read_chunks
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.png_metadata import png_exif
from tui_nav.imaging.raster import Raster
from tui_nav.imaging.readers.common import load, open_with

_BIT_DEPTH_AT = 24
_PICTURE_CHUNKS = (b"IHDR", b"PLTE", b"IDAT")
_ANIMATION_CHUNKS = (b"acTL", b"fcTL", b"fdAT")
_LARGEST_PROFILE = 64 * 2**20


def read(data: bytes, edge: int | None) -> Raster:
    chunks = read_chunks(data)
    if chunks and chunks[0].kind == b"CgBI":
        raise UnsupportedPictureError("unsupported PNG: Apple's CgBI variant")
    raster = None
    if chunks and chunks[0].kind == b"IHDR" and chunks[0].is_sound and len(chunks[0].body) > 8:
        check_pixels(struct.unpack_from(">II", chunks[0].body))
    if is_flawless(chunks):
        with suppress(UnsupportedPictureError):
            raster = _load(data)
    if raster is None:
        examine(data, chunks)
        raster = _load_around_flaws(chunks)
    raster.exif = png_exif(chunks)
    codes = (it.body for it in chunks if it.kind == b"cICP" and len(it.body) == 4)
    raster.cicp = next(((it[0], it[1]) for it in codes), None)
    # Pillow scales the pixels to 8 bits, but not the color that stands for "transparent".
    image, depth = raster.image, data[_BIT_DEPTH_AT]
    key = image.info.get("transparency")
    if isinstance(key, tuple) and depth == 16:
        image.info["transparency"] = tuple(level >> 8 for level in key)
    elif isinstance(key, int) and image.mode == "L" and key < 2**depth:
        image.info["transparency"] = key * 255 // (2**depth - 1)
    return raster


def _load(data: bytes) -> Raster:
    image = open_with(PngImageFile, data, "PNG")
    return load(image, "PNG", data[_BIT_DEPTH_AT])


def _load_around_flaws(chunks: list[Chunk]) -> Raster:
    """The first frame, with all the metadata that Pillow accepts."""
    metadata = PngStream(BytesIO())
    parts = [SIGNATURE]
    for kind, body, _ in chunks:
        if kind in (*_ANIMATION_CHUNKS, b"IEND"):
            continue
        if kind != b"IDAT":
            metadata.fp = BytesIO(body)
            try:
                metadata.call(kind, 0, len(body))
            except AttributeError:  # of a kind that Pillow passes over
                pass
            except (SyntaxError, ValueError, IndexError, struct.error):
                if kind not in _PICTURE_CHUNKS:
                    continue
        parts.append(_chunk(kind, bytes(body)))
    raster = _load(b"".join([*parts, _chunk(b"IEND", b"")]))
    raster.several_frames = any(it.kind == b"fdAT" for it in chunks)
    for chunk in chunks:
        if chunk.kind == b"iCCP":  # Pillow takes no profile of more than a megabyte.
            with suppress(zlib.error):
                packed = bytes(chunk.body).partition(b"\0")[2][1:]
                profile = zlib.decompressobj().decompress(packed, _LARGEST_PROFILE)
                raster.image.info["icc_profile"] = profile
    return raster


def _chunk(kind: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)
