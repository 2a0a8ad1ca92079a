"""Example images, which may lie inside the library or anywhere else."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import DESCRIPTOR, SUBJECT, Records
from tui_nav.errors import PictureError, QueryError
from tui_nav.imaging.files import read_file
from tui_nav.library.collection import ABSENT, Collection, picture_columns
from tui_nav.library.refresh.paths import locate, meant
from tui_nav.library.refresh.work import content_digest, describe_subject

StrPath = str | os.PathLike[str]
T = TypeVar("T")


class Examples:
    def __init__(self, collection: Collection, paths: Sequence[Path]) -> None:
        self._collection = collection
        rows = collection.rows_of(paths)
        self._inside = rows[rows != ABSENT]
        places = zip(paths, rows, strict=True)
        outside = {path: _read(_describe, path) for path, row in places if row == ABSENT}
        self._outside_paths = list(outside)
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

    @property
    def have_subjects(self) -> bool:
        """Whether `subjects` can do without the model."""
        return not self._outside_paths and bool(self._collection.subjects.has[self._inside].all())

    def subjects(self) -> Records:
        """In the order of `column`. The model looks at those that have none, here and now."""
        collection = self._collection
        inside = collection.subjects.subjects[self._inside]
        for place in np.flatnonzero(~collection.subjects.has[self._inside]):
            [inside[place]] = _read(_subject, collection.path(collection.name(self._inside[place])))
        return np.concatenate([inside, *(_read(_subject, path) for path in self._outside_paths)])

    def _aliases(self, path: Path, digest: bytes) -> NDArray[np.intp]:
        """Rows that reach the same file by way of a link."""
        collection, rows = self._collection, []
        for row in np.flatnonzero(collection.files["digest"] == np.void(digest)).tolist():
            with suppress(OSError):
                if path.samefile(collection.path(collection.name(row))):
                    rows.append(row)
        return np.array(rows, np.intp)


def absolute(path: StrPath) -> Path:
    return Path(locate(meant(path)))


def _read(describe: Callable[[Path, int], T], path: Path) -> T:
    try:
        return describe(path, os.path.exists(path) and os.stat(path).st_ctime_ns)
    except PictureError as error:
        raise QueryError(f"cannot use {path} as an example: {error}") from error


@lru_cache(maxsize=256)
def _describe(path: Path, ctime: int) -> tuple[bytes, bytes]:
    from tui_nav.imaging.describe import describe, reduce_content

    data, _ = read_file(path)
    return content_digest(data), describe([reduce_content(data)]).tobytes()


@lru_cache(maxsize=256)
def _subject(path: Path, ctime: int) -> Records:
    return np.frombuffer(describe_subject(read_file(path)[0]), SUBJECT)
