"""A TIFF is a chain of directories, which say where each page's strips or tiles lie."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from PIL.ExifTags import Base as Tag

from tui_nav.imaging.damage.rows import check_rows
from tui_nav.imaging.damage.verdicts import corrupt, truncated, zeroed

LONG_RUN = bytes(512)

_UNCOMPRESSED = 1
_LZW, _JPEG, _DEFLATE = 5, 7, (8, 32946)

_INTEGERS = {1: "B", 3: "H", 4: "I", 13: "I", 16: "Q", 18: "Q"}
_TYPE_BYTES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8, 13: 4, 16: 8, 17: 8, 18: 8}
_PLACES = (Tag.StripOffsets, Tag.StripByteCounts, Tag.TileOffsets, Tag.TileByteCounts)
_WANTED = {
    *_PLACES,
    Tag.NewSubfileType,
    Tag.ImageWidth,
    Tag.ImageLength,
    Tag.BitsPerSample,
    Tag.Compression,
    Tag.PhotometricInterpretation,
    Tag.SamplesPerPixel,
    Tag.PlanarConfiguration,
    Tag.Predictor,
    Tag.SubIFDs,
}
_YCBCR = 6
_PIECE = 16_384  # Inflates to 16 MB at most.
_FEW_BYTES = 64


@dataclass
class Page:
    tags: dict[int, tuple[int, ...]]
    following: int
    end: int
    """Of the directory and the values of its tags."""

    def number(self, tag: int, default: int = 1) -> int:
        return (self.tags.get(tag) or (default,))[0]

    @property
    def size(self) -> tuple[int, int]:
        return self.number(Tag.ImageWidth, 0), self.number(Tag.ImageLength, 0)

    @property
    def is_thumbnail(self) -> bool:
        return bool(self.number(Tag.NewSubfileType, 0) & 1)

    @property
    def pieces(self) -> list[tuple[int, int]]:
        """The start and length of each strip or tile."""
        starts, lengths = _PLACES[:2] if Tag.StripOffsets in self.tags else _PLACES[2:]
        return list(zip(self.tags.get(starts, ()), self.tags.get(lengths, ()), strict=False))


def read_pages(data: bytes, format: str = "TIFF") -> list[Page]:
    """The chain of pages. Raises if the pixels of one are missing or zeroed."""
    pages, seen, end = list[Page](), set(), 0
    order, is_big = _dialect(data)
    at = int.from_bytes(data[8:16] if is_big else data[4:8], "little" if order == "<" else "big")
    while at and at not in seen:
        seen.add(at)
        page = _read_page(data, at)
        if page is None or not page.tags:
            # Some writers leave any number for "no next page". Then nothing else follows either.
            is_expected = not pages or (len(data) - end > _FEW_BYTES and at < 1000 * len(data))
            if is_expected and page is None and (not pages or at + 2 > len(data) - 4096):
                raise truncated(format)
            if (
                is_expected
                and page
                and data.endswith(bytes(_FEW_BYTES))
                and not any(data[at:][:16])
            ):
                raise zeroed(format)
            break
        for part in (page, *_children(data, page)):
            if not part.is_thumbnail or not pages:
                _check_pieces(data, part, format)
            end = max(end, part.end, *(start + length for start, length in part.pieces))
        pages.append(page)
        at = page.following
    return pages


def _dialect(data: bytes) -> tuple[str, bool]:
    """The byte order, and whether it is a BigTIFF."""
    return "<" if data.startswith(b"II") else ">", b"+" in data[2:4]


def _children(data: bytes, page: Page) -> Iterator[Page]:
    """A raw file keeps its sensor data in one of these."""
    return filter(None, (_read_page(data, at) for at in page.tags.get(Tag.SubIFDs, ())[:8]))


def _read_page(data: bytes, at: int) -> Page | None:
    """None if the directory, or its list of strips, lies past the end of the file."""
    order, is_big = _dialect(data)
    counter, pointer = (struct.Struct(order + code) for code in ("QQ" if is_big else "HI"))
    entry = struct.Struct(order + ("HHQ8s" if is_big else "HHI4s"))
    start = at + counter.size
    if start > len(data):
        return None
    end = start + entry.size * counter.unpack_from(data, at)[0]
    if end > len(data):
        return None
    following = pointer.unpack(data[end : end + pointer.size].ljust(pointer.size, b"\0"))[0]
    page = Page({}, following, end + pointer.size)
    for tag, kind, count, value in entry.iter_unpack(data[start:end]):
        length = count * _TYPE_BYTES.get(kind, 1)
        place = pointer.unpack(value)[0] if length > len(value) else 0
        if place and place + length > len(data):
            if tag in _PLACES:
                return None
            continue
        page.end = max(page.end, place + length)
        if tag in _WANTED and kind in _INTEGERS and (place or length <= len(value)):
            code = f"{order}{count}{_INTEGERS[kind]}"
            page.tags[tag] = struct.unpack_from(code, data if place else value, place)
    return page


def _check_pieces(data: bytes, page: Page, format: str) -> None:
    pieces, (width, height) = page.pieces, page.size
    compression = page.number(Tag.Compression)
    bits = page.number(Tag.BitsPerSample) * page.number(Tag.SamplesPerPixel)
    stride = (width * bits + 7) // 8
    if any(length and start + length > len(data) for start, length in pieces):
        # Some writers overstate the length of the last strip.
        present = sum(max(0, min(length, len(data) - start)) for start, length in pieces)
        if compression != _UNCOMPRESSED or present < stride * height:
            raise truncated(format)
    if compression in (_LZW, _JPEG, *_DEFLATE):
        for start, length in filter(all, pieces):
            if data.startswith(bytes(8), start):
                raise zeroed(format)
            # libtiff stops inflating when it has enough bytes, before it reaches the checksum.
            is_suspect = compression in _DEFLATE and data.find(LONG_RUN, start, start + length) >= 0
            if is_suspect and not _inflates(data[start : start + length]):
                raise zeroed(format)
    elif compression == _UNCOMPRESSED and format == "TIFF" and Tag.StripOffsets in page.tags:
        is_interleaved = page.number(Tag.PlanarConfiguration) == 1
        if pieces and is_interleaved and sum(pieces[-1]) - pieces[0][0] == stride * height:
            check_rows(data, format, pieces[0][0], stride, height, bits // 8)


def check_deflated(data: bytes, page: Page) -> None:
    """Raise if a checksum of this page fails. That takes as long as decoding it."""
    if page.number(Tag.Compression) in _DEFLATE and not all(
        _inflates(data[start : start + length]) for start, length in filter(all, page.pieces)
    ):
        raise corrupt("TIFF", "its pixel data is corrupt")


def _inflates(stream: bytes) -> bool:
    inflater = zlib.decompressobj()
    try:
        for at in range(0, len(stream), _PIECE):
            inflater.decompress(stream[at : at + _PIECE])
    except zlib.error:
        return False
    return True


def is_plain_lzw(page: Page) -> bool:
    """Whether libtiff knows all that this page uses, so that only damage can make it fail."""
    return (
        page.number(Tag.Compression) == _LZW
        and page.number(Tag.Predictor) in (1, 2)
        and page.number(Tag.BitsPerSample) in (8, 16)
        and page.number(Tag.PlanarConfiguration) == 1
        and page.number(Tag.PhotometricInterpretation) < _YCBCR
        and bool(page.pieces)
        and all(start and length for start, length in page.pieces)
    )
