"""The segments of a JPEG, which show whether its header and all its scans are there."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tui_nav.errors import UnsupportedPictureError
from tui_nav.imaging.damage.verdicts import corrupt, doubtful, truncated

START, END = b"\xff\xd8", b"\xff\xd9"
APPLICATIONS = range(0xE0, 0xF0)

_ARITHMETIC, _PROGRESSIVE = (0xC9, 0xCA), (0xC2, 0xCA)
_COSINE_FRAMES = {0xC0, 0xC1, *_ARITHMETIC, *_PROGRESSIVE}
_TABLES = (0xC4, 0xCC, 0xDB, 0xDD)
_FRAMES = {*range(0xC0, 0xD0), 0xF7} - {*_TABLES, 0xC8}
_HUFFMAN_TABLES, _SCAN, _ADOBE, _COMMENT = 0xC4, 0xDA, 0xEE, 0xFE
_BETWEEN_SCANS = {_SCAN, _COMMENT, *_TABLES, *APPLICATIONS}
_MARKER = re.compile(rb"\xff[^\0\x01\xd0-\xd7\xff]")
_UNSENT = 99


class Segment(NamedTuple):
    marker: int
    body: bytes
    end: int
    """Where the body ends in the file. After a scan's, its coded data begins."""
    coded: bytes = b""

    def __bytes__(self) -> bytes:
        return (
            bytes((0xFF, self.marker)) + (len(self.body) + 2).to_bytes(2) + self.body + self.coded
        )


class Scans(NamedTuple):
    segments: list[Segment]
    """With the tables between them."""
    is_closed: bool
    """An end marker follows."""
    is_unfinished: bool = False
    """The last bits of some frequencies are missing."""

    def check_finished(self) -> None:
        if self.is_unfinished:
            raise doubtful("JPEG", "its last scans are missing")


class Layout:
    """The segments of a JPEG. Its scans are walked only on demand."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.header: list[Segment] = []
        for segment in _segments(data, len(START)):
            self.header.append(segment)
            if segment.marker == _SCAN:
                break
        else:
            if END not in data[-2:] and not _has_lost_its_way(data, self.header):
                raise truncated("JPEG")
        frames = [it for it in self.header if it.marker in _FRAMES and len(it.body) > 6]
        if len(frames) != 1 or self.header[-1].marker != _SCAN:
            raise doubtful("JPEG", "its header makes no sense")
        self.frame = frames[0]
        if self.frame.body[0] != 8:
            raise UnsupportedPictureError(f"unsupported JPEG: {self.frame.body[0]} bits a sample")
        self.is_lossy = self.frame.marker in _COSINE_FRAMES
        self.is_arithmetic = self.frame.marker in _ARITHMETIC
        self.is_progressive = self.frame.marker in _PROGRESSIVE
        has_every_channel = self.header[-1].body[:1] == self.frame.body[5:6]
        self.is_one_scan = has_every_channel and not self.is_progressive

    def bare_header(self) -> bytes:
        """All that decoding needs before the first scan, and no metadata that might be flawed."""
        needed = (
            it
            for it in self.header
            if it.marker in (self.frame.marker, *_TABLES)
            or (it.marker == _ADOBE and it.body.startswith(b"Adobe") and len(it.body) >= 12)
        )
        return START + b"".join(map(bytes, needed))

    def codes_blank_as_zeros(self) -> bool:
        """Whether zero bits mean "no change", as in tables made for a mostly blank picture."""
        for body in (it.body for it in self.header if it.marker == _HUFFMAN_TABLES):
            while len(body) > 17:  # its number, 16 counts of codes, and what each code means
                if body[17]:
                    return False
                body = body[17 + sum(body[1:17]) :]
        return True

    def scans(self) -> Scans:
        """Raises if the file evidently lacks some."""
        data, first = self.data, self.header[-1]
        missing_bits = {channel: [_UNSENT] * 64 for channel in self.frame.body[6::3]}
        found, end = [], first.end
        for segment in _segments(data, first.end - len(first.body) - 4):
            if segment.marker not in _BETWEEN_SCANS:
                break
            end = segment.end
            if segment.marker in _TABLES:
                found.append(segment)
            elif segment.marker == _SCAN and len(segment.body) >= 6:
                following = _MARKER.search(data, end)
                end = following.start() if following else len(data)
                # libjpeg warns of the zeros that some phones write for a sequential scan's range.
                is_plain = self.is_lossy and not self.is_progressive
                body = segment.body[:-3] + b"\0\x3f\0" if is_plain else segment.body
                coded = data[segment.end : end].rstrip(b"\xff")
                found.append(segment._replace(body=body, coded=coded))
                low, high = (body[-3], min(body[-2], 63)) if self.is_lossy else (0, 63)
                for channel in set(body[1:-3:2]) & missing_bits.keys():
                    missing_bits[channel][low : high + 1] = [body[-1] & 15] * (high + 1 - low)
                if self.is_one_scan or not any(map(any, missing_bits.values())):
                    return Scans(found, data.startswith(END, end))
        is_closed = data.startswith(END, end)
        return Scans(found, is_closed, _check_missing(list(missing_bits.values()), is_closed))


def _segments(data: bytes, at: int) -> Iterator[Segment]:
    """As libjpeg finds them: whatever lies between two is skipped."""
    while found := _MARKER.search(data, at):
        start = found.end()
        at = start + max(2, int.from_bytes(data[start : start + 2]))
        if found[0] in (START, END) or at > len(data):
            return
        yield Segment(data[start - 1], data[start + 2 : at], at)


def _has_lost_its_way(data: bytes, header: list[Segment]) -> bool:
    """Metadata of a wrong length leads astray, though a whole picture may follow it."""
    rest = data[header[-1].end if header else 0 :]
    following = _MARKER.search(rest)
    return bool(following and following[0] in (START, END))


def _check_missing(missing_bits: list[list[int]], is_closed: bool) -> bool:
    """Raise if the scans were cut off; else tell whether only the last bits are missing.

    An encoder may leave out the finest frequencies, but hardly holds back bits to never send them.
    """
    is_unfinished = any(0 < bits < _UNSENT for channel in missing_bits for bits in channel)
    lacks_detail = _UNSENT in missing_bits[0]
    lacks_basics = missing_bits[0][1] == _UNSENT or any(it[0] == _UNSENT for it in missing_bits)
    if not is_closed or lacks_basics or (is_unfinished and lacks_detail):
        raise corrupt("JPEG", "truncated, or ruined before its last scan")
    return is_unfinished
