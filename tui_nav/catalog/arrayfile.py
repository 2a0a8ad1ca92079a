"""Named arrays in one file, which is mapped rather than read and is never changed once written.

Each array may be followed by spare room, which takes no space on disk. The mapping is private, so
rows put into that room are seen by this process alone and lie right after the stored ones.
"""

from __future__ import annotations

import json
import mmap
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
import xxhash
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]

_PAGE = 4096
_SEALED_PAGES = 256
_FOOTER = 16  # where the table of contents starts, and the seal


@dataclass(frozen=True)
class ArrayFile:
    file: IO[bytes]
    seal: int
    notes: dict[str, Any]
    contents: dict[str, dict[str, Any]]

    @classmethod
    def read(cls, file: IO[bytes]) -> ArrayFile | None:
        """None if the file is cut short or damaged."""
        size = os.fstat(file.fileno()).st_size
        footer = os.pread(file.fileno(), _FOOTER, max(size - _FOOTER, 0))
        start, seal = int.from_bytes(footer[:8]), int.from_bytes(footer[8:])
        if not 0 <= start < size - _FOOTER or seal != _seal(file, start, size - _FOOTER):
            return None
        return cls(file, seal, *json.loads(os.pread(file.fileno(), size - _FOOTER - start, start)))

    def has_room(self, more: Mapping[str, NDArray[Any]]) -> bool:
        places = self.contents
        return all(places[name]["rows"] + len(more[name]) <= places[name]["room"] for name in more)

    def arrays(self, more: Mapping[str, NDArray[Any]] | None = None) -> Arrays:
        """A new view of the arrays, each followed by its rows in `more`."""
        memory = mmap.mmap(self.file.fileno(), 0, access=mmap.ACCESS_COPY)
        arrays = {}
        for name, place in self.contents.items():
            extra = more.get(name, ()) if more else ()
            shape = (place["rows"] + len(extra), *place["shape"])
            array = np.ndarray(shape, descr_to_dtype(place["type"]), memory, place["offset"])
            if len(extra):
                array[place["rows"] :] = extra
            arrays[name] = array
        return arrays


class ArrayWriter:
    """Fills a file piece by piece, with plain writes: a full disk would crash a mapped one."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._contents: dict[str, dict[str, Any]] = {}
        self._end = 0

    def append(self, name: str, rows: NDArray[Any], room: int | None = None) -> None:
        """Add rows to an array. The first call sets its `room`, by default just these rows."""
        row_bytes = rows.itemsize * int(np.prod(rows.shape[1:]))
        if name not in self._contents:
            room = len(rows) if room is None else room
            layout = {"type": dtype_to_descr(rows.dtype), "shape": rows.shape[1:]}
            self._contents[name] = {**layout, "offset": self._end, "rows": 0, "room": room}
            self._end += -(-room * row_bytes // 64) * 64
        place = self._contents[name]
        self._file.seek(place["offset"] + place["rows"] * row_bytes)
        self._file.write(rows.tobytes())
        place["rows"] += len(rows)

    def finish(self, notes: dict[str, Any]) -> ArrayFile:
        self._file.seek(self._end)
        self._file.write(json.dumps([notes, self._contents]).encode())
        self._file.flush()
        seal = _seal(self._file, self._end, self._file.tell())
        self._file.write(self._end.to_bytes(8) + seal.to_bytes(8))
        self._file.flush()
        return ArrayFile(self._file, seal, notes, self._contents)


def _seal(file: IO[bytes], contents_start: int, contents_end: int) -> int:
    """A checksum of the table of contents and of pages spread over the arrays."""
    seal = xxhash.xxh3_64(os.pread(file.fileno(), contents_end - contents_start, contents_start))
    for at in range(0, contents_start, max(_PAGE, contents_start // _SEALED_PAGES)):
        seal.update(os.pread(file.fileno(), min(_PAGE, contents_start - at), at))
    return seal.intdigest()
