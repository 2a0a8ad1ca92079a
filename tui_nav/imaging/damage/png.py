"""PNG has a checksum for each chunk, and another for each frame's compressed stream."""

import struct
import zlib
from typing import NamedTuple

from tui_nav.imaging.damage.verdicts import corrupt, doubtful, truncated

SIGNATURE = b"\x89PNG\r\n\x1a\n"

_CHANNELS = {2: 3, 4: 2, 6: 4}
# Left, top, and the steps across and down.
_WHOLE = [(0, 0, 1, 1)]
_PASSES = [
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
]
_PIECE = 16_384  # Inflates to 16 MB at most.


class Chunk(NamedTuple):
    kind: bytes
    body: memoryview
    is_sound: bool
    """It is all there, and its checksum holds."""


def read_chunks(data: bytes) -> list[Chunk]:
    """Up to the end marker, or as far as they make sense."""
    chunks, at, view = list[Chunk](), len(SIGNATURE), memoryview(data)
    while (kind := data[at + 4 : at + 8]).isalpha() and len(kind) == 4:
        end = at + 8 + int.from_bytes(data[at : at + 4])
        is_sound = zlib.crc32(view[at + 4 : end]).to_bytes(4) == data[end : end + 4]
        chunks.append(Chunk(kind, view[at + 8 : end], is_sound))
        if kind == b"IEND":
            break
        at = end + 4
    return chunks


def is_flawless(chunks: list[Chunk]) -> bool:
    return bool(chunks) and chunks[-1].kind == b"IEND" and all(it.is_sound for it in chunks)


def examine(data: bytes, chunks: list[Chunk]) -> None:
    """Raise if the pixels of any frame are damaged. Flaws of other chunks do not count."""
    kinds = [it.kind for it in chunks]
    if b"IDAT" not in kinds:
        if b"IDAT" in data or b"IEND" in data:
            raise doubtful("PNG", "its chunks do not lead to its pixels")
        raise truncated("PNG")
    if kinds[0] != b"IHDR" or len(chunks[0].body) != 13:
        raise doubtful("PNG", "it does not start with a header")
    header, is_cut = chunks[0].body, b"IEND" not in data[-64:] and kinds[-1] != b"IEND"
    frames: list[tuple[memoryview, list[Chunk]]] = [(header[:8], [])]
    for chunk in chunks:
        if chunk.kind == b"fcTL" and frames[0][1]:
            frames.append((chunk.body[4:12], []))
        elif chunk.kind in (b"IDAT", b"fdAT"):
            frames[-1][1].append(chunk)
    for size, parts in frames:
        if len(size) < 8 or not _inflates(parts, _raw_length(size, header)):
            raise truncated("PNG") if is_cut else corrupt("PNG", "its pixel data is corrupt")
    stated = max((int.from_bytes(it.body[:4]) for it in chunks if it.kind == b"acTL"), default=0)
    if kinds[-1] != b"IEND" and kinds.count(b"fcTL") < stated:
        raise truncated("PNG")


def _raw_length(size: memoryview, header: memoryview) -> int:
    width, height = struct.unpack(">II", size)
    bits = header[8] * _CHANNELS.get(header[9], 1)
    return sum(
        len(range(top, height, down)) * (1 + (len(range(left, width, across)) * bits + 7) // 8)
        for left, top, across, down in (_PASSES if header[12] else _WHOLE)
        if left < width
    )


def _inflates(parts: list[Chunk], length: int) -> bool:
    """Whether the stream gives so many bytes. Sloppy writers get one kind of checksum wrong."""
    stream = b"".join(it.body[4:] if it.kind == b"fdAT" else it.body for it in parts)
    inflater, given = zlib.decompressobj(), 0
    try:
        for at in range(0, len(stream), _PIECE):
            given += len(inflater.decompress(stream[at : at + _PIECE]))
            if inflater.eof or given > 2 * length + _PIECE:
                break
    except zlib.error as error:
        return "incorrect data check" in str(error) and all(it.is_sound for it in parts)
    # Without its end, the stream is whole only if it stops right after the last pixel.
    return given >= length if inflater.eof or all(it.is_sound for it in parts) else given == length
