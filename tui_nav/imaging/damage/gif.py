"""GIF is a chain of blocks, each of pieces that state their length."""

from typing import NamedTuple

from tui_nav.imaging.damage.verdicts import truncated, zeroed

_FRAME, _EXTENSION, _END, _FRAME_CONTROL = b",", b"!", b";", b"!\xf9"
_FULL_PIECE = 255


class Frames(NamedTuple):
    number: int
    end: int
    """Where the last of them ends in the file."""
    is_closed: bool
    """The chain leads to an end marker."""


def walk(data: bytes) -> Frames:
    """Raises if the file ends within a frame."""
    at, number, end = 13 + _palette_length(data[10:11]), 0, 0
    while True:
        while data[at : at + 1] == b"\0" and any(data[at : at + 8]):  # stray terminators
            at += 1
        kind = data[at : at + 1]
        if kind == _FRAME:
            at, last_piece = _skip_pieces(data, at + 11 + _palette_length(data[at + 9 : at + 10]))
            lacks_only_terminator = at == len(data) + 1 and 0 < last_piece < _FULL_PIECE
            if at > len(data) and not lacks_only_terminator:
                raise truncated("GIF")
            number, end = number + 1, at
        elif kind == _EXTENSION:
            announces_frame = data.startswith(_FRAME_CONTROL, at)
            at, _ = _skip_pieces(data, at + 2)
            if announces_frame and at > len(data):
                raise truncated("GIF")
        else:
            break
    if not number and at >= len(data):
        raise truncated("GIF")
    # A frame's data ends with a code that is not zero.
    if number and kind == b"\0" and not any(data[end - 5 : end + 8]):
        raise zeroed("GIF")
    return Frames(number, end, kind == _END and len(data) - at < 16)


def _palette_length(flags: bytes) -> int:
    return 6 << (flags[0] & 7) if flags and flags[0] & 0x80 else 0


def _skip_pieces(data: bytes, at: int) -> tuple[int, int]:
    """Where the block ends, and the length of its last piece."""
    last, size = 0, len(data)
    while at < size and data[at]:
        last = data[at]
        at += last + 1
    return at + 1, last
