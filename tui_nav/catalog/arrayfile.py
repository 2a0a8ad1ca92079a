"""Named arrays in one file, which is mapped rather than read and is never changed once written.

Each array may be followed by spare room, which takes no space on disk. The mapping is private, so
rows put into that room are seen by this process alone and lie right after the stored ones.
"""

from __future__ import annotations

import json
import math
import mmap
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import IO, Any

import numpy as np
from numpy.lib.format import descr_to_dtype, dtype_to_descr
from numpy.typing import NDArray
from xxhash import xxh3_64

from tui_nav.frozen import frozen

Arrays = dict[str, NDArray[Any]]

_ALIGNMENT = 64
_PIECE = 1 << 20
_FOOTER = 16  # where the table of contents starts, and its checksum


@frozen
class ArrayFile:
    file: IO[bytes]
    seal: int  # tells this file from any other
    notes: dict[str, Any]
    contents: dict[str, dict[str, Any]]

    @classmethod
    def read(cls, file: IO[bytes]) -> ArrayFile | None:
        """None if the file is cut short, or its table of contents is damaged."""
        end = max(os.fstat(file.fileno()).st_size - _FOOTER, 0)
        footer = os.pread(file.fileno(), _FOOTER, end)
        start, seal = min(int.from_bytes(footer[:8]), end), int.from_bytes(footer[8:])
        table = os.pread(file.fileno(), end - start, start)
        return cls(file, seal, *json.loads(table)) if seal == xxh3_64(table).intdigest() else None

    def is_intact(self, names: Iterable[str]) -> bool:
        """Whether these arrays still have the checksums that they were written with."""
        for name in names:
            place, checksum = self.contents[name], xxh3_64()
            end = place["offset"] + place["rows"] * place["row_bytes"]
            for at in range(place["offset"], end, _PIECE):
                checksum.update(os.pread(self.file.fileno(), min(_PIECE, end - at), at))
            if checksum.intdigest() != place["checksum"]:
                return False
        return True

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
        self._checksums: defaultdict[str, xxh3_64] = defaultdict(xxh3_64)
        self._end = 0

    def append(self, name: str, rows: NDArray[Any], room: int | None = None) -> None:
        """Add rows to an array. The first call sets its `room`, by default just these rows."""
        if name not in self._contents:
            room = len(rows) if room is None else room
            row_bytes = rows.itemsize * math.prod(rows.shape[1:])
            self._contents[name] = {
                "type": dtype_to_descr(rows.dtype),
                "shape": rows.shape[1:],
                "row_bytes": row_bytes,
                "offset": self._end,
                "rows": 0,
                "room": room,
            }
            self._end += math.ceil(room * row_bytes / _ALIGNMENT) * _ALIGNMENT
        place, data = self._contents[name], rows.tobytes()
        self._file.seek(place["offset"] + place["rows"] * place["row_bytes"])
        self._file.write(data)
        self._checksums[name].update(data)
        place["rows"] += len(rows)
        place["checksum"] = self._checksums[name].intdigest()

    def finish(self, notes: dict[str, Any]) -> ArrayFile:
        table = json.dumps([notes, self._contents]).encode()
        seal = xxh3_64(table).intdigest()
        self._file.seek(self._end)
        self._file.write(table + self._end.to_bytes(8) + seal.to_bytes(8))
        self._file.flush()
        return ArrayFile(self._file, seal, notes, self._contents)
