"""HEIC, AVIF and JPEG XL are ISO media files: nested boxes that state their length."""

from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

from tui_nav.imaging.damage.verdicts import truncated, zeroed

_CODECS = (b"hvc1", b"av01")
_FIRST_NAL_WITHOUT_PIXELS = 32
_OBUS_WITH_PIXELS = (4, 6)
# HEVC escapes any three zeros. AV1 does not, but a blank area takes it next to no bytes.
_HEVC_RUN, _AV1_RUN = bytes(128), bytes(512)


class Box(NamedTuple):
    kind: bytes
    start: int
    """Of its content."""
    end: int


def boxes(data: bytes, at: int = 0, end: int | None = None) -> Iterator[Box]:
    """The last may reach past the end."""
    end = len(data) if end is None else min(end, len(data))
    while at + 8 <= end:
        length, start = int.from_bytes(data[at : at + 4]), at + 8
        if length == 1:
            length, start = int.from_bytes(data[start : start + 8]), start + 8
        length = length or end - at
        if at + length < start:
            return
        yield Box(data[at + 4 : at + 8], start, at + length)
        at += length


def check_heif(data: bytes, format: str) -> None:
    """Raise if coded pixels are missing or zeroed. Metadata, or a video after them, may be."""
    top = {box.kind: box for box in reversed(list(boxes(data)))}
    meta, media = top.get(b"meta"), top.get(b"mdat")
    is_cut = bool(media and media.end > len(data))
    if meta.end > len(data) if meta else is_cut:
        raise truncated(format)
    if b"moov" in top:  # an animation, whose later frames are no items
        if is_cut or top[b"moov"].end > len(data):
            raise truncated(format)
        if media and data.endswith(_AV1_RUN, media.start, media.end):
            raise zeroed(format)
    for codec, extents in _coded_items(data, meta) if meta else ():
        if any(end > len(data) for _, end in extents):
            raise truncated(format)
        stream = b"".join(data[start:end] for start, end in extents)
        if _has_zeroed_hevc(stream) if codec == b"hvc1" else _has_zeroed_av1(stream):
            raise zeroed(format)


def primary_properties(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The kind and content of those of the main picture. A gain map has others."""

    def inside(parts: dict[bytes, Box], kind: bytes, skip: int = 0) -> list[Box]:
        return list(boxes(data, parts[kind].start + skip, parts[kind].end)) if kind in parts else []

    meta = {it.kind: it for it in inside({it.kind: it for it in boxes(data)}, b"meta", 4)}
    parts = {it.kind: it for it in inside(meta, b"iprp")}
    if b"pitm" not in meta or b"ipma" not in parts:
        return
    primary = int.from_bytes(data[meta[b"pitm"].start + 4 : meta[b"pitm"].end])
    table = BytesIO(data[parts[b"ipma"].start : parts[b"ipma"].end])
    head = table.read(8).ljust(8, b"\0")
    id_bytes, place_bytes = 4 if head[0] else 2, 1 + head[3] % 2
    properties = dict(enumerate(inside(parts, b"ipco"), 1))
    while item := table.read(id_bytes):
        for _ in range(int.from_bytes(table.read(1))):
            place = int.from_bytes(table.read(place_bytes)) % 2 ** (8 * place_bytes - 1)
            if int.from_bytes(item) == primary and (box := properties.get(place)):
                yield box.kind, data[box.start : box.end]


def _coded_items(data: bytes, meta: Box) -> Iterator[tuple[bytes, list[tuple[int, int]]]]:
    """The codec of each picture or tile, and the ranges of the file that hold it."""
    parts = {box.kind: box for box in boxes(data, meta.start + 4, meta.end)}
    if b"iinf" not in parts or b"iloc" not in parts:
        return
    _, start, end = parts[b"iinf"]
    codecs = {}
    for entry in boxes(data, start + (8 if any(data[start : start + 1]) else 6), end):
        body = data[entry.start : entry.end]
        after_id = 8 if body.startswith(b"\x03") else 6
        codecs[int.from_bytes(body[4:after_id])] = body[after_id + 2 : after_id + 6]
    for item, extents in _locations(data[parts[b"iloc"].start : parts[b"iloc"].end]):
        if codecs.get(item) in _CODECS:
            yield codecs[item], extents


def _locations(table: bytes) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    """The items that lie in the file itself, at offsets from its start."""
    stream = BytesIO(table)

    def take(length: int) -> int:
        return int.from_bytes(stream.read(length))

    version, _ = take(1), take(3)
    (offset_bytes, length_bytes), (base_bytes, index_bytes) = (
        divmod(take(1), 16),
        divmod(take(1), 16),
    )
    id_bytes = 4 if version == 2 else 2
    for _ in range(take(id_bytes)):
        if stream.tell() >= len(table):
            return
        item, method = take(id_bytes), take(2) & 15 if version else 0
        other_file, base, extents = take(2), take(base_bytes), []
        for _ in range(min(take(2), len(table))):
            take(index_bytes if version else 0)
            start = base + take(offset_bytes)
            extents.append((start, start + take(length_bytes)))
        if not method and not other_file:
            yield item, extents


def _has_zeroed_hevc(stream: bytes) -> bool:
    at = 0 if _HEVC_RUN in stream else len(stream)
    while at + 6 <= len(stream):
        end = at + 4 + int.from_bytes(stream[at : at + 4])
        if end == at + 4:  # Zeros after a whole picture are padding.
            return at == 0
        has_pixels = stream[at + 4] >> 1 < _FIRST_NAL_WITHOUT_PIXELS
        if has_pixels and stream.find(_HEVC_RUN, at, end) >= 0:
            return True
        at = end
    return False


def _has_zeroed_av1(stream: bytes) -> bool:
    at = 0 if _AV1_RUN in stream else len(stream)
    while at < len(stream):
        header = stream[at]
        if not header:
            return at == 0
        at += 2 if header & 4 else 1
        length = len(stream)
        if header & 2:
            length = 0
            for place, byte in enumerate(stream[at : at + 8]):
                length, at = length | (byte & 127) << 7 * place, at + 1
                if byte < 128:
                    break
        if header >> 3 in _OBUS_WITH_PIXELS and stream.find(_AV1_RUN, at, at + length) >= 0:
            return True
        at += length
    return False
