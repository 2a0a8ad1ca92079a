"""Example images, which may lie inside the library or anywhere else."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import DESCRIPTOR
from tui_nav.errors import PictureError, QueryError
from tui_nav.imaging.files import read_file
from tui_nav.library.collection import ABSENT, Collection, picture_columns
from tui_nav.library.refresh.scan import locate
from tui_nav.library.refresh.work import content_digest

StrPath = str | os.PathLike[str]


class Examples:
    def __init__(self, collection: Collection, paths: Sequence[Path]) -> None:
        self._collection = collection
        rows = collection.rows_of(paths)
        self._inside = rows[rows != ABSENT]
        outside = {path: _describe(path) for path, row in zip(paths, rows, strict=True) if row < 0}
        records = np.frombuffer(b"".join(record for _, record in outside.values()), DESCRIPTOR)
        self._outside = picture_columns(records, collection.projection)
        aliases = [self._aliases(path, digest) for path, (digest, _) in outside.items()]
        self.rows = np.concatenate([self._inside, *aliases])
        """The rows that are these very files."""

    def __len__(self) -> int:
        return len(self._inside) + len(self._outside["facts"])

    def column(self, name: str) -> NDArray[Any]:
        """The examples' rows of one of the collection's arrays."""
        return np.concatenate([getattr(self._collection, name)[self._inside], self._outside[name]])

    def _aliases(self, path: Path, digest: bytes) -> NDArray[np.intp]:
        """Rows that reach the same file by way of a link."""
        collection, rows = self._collection, []
        for row in np.flatnonzero(collection.files["digest"] == np.void(digest)).tolist():
            with suppress(OSError):
                if path.samefile(collection.path(collection.name(row))):
                    rows.append(row)
        return np.array(rows, np.intp)


def absolute(path: StrPath) -> Path:
    return Path(locate(os.path.expanduser(path)))


def _describe(path: Path) -> tuple[bytes, bytes]:
    try:
        return _describe_version(path, os.path.exists(path) and os.stat(path).st_ctime_ns)
    except PictureError as error:
        raise QueryError(f"cannot use {path} as an example: {error}") from error


@lru_cache(maxsize=256)
def _describe_version(path: Path, ctime: int) -> tuple[bytes, bytes]:
    from tui_nav.imaging.describe import describe, sketch_content

    data, _ = read_file(path)
    return content_digest(data), describe([sketch_content(data)[0]]).tobytes()
