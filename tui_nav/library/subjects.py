"""What pictures show, as the model sees it: computed for chosen rows, and read as vectors."""

import os
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from tui_nav.catalog.store import Catalog
from tui_nav.descriptor import SUBJECT_WIDTH, Floats, Records, Rows
from tui_nav.errors import PictureError, QueryError
from tui_nav.imaging.files import read_file
from tui_nav.library.collection import ABSENT, Collection
from tui_nav.library.methods import AUTO, SUBJECT, resolve_method
from tui_nav.library.query import Results
from tui_nav.library.refresh.completing import Completion
from tui_nav.library.refresh.files import FILE, content_keys
from tui_nav.library.refresh.index import Index
from tui_nav.library.refresh.run import Plan, is_provisional
from tui_nav.library.refresh.work import content_digest, describe_subject
from tui_nav.library.report import Failure, Progress
from tui_nav.model.location import is_installed, require_model
from tui_nav.parts import SUBJECT_PART
from tui_nav.search.arrays import CHUNK, among, spread
from tui_nav.search.subject import unit_vectors

FEW = 48  # subjects that take only seconds, so that `auto` waits for them
MANY = 16_384  # to look up more takes longer than to list all that the catalog has


class Subjects:
    """Computes subjects on workers that keep the model loaded until this is closed."""

    def __init__(self, index: Index, plan: Plan) -> None:
        self._index = index
        self._is_local = not plan.scheduler
        self._completion = Completion(index.catalog, SUBJECT_PART, plan)

    def close(self) -> None:
        self._completion.close()

    def missing(self, collection: Collection, rows: Rows) -> Rows:
        """Those of the rows that have no subject, can be given one, and have not failed to."""
        rows = self._completion.lacking(collection, rows)
        return rows[~is_provisional(collection.files["digest"], rows)]

    def compute(self, collection: Collection, rows: Rows) -> Generator[Progress]:
        """In the order of the rows. Once it ends, the library's collection has their subjects."""
        done = yield from self.computing(collection, rows)
        self.take_in(collection.files[done])

    def computing(self, collection: Collection, rows: Rows) -> Generator[Progress, None, Rows]:
        """`compute`, into the catalog alone. Returns the rows that it gave a subject."""
        lacking = self.missing(collection, rows)
        if len(lacking) > len(self._completion.stored(collection, lacking)) and self._is_local:
            require_model()
        return (yield from self._completion.complete(collection, lacking))

    def recall(self, collection: Collection, rows: Rows) -> None:
        """Take in those that the catalog has already, from other libraries or stopped runs."""
        self.take_in(np.concatenate([collection.files[:0], *self.recalling(collection, rows)]))

    def recalling(self, collection: Collection, rows: Rows) -> Iterator[Records]:
        """The files that `recall` would take in, a few at a time."""
        missing = self.missing(collection, rows)
        if len(missing) > MANY:
            known = []
            for digests in self._index.catalog.all_having(SUBJECT_PART):
                known.append(content_keys(np.array(digests, FILE["digest"])))
                yield collection.files[:0]
            keys = content_keys(collection.files["digest"])[missing]
            missing = missing[among(keys, np.concatenate(known))]
        for start in range(0, len(missing), CHUNK):
            yield collection.files[self._completion.stored(collection, missing[start:][:CHUNK])]

    def take_in(self, files: Records) -> None:
        """Give the library's collection what the catalog has for these files."""
        self._index.take_in(SUBJECT_PART, files)

    def taken_in(self, preview: Collection, files: Records) -> Collection:
        """`take_in`, for a collection that is not yet the library's."""
        rows = preview.rows_of_files(files)
        return preview.with_part(SUBJECT_PART, rows[rows != ABSENT], self._index.catalog.pictures)

    def prepare(self, results: Results, *, computing: bool) -> Generator[Progress]:
        """Get the subjects that a query waits for. Without `computing`, from the catalog alone."""
        collection, query = results.collection, results.query
        if query.has_words:
            require_model()
        if query.needs_subjects:
            wanted = results.allowed & ~collection.subjects.has
            wanted[results.example_rows] = True
            yield from self._get(collection, np.flatnonzero(wanted), computing=computing)
        elif (
            query.method == AUTO and (query.like or query.unlike or query.sample) and is_installed()
        ):
            if self._are_stored(collection):
                self.recall(collection, collection.rows)
            collection = self._index.collection
            wanted = results.allowed & ~collection.subjects.has
            if resolve_method(collection) == SUBJECT and np.count_nonzero(wanted) <= FEW:
                yield from self._get(collection, np.flatnonzero(wanted), computing=computing)
        self.save()

    def offer(self, collection: Collection, rows: Rows, *, computing: bool) -> Generator[Progress]:
        """For work that can do without subjects: they are computed only if the model is there."""
        yield from self._get(collection, rows, computing=computing and is_installed())
        self.save()

    def _get(self, collection: Collection, rows: Rows, *, computing: bool) -> Generator[Progress]:
        if computing:
            yield from self.compute(collection, rows)
        else:
            self.recall(collection, rows)

    def _are_stored(self, collection: Collection) -> bool:
        """Whether the catalog has many of the missing ones. A few tell, and all would take long."""
        missing = np.flatnonzero(collection.alive & ~collection.subjects.has)
        sample = missing[spread(len(missing), FEW)]
        return 2 * len(self._completion.stored(collection, sample)) > len(sample)

    @property
    def failures(self) -> list[Failure]:
        return self._completion.failures

    def save(self) -> None:
        """Have the next run open with what was taken in. Rows may move."""
        self._index.save()


def subject_of(catalog: Catalog, path: Path) -> Records:
    """One record, of any file. Nothing is stored."""
    try:
        data, _ = read_file(path)
        if catalog.having(SUBJECT_PART, digests := [content_digest(data)]):
            return catalog.pictures(digests)[SUBJECT_PART.name]
        return np.frombuffer(describe_subject(data), SUBJECT_PART.record)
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
