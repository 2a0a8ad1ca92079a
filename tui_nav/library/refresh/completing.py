"""Making one part anew for the pictures that lack it, and leaving their other parts alone."""

import time
from collections.abc import Generator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from tui_nav.catalog.store import Catalog
from tui_nav.descriptor import Rows
from tui_nav.library.collection import Collection
from tui_nav.library.refresh.indexer import COMMIT_SECONDS
from tui_nav.library.refresh.run import Plan
from tui_nav.library.refresh.work import Content, make_part
from tui_nav.library.report import Failure, Progress, rate_since
from tui_nav.parts import Part
from tui_nav.workers.dispatch import Batch, Dispatcher
from tui_nav.workers.pool import Workers, workers_for

# A GPU wants many pictures at once, but in a short run all workers should have some.
LEAST_BATCHES, LARGEST_BATCH = 128, 16


class Completion:
    """Its workers start when they are first needed, and serve until it is closed."""

    def __init__(self, catalog: Catalog, part: Part, plan: Plan) -> None:
        self._catalog = catalog
        self._part = part
        self._plan = plan
        self._workers: Workers | None = None
        self._failed: dict[int, Failure] = {}  # by the file's state

    def close(self) -> None:
        if self._workers:
            self._workers.close()
            self._workers = None

    @property
    def failures(self) -> list[Failure]:
        return list(self._failed.values())

    def lacking(self, collection: Collection, rows: Rows) -> Rows:
        """Those of the rows that lack the part, and have not failed to give it."""
        rows = rows.compress(~collection.has[self._part.name][rows])
        if not self._failed:
            return rows
        failed = np.fromiter(self._failed, np.uint64)
        return rows.compress(~np.isin(_states(collection, rows), failed))

    def stored(self, collection: Collection, rows: Rows) -> Rows:
        """Those of the rows whose part is in the catalog."""
        digests = collection.files["digest"][rows].tolist()
        done = self._catalog.having(self._part, digests)
        return rows.compress([digest in done for digest in digests])

    def complete(self, collection: Collection, rows: Rows) -> Generator[Progress, None, Rows]:
        """Store the part for these rows, in their order. Returns those that have it in the end."""
        done = self.stored(collection, rows)
        rest = rows[~np.isin(rows, done)]
        # Of several copies, one is read. The next gets its turn only if that one fails.
        while len(waiting := self.lacking(collection, rest)):
            _, firsts = np.unique(collection.files["digest"][waiting], return_index=True)
            tried = waiting[np.sort(firsts)]
            yield from self._make(collection, tried)
            done = np.concatenate([done, self.stored(collection, rest)])
            rest = rest[~np.isin(rest, done)]
            for row in self.lacking(collection, np.intersect1d(tried, rest)):
                self._fail(collection, row, "forgotten meanwhile")
        for state in _states(collection, done).tolist() if self._failed else ():
            self._failed.pop(state, None)
        return done

    def _make(self, collection: Collection, rows: Rows) -> Generator[Progress]:
        part, plan = self._part, self._plan
        unsaved: dict[bytes, bytes] = {}
        settled = 0

        def batch_of(some: Rows) -> Batch[Content, bytes | str]:
            files = zip(collection.files["digest"][some].tolist(), some.tolist(), strict=True)
            row_of = {Content(it, collection.prefix + collection.name(at)): at for it, at in files}

            def receive(contents: Sequence[Content], records: Sequence[bytes | str]) -> None:
                nonlocal settled
                settled += len(contents)
                for content, record in zip(contents, records, strict=True):
                    if isinstance(record, bytes):
                        unsaved[content.digest] = record
                    else:
                        self._fail(collection, row_of[content], record)

            return Batch(partial(make_part, part), list(row_of), receive)

        self._workers = self._workers or workers_for(
            len(collection), plan.jobs, plan.scheduler, part.worker_bytes
        )
        size = max(part.batch, min(len(rows) // LEAST_BATCHES, LARGEST_BATCH))
        batches = (batch_of(rows[at : at + size]) for at in range(0, len(rows), size))
        started = saved = time.monotonic()
        try:
            for _ in Dispatcher(self._workers).run(batches):
                if (now := time.monotonic()) - saved > COMMIT_SECONDS:
                    self._catalog.add_parts(part, unsaved)
                    unsaved.clear()
                    saved = now
                yield Progress(settled, len(rows), rate_since(started, settled), verb=part.verb)
        finally:
            self._catalog.add_parts(part, unsaved)

    def _fail(self, collection: Collection, row: int, reason: str) -> None:
        path, reason = collection.path(collection.name(row)), f"no {self._part.name}: {reason}"
        failure = Failure(path, reason, is_damaged=False, is_unread=True)
        self._failed[_states(collection, np.array([row])).item()] = failure


def _states(collection: Collection, rows: Rows) -> NDArray[np.uint64]:
    """A number for each file, which changes with it: it then deserves another try."""
    files = collection.files[rows]
    return np.asarray(files["id"] ^ files["ctime"].astype(np.uint64))
