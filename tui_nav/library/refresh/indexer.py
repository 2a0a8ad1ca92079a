"""Giving each file its picture in the catalog, with as little reading and decoding as can be."""

import os
import time
from collections.abc import Generator, Iterator, Sequence
from functools import partial
from itertools import chain, zip_longest

import numpy as np
from numpy.typing import NDArray

from tui_nav.catalog.store import Catalog, Known, SeenFile, StoredPicture
from tui_nav.descriptor import Rows
from tui_nav.library.refresh.files import Fault, Files
from tui_nav.library.refresh.recall import outcome_of, recall, seen_files
from tui_nav.library.refresh.work import Outcome, Reading, work_on
from tui_nav.search.arrays import interleaved
from tui_nav.workers.dispatch import Batch, Dispatcher
from tui_nav.workers.pool import Workers
from tui_nav.workers.process import Overdue

COMMIT_SECONDS = 1.0
BATCH_FILES = 64
FIRST_BATCH_FILES = 32  # fewer, since somebody may be waiting to see them
BATCH_BYTES = 8_000_000  # a worker holds all the files of a batch in memory
NEIGHBORS = 4  # files are read in runs of this many, which spares a disk some seeking
GLANCE_FILES = 16
GLANCE_BYTES = 250_000  # a smaller file is quick to decode, and seldom has a preview

Results = Sequence[Outcome | str]


class Indexer:
    """Settles a table of files: each ends up with a digest, as a failure, or lacking an extra."""

    def __init__(self, catalog: Catalog, root: bytes, files: Files) -> None:
        self.files = files
        self.described = np.zeros(len(files), bool)  # these are in the catalog, with a descriptor
        self.failures: dict[bytes, Fault] = {}
        self.lacking: dict[bytes, str] = {}
        self.provisional: dict[int, bytes] = {}  # descriptors from glances, by row; never stored
        self.settled = 0
        self.decoded = 0
        self._catalog = catalog
        self._root = root
        self._prefix = os.path.join(root, b"")
        self._taken = np.zeros(len(files), bool)  # recalled, or handed out for reading
        self._copies: dict[bytes, list[int]] = {}  # rows that wait for a digest to be decoded
        self._unsaved_files: dict[int, Known] = {}
        self._unsaved_pictures: dict[bytes, StoredPicture] = {}
        self._trusting = True

    def recall(self, *, reading: bool) -> Iterator[None]:
        """Settle the files that the catalog knows. Without `reading`, the rest will not be read."""
        for settled in recall(self._catalog, self._root, self.files, reading=reading):
            self._taken[list(settled)] = True
            self.settled += len(settled)
            for row, outcome in settled.items():
                self._adopt(row, outcome)
            yield

    def read(self, workers: Workers, *, glance: bool, trusting: bool) -> Generator[None]:
        """Settle the rest. Unless `trusting`, pictures in the catalog are decoded anew."""
        self._trusting = trusting
        self._dispatcher = Dispatcher(workers)
        rows, saved = _shuffled(np.flatnonzero(~self._taken)), time.monotonic()
        passes = [self._quick_look(rows, workers.count)] if glance else []
        passes.append(self._readings(rows, workers.count))
        try:
            for _ in chain.from_iterable(map(self._dispatcher.run, passes)):
                if time.monotonic() - saved > COMMIT_SECONDS:
                    self.save()
                    saved = time.monotonic()
                yield
        finally:
            self.save()

    def save(self) -> None:
        files, self._unsaved_files = self._unsaved_files, {}
        pictures, self._unsaved_pictures = self._unsaved_pictures, {}
        if not files:
            return
        digests = [known.digest for known in files.values()]
        seen = dict(zip(self._seen(list(files)), digests, strict=True))
        self._catalog.add(seen, list(pictures.values()))
        for row, known in files.items():
            self._adopt(row, outcome_of(*known))

    def _quick_look(self, rows: Rows, workers: int) -> Iterator[Batch[bytes, Outcome]]:
        """The least work after which all files can be browsed."""
        is_large = self.files.records["size"][rows] > GLANCE_BYTES
        large = rows[is_large]
        glances = (
            self._batch(Reading.GLANCE, large[start : start + GLANCE_FILES].tolist())
            for start in range(0, len(large), GLANCE_FILES)
        )
        # In turns with the small files, so that the first screens are a fair sample.
        turns = zip_longest(glances, self._readings(rows[~is_large], workers))
        return filter(None, chain.from_iterable(turns))

    def _readings(self, rows: Rows, workers: int) -> Iterator[Batch[bytes, Outcome]]:
        rows = rows[~self._taken[rows]]
        sizes = self.files.records["size"][rows]
        may_be_copy = self._may_be_copy(sizes)
        self._taken[rows] = True
        gathered: dict[Reading, list[int]] = {Reading.HASH: [], Reading.DECODE: []}
        for place, row in enumerate(map(int, rows)):
            reading = Reading.HASH if may_be_copy[place] else Reading.DECODE
            gathered[reading].append(row)
            # Batches shrink toward the end, so that all workers finish together.
            most = min(
                FIRST_BATCH_FILES if place < 2 * FIRST_BATCH_FILES else BATCH_FILES,
                1 + (len(rows) - place) // (2 * workers),
            )
            if (
                len(gathered[reading]) >= most
                or sizes[place] * len(gathered[reading]) > BATCH_BYTES
            ):
                yield self._batch(reading, gathered[reading])
                gathered[reading] = []
        yield from (self._batch(reading, rest) for reading, rest in gathered.items() if rest)

    def _may_be_copy(self, sizes: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Only a file that shares its size can be a known picture, so only that is hashed first."""
        distinct, counts = np.unique(sizes, return_counts=True)
        known = self._catalog.known_sizes(distinct.tolist()) if self._trusting else []
        return np.isin(sizes, distinct[counts > 1]) | np.isin(sizes, known)

    def _batch(self, reading: Reading, rows: list[int]) -> Batch[bytes, Outcome]:
        places = {self._path(row): row for row in rows}
        receive = {
            Reading.GLANCE: self._glanced,
            Reading.HASH: self._hashed,
            Reading.DECODE: self._decoded,
        }

        def by_rows(paths: Sequence[bytes], results: Results) -> None:
            outcomes = map(_as_outcome, results)
            receive[reading](dict(zip(map(places.__getitem__, paths), outcomes, strict=True)))

        return Batch(partial(work_on, reading), list(places), by_rows)

    def _glanced(self, outcomes: dict[int, Outcome]) -> None:
        for row, outcome in outcomes.items():
            if outcome.descriptor:
                self.provisional[row] = outcome.descriptor
            elif outcome.has_hung:
                self._taken[row] = True
                self._remember_hang([row], outcome)
        # What has no preview cannot be browsed until it is decoded, so that comes first.
        if bare := [row for row, it in outcomes.items() if not (it.descriptor or it.has_hung)]:
            self._taken[bare] = True
            self._hash_first(bare)

    def _hashed(self, outcomes: dict[int, Outcome]) -> None:
        digests = [outcome.digest for outcome in outcomes.values() if outcome.digest]
        known = self._catalog.recall_pictures(digests) if self._trusting else {}
        new = []
        for row, outcome in outcomes.items():
            if (digest := outcome.digest) is None:
                self._fail(row, outcome)
            elif picture := known.get(digest) or self._unsaved_pictures.get(digest):
                self._succeed(row, Known(digest, picture.reason))
            elif digest in self._copies:
                self._copies[digest].append(row)
            else:
                self._copies[digest] = []
                self.files.records["digest"][row] = digest
                new.append(row)
        if new:
            self._dispatcher.add_first(self._batch(Reading.DECODE, new))

    def _decoded(self, outcomes: dict[int, Outcome]) -> None:
        for row, outcome in outcomes.items():
            expected = self.files.records["digest"][row].tobytes()
            copies = self._copies.pop(expected, [])
            if outcome.has_hung:
                self._remember_hang([row, *copies], outcome)
                continue
            if outcome.digest is None:
                self._fail(row, outcome)
            else:
                self.decoded += outcome.reason is None
                self._unsaved_pictures[outcome.digest] = StoredPicture(
                    outcome.digest,
                    outcome.size,
                    outcome.reason,
                    outcome.descriptor,
                    outcome.thumbnail,
                )
                self._succeed(row, Known(outcome.digest, outcome.reason))
            if outcome.digest == expected:
                for copy in copies:
                    self._succeed(copy, Known(expected, outcome.reason))
            elif copies:  # the file that stood for them has changed or failed since it was hashed
                self._hash_first(copies)

    def _hash_first(self, rows: list[int]) -> None:
        most = 1 + BATCH_BYTES // int(self.files.records["size"][rows].max(initial=1))
        for start in range(0, len(rows), most):
            self._dispatcher.add_first(self._batch(Reading.HASH, rows[start : start + most]))

    def _succeed(self, row: int, known: Known) -> None:
        self.settled += 1
        self._unsaved_files[row] = known

    def _fail(self, row: int, outcome: Outcome) -> None:
        self.settled += 1
        self.provisional.pop(row, None)
        if outcome.extra:
            self.lacking[self.files.names[row]] = outcome.extra
        else:
            self.failures[self.files.names[row]] = Fault(
                str(outcome.reason), is_unread=outcome.is_unread
            )

    def _remember_hang(self, rows: list[int], outcome: Outcome) -> None:
        reason = f"{outcome.reason}; `index --rebuild` tries again"
        self._catalog.add_hang(self._seen(rows), reason)
        for row in rows:
            self._fail(row, outcome._replace(reason=reason))

    def _adopt(self, row: int, outcome: bytes | Fault) -> None:
        self.provisional.pop(row, None)
        if isinstance(outcome, Fault):
            self.failures[self.files.names[row]] = outcome
        else:
            self.files.records["digest"][row] = outcome
            self.described[row] = True

    def _seen(self, rows: list[int]) -> list[SeenFile]:
        return seen_files(self._root, self.files[np.array(rows, np.intp)])

    def _path(self, row: int) -> bytes:
        return self._prefix + self.files.names[row]


def _as_outcome(result: Outcome | str) -> Outcome:
    if isinstance(result, Outcome):
        return result
    return Outcome(reason=result, is_unread=True, has_hung=isinstance(result, Overdue))


def _shuffled(rows: Rows) -> Rows:
    """From all subfolders in turn, so that a half-indexed library is already a fair sample."""
    runs = interleaved(-(-len(rows) // NEIGHBORS))
    places = (runs[:, None] * NEIGHBORS + np.arange(NEIGHBORS)).ravel()
    return rows.take(places[places < len(rows)])
