"""WebP is a RIFF file: chunks that state their length, without checksums."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import NamedTuple

from PIL.WebPImagePlugin import WebPImageFile

from tui_nav.imaging.damage.verdicts import corrupt, truncated, zeroed

_STREAMS = (b"VP8 ", b"VP8L")

_PICTURE_CHUNKS = (*_STREAMS, b"ALPH", b"ANMF")
_METADATA_FLAGS, _FLAGS_AT = 0x0C, 20
_FRAME_HEADER = 16
_LONG_RUN = bytes(512)
_SURPLUS = 32


class Chunk(NamedTuple):
    kind: bytes
    start: int
    end: int


def whole_chunks(data: bytes) -> list[Chunk]:
    """The chunks that are all there. Raises unless only metadata is missing."""
    stated_end = 8 + int.from_bytes(data[4:8], "little")
    chunks = list(_chunks(data, 12, min(stated_end, len(data))))
    last = chunks[-1] if chunks else Chunk(b"", 12, 12)
    has_picture = any(it.kind in (*_STREAMS, b"ANMF") for it in chunks)
    if stated_end > len(data) and (
        not has_picture or (last.end > len(data) and last.kind in _PICTURE_CHUNKS)
    ):
        raise truncated("WebP")
    lacks_chunks = stated_end - last.end > 8
    if lacks_chunks and last.kind == b"ANMF" and not data[_FLAGS_AT] & _METADATA_FLAGS:
        raise corrupt("WebP", "truncated, or ruined before its last frame")
    if lacks_chunks and not has_picture and data.startswith(bytes(8), last.end):
        raise zeroed("WebP")
    return [it for it in chunks if it.end <= len(data)]


def streams(data: bytes, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """The coded pixels of each frame."""
    for chunk in chunks:
        inside = _chunks(data, chunk.start + _FRAME_HEADER, chunk.end)
        parts = inside if chunk.kind == b"ANMF" else [chunk]
        yield from (part for part in parts if part.kind in _STREAMS)


def check_zeros(data: bytes, frames: list[Chunk]) -> None:
    """A blank area is coded as zeros too, but then the picture uses up exactly all the data."""
    suspects = [it for it in frames if data.find(_LONG_RUN, it.start, it.end) >= 0]
    for kind, start, end in {*suspects[:1], *suspects[-1:]}:  # Each costs a decoding.
        if _decodes(kind, data[start : end - _SURPLUS]):
            run = data.find(_LONG_RUN, start, end)
            if not _decodes(kind, data[start : run + _SURPLUS]):  # or else the zeros are padding
                raise zeroed("WebP")


def riff(chunks: bytes) -> bytes:
    """A WebP file of these chunks."""
    chunks += bytes(len(chunks) % 2)
    return b"RIFF" + (len(chunks) + 4).to_bytes(4, "little") + b"WEBP" + chunks


def _chunks(data: bytes, at: int, end: int) -> Iterator[Chunk]:
    while at + 8 <= end and data[at : at + 4].rstrip().isalnum():
        length = int.from_bytes(data[at + 4 : at + 8], "little")
        yield Chunk(data[at : at + 4], at + 8, at + 8 + length)
        at += 8 + length + length % 2


def _decodes(kind: bytes, stream: bytes) -> bool:
    try:
        WebPImageFile(BytesIO(riff(kind + len(stream).to_bytes(4, "little") + stream))).load()
    except (OSError, EOFError, SyntaxError):
        return False
    return True
