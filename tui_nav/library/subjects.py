"""What pictures show, as the model sees it: computed for chosen rows, and read as vectors."""

import os
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from tui_nav.catalog.store import Catalog
from tui_nav.descriptor import SUBJECT, SUBJECT_WIDTH, Floats, Records, Rows
from tui_nav.errors import PictureError, QueryError
from tui_nav.imaging.files import read_file
from tui_nav.library.collection import ABSENT, Collection
from tui_nav.library.refresh.completing import Completion
from tui_nav.library.refresh.index import Index
from tui_nav.library.refresh.run import Plan
from tui_nav.library.refresh.work import content_digest, describe_subject
from tui_nav.library.report import Progress
from tui_nav.model.location import require_model
from tui_nav.parts import SUBJECT_PART
from tui_nav.search.arrays import CHUNK
from tui_nav.search.subject import unit_vectors


class Subjects:
    """Computes subjects on workers that keep the model loaded until this is closed."""

    def __init__(self, index: Index, plan: Plan) -> None:
        self._index = index
        self._is_local = not plan.scheduler
        self._completion = Completion(index.catalog, SUBJECT_PART, plan)

    def close(self) -> None:
        self._completion.close()

    def missing(self, collection: Collection, rows: Rows) -> Rows:
        """Those of the rows that have no subject, and have not failed to give one."""
        return self._completion.lacking(collection, rows)

    def compute(self, collection: Collection, rows: Rows) -> Generator[Progress]:
        """In the order of the rows. Once it ends, the library's collection has their subjects."""
        lacking = self.missing(collection, rows)
        if len(lacking) > len(self._completion.stored(collection, lacking)) and self._is_local:
            require_model()
        done = yield from self._completion.complete(collection, lacking)
        self._index.take_in(SUBJECT_PART, collection.files[done])

    def recall(self, collection: Collection, rows: Rows) -> None:
        """Take in those that the catalog has already, from other libraries or stopped runs."""
        done = self._completion.stored(collection, self.missing(collection, rows))
        self._index.take_in(SUBJECT_PART, collection.files[done])

    def save(self) -> None:
        """Have the next run open with what was taken in. Rows may move."""
        self._index.save()


def subject_of(catalog: Catalog, path: Path) -> Records:
    """One record, of any file. Nothing is stored."""
    try:
        data, _ = read_file(path)
        if catalog.having(SUBJECT_PART, digests := [content_digest(data)]):
            return catalog.pictures(digests)[SUBJECT_PART.name]
        return np.frombuffer(describe_subject(data), SUBJECT)
    except PictureError as error:
        raise QueryError(f"cannot tell what {os.fspath(path)} shows: {error}") from error


def vectors(index: Index, collection: Collection, paths: Sequence[Path] | None) -> Floats:
    """Of these files, or of all rows by name."""
    rows = collection.by_name(collection.rows) if paths is None else collection.rows_of(paths)
    files = collection.files[rows[rows != ABSENT]]
    with closing(Subjects(index, Plan())) as subjects:
        deque(subjects.compute(collection, rows[rows != ABSENT]), maxlen=0)
        subjects.save()
    newest = index.collection
    moved = np.full(len(rows), ABSENT)
    moved[rows != ABSENT] = newest.rows_of_files(files)
    known = np.flatnonzero(moved != ABSENT)
    known = known[newest.has[SUBJECT_PART.name][moved[known]]]
    result = np.empty((len(rows), SUBJECT_WIDTH), np.float32)
    for start in range(0, len(known), CHUNK):
        places = known[start : start + CHUNK]
        result[places] = unit_vectors(newest.parts[SUBJECT_PART.name][moved[places]])
    for place in np.setdiff1d(np.arange(len(rows)), known, assume_unique=True):
        path = collection.path(collection.name(rows[place])) if paths is None else paths[place]
        [result[place]] = unit_vectors(subject_of(index.catalog, path))
    return result
