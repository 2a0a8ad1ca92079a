"""The publisher's weights, read a little at a time, so that converting them needs little memory."""

import json
import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


class Checkpoint:
    """A safetensors file of float32 tensors, which has been verified."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            self._header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._start = file.tell()

    def __contains__(self, name: str) -> bool:
        return name in self._header

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return self.rows(name, slice(None))

    def shape(self, name: str) -> list[int]:
        return list(self._header[name]["shape"])

    def rows(self, name: str, rows: slice) -> NDArray[np.float32]:
        count, *shape = self.shape(name)
        start, stop, _ = rows.indices(count)
        size = math.prod(shape)
        offset = self._start + self._header[name]["data_offsets"][0] + 4 * start * size
        values = np.fromfile(self._path, "<f4", (stop - start) * size, offset=offset)
        return values.reshape(-1, *shape)
