"""The structure of EXIF, and the few tags that every decoding needs. Pillow's reader is slow."""

import re
import struct
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

LABEL = b"Exif\0\0"
XMP_LABEL = b"http://ns.adobe.com/xap/1.0/\0"  # its rival for a JPEG's APP1 segment
CR3 = b"ftypcrx "

_MAKE, _ORIENTATION, _MODIFIED, _PHOTO_DIRECTORY = 0x10F, 0x112, 0x132, 0x8769
_TAKEN, _DIGITIZED, _PREVIEW_START, _PREVIEW_LENGTH = 0x9003, 0x9004, 0x201, 0x202
_XMP, _WIDTH, _HEIGHT = 0x2BC, 0xA002, 0xA003
_SHORT = 3
_LONGEST_TEXT = 80
_DATE = re.compile(r"(\d{4})\D(\d\d)\D(\d\d)\D(\d\d)\D(\d\d)\D(\d\d)")


class Directory:
    """One table of tags in a TIFF structure. Whatever is damaged or absent reads as empty."""

    def __init__(self, data: bytes, offset: int | None = None) -> None:
        self._data = data
        self._order = "<" if data.startswith(b"II") else ">"
        self._entries: dict[int, tuple[int, int, int, bytes]] = {}
        self._next = 0
        with suppress(struct.error):
            if start := self._unpack("I", data, 4) if offset is None else offset:
                end = start + 2 + 12 * self._unpack("H", data, start)
                entries = struct.iter_unpack(self._order + "HHI4s", data[start + 2 : end])
                self._entries = {entry[0]: entry for entry in entries}
                self._next = self._unpack("I", data, end)

    def __contains__(self, tag: int) -> bool:
        return tag in self._entries

    def number(self, tag: int) -> int:
        """The value of a tag that holds one integer."""
        if tag not in self._entries:
            return 0
        _, kind, _, value = self._entries[tag]
        return self._unpack("H" if kind == _SHORT else "I", value)

    def content(self, tag: int, limit: int) -> bytes:
        """At most `limit` bytes of a tag that holds bytes."""
        if tag not in self._entries:
            return b""
        _, _, length, value = self._entries[tag]
        if length <= len(value):
            return value[:length]
        start = self._unpack("I", value)
        return self._data[start : start + min(length, limit)]

    def text(self, tag: int) -> str:
        """A tag's text, without control characters."""
        text = self.content(tag, _LONGEST_TEXT).partition(b"\0")[0].decode(errors="ignore")
        return (text if text.isprintable() else "".join(filter(str.isprintable, text))).strip()

    def children(self, tag: int) -> list["Directory"]:
        """The first few directories that a tag points to."""
        if tag not in self._entries:
            return []
        count, start = self._entries[tag][2], self.number(tag)
        if count == 1:
            return [Directory(self._data, start)]
        places = range(start, min(start + 4 * min(count, 8), len(self._data) - 3), 4)
        return [Directory(self._data, self._unpack("I", self._data, at)) for at in places]

    def following(self) -> "Directory":
        """The next directory in the chain: a preview's, or the next page's."""
        return Directory(self._data, self._next)

    def _unpack(self, code: str, data: bytes, offset: int = 0) -> int:
        value: int = struct.unpack_from(self._order + code, data, offset)[0]
        return value


class Exif(NamedTuple):
    orientation: int = 1
    taken: datetime | None = None
    block: bytes = b""  # without its label
    xmp: bytes = b""


def exif_in(info: Mapping[Any, Any]) -> Exif:
    """From the `info` of a Pillow image."""
    block, xmp = (it if isinstance(it, bytes) else b"" for it in map(info.get, ("exif", "xmp")))
    return read_exif(block, xmp)


def raw_exif(data: bytes) -> Exif:
    """Most raw files are TIFFs. CR3 has boxes of them, and the others hold a JPEG."""
    if data.startswith(CR3, 4):
        return Exif(block=data)
    exif = read_exif(data)
    return exif if _MAKE in Directory(data) else read_exif(data.partition(LABEL)[2])


def read_exif(block: bytes, xmp: bytes = b"") -> Exif:
    """What an EXIF block, or a whole TIFF file, says."""
    if not block:
        return Exif(xmp=xmp)
    main = Directory(block := _without_label(block))
    places = [
        (photo, tag) for photo in main.children(_PHOTO_DIRECTORY) for tag in (_TAKEN, _DIGITIZED)
    ]
    dates = (_date(directory.text(tag)) for directory, tag in [*places, (main, _MODIFIED)])
    return Exif(
        orientation=main.number(_ORIENTATION),
        taken=next(filter(None, dates), None),
        block=block,
        xmp=xmp or main.content(_XMP, len(block)),
    )


def preview_jpeg(block: bytes) -> bytes:
    """The small JPEG inside an EXIF block; empty if there is none."""
    block = _without_label(block)
    preview = Directory(block).following()
    start = preview.number(_PREVIEW_START)
    return block[start : start + preview.number(_PREVIEW_LENGTH)]


def stated_size(block: bytes) -> tuple[int, int]:
    """The picture's size according to an EXIF block; zeros if it does not say."""
    for photo in Directory(_without_label(block)).children(_PHOTO_DIRECTORY):
        return photo.number(_WIDTH), photo.number(_HEIGHT)
    return 0, 0


def _without_label(block: bytes) -> bytes:
    return block.removeprefix(LABEL)


def _date(text: str) -> datetime | None:
    if match := _DATE.match(text):
        year, month, day, hour, minute, second = map(int, match.groups())
        # A clock that was never set gives zeros or the year 1.
        with suppress(ValueError):
            return datetime(year, month, day, hour, minute, second) if year > 1800 else None
    return None
