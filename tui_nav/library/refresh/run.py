"""One run that brings a library up to date: compare with the folder, index, publish."""

import os
import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from copy import deepcopy
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_nav.catalog.store import Catalog
from tui_nav.descriptor import DESCRIPTOR, NO_DATE, Records, Rows
from tui_nav.library.collection import ABSENT, Collection
from tui_nav.library.refresh.files import (
    DIGEST_BYTES,
    SEEN,
    Fault,
    Files,
    Skipped,
    content_keys,
    name_id,
)
from tui_nav.library.refresh.indexer import Indexer
from tui_nav.library.refresh.pacing import PreviewPacer
from tui_nav.library.refresh.scan import CHUNK_FILES, scan
from tui_nav.library.refresh.sidecars import Sidecars, sidecar_date, sidecar_state
from tui_nav.library.refresh.snapshot import Changes, Snapshot, SnapshotStore
from tui_nav.library.refresh.source import Source
from tui_nav.library.report import Progress, Report, failures_of, rate_since
from tui_nav.parts import picture_record
from tui_nav.search.arrays import spread
from tui_nav.timestamps import date_in_name
from tui_nav.workers.pool import workers_for

EARLY_SAMPLE_SECONDS = 0.2
EARLY_SAMPLE_FILES = 32
# No content hash starts like this, so it tells an image that is known from its preview alone.
PROVISIONAL = bytes(DIGEST_BYTES // 2)


class Plan(NamedTuple):
    jobs: int | None = None
    scheduler: str | None = None
    rebuild: bool = False  # decode every file, whatever is known about it
    previews: bool = False  # of the collection, for those who browse meanwhile
    reading: bool = True  # if not, the catalog alone has to answer
    subjects: bool = False  # compute the missing ones afterwards


class Refresh:
    """The steps are generators, so that a caller can show progress or stop between any two."""

    def __init__(
        self,
        catalog: Catalog,
        source: Source,
        snapshots: SnapshotStore,
        last: Snapshot | None,
        plan: Plan,
    ) -> None:
        self._plan = plan
        self._catalog = catalog
        self._source = source
        self._prefix = os.path.join(source.root, b"")
        self._snapshots = snapshots
        self._last = last
        self._kept = np.zeros(len(last.collection.alive) if last else 0, bool)
        self._failures: dict[bytes, Fault] = {}
        self._skipped = Skipped()
        self._indexer = Indexer(catalog, source.root, Files())

    def compare(self) -> Iterator[Progress]:
        """Find the files that are new or changed, and settle those that the catalog knows."""
        unsettled, found = [], 0
        sidecars: Sidecars = {}
        states: dict[bytes, int] = {}
        is_awaited = self._plan.previews and not self._last
        sample_due = time.monotonic() + EARLY_SAMPLE_SECONDS
        for chunk in scan(self._source):
            self._failures |= chunk.failures
            for name, extra in chunk.skipped.items():
                self._skipped.add(name, extra)
            for name, its in chunk.sidecars.items():
                sidecars[name], states[name] = its, sidecar_state(self._prefix, name, its)
            files = chunk.files()
            found += len(files)
            unsettled.append(files if self._plan.rebuild else self._not_kept(files))
            preview = None
            if is_awaited and found and time.monotonic() > sample_due:
                preview, is_awaited = self._early_sample(Files.join(unsettled)), False
            yield Progress(found, preview=preview)
        files = Files.join([*unsettled, self._with_other_sidecars(states)]).sorted()
        for start in range(0, len(files), CHUNK_FILES):
            self._add_dates(files[start : start + CHUNK_FILES], sidecars, states)
            yield Progress(found)
        self._indexer = Indexer(self._catalog, self._source.root, files)
        if not self._plan.rebuild and self._catalog.knows_files_under(self._source.root):
            for _ in self._indexer.recall(reading=self._plan.reading):
                yield Progress(found)

    def read(self) -> Generator[Progress]:
        """Have workers read the remaining files."""
        indexer, plan = self._indexer, self._plan
        recalled, total = indexer.settled, len(indexer.files)
        if recalled == total:
            return
        started, pacer = time.monotonic(), PreviewPacer(total)
        with (
            closing(workers_for(total - recalled, plan.jobs, plan.scheduler)) as workers,
            closing(
                indexer.read(workers, glance=plan.previews, trusting=not plan.rebuild)
            ) as steps,
        ):
            for _ in steps:
                preview = self._preview_if_due(pacer) if plan.previews else None
                rate = rate_since(started, indexer.settled - recalled)
                yield Progress(indexer.settled, total, rate, preview)

    def publish(self, *, keep: bool = True) -> Snapshot:
        changes = self._changes(self._indexer.files[self._indexer.described])
        if self._last and not _alters(changes, self._last.collection):
            return self._last
        return self._snapshots.revise(self._last, changes, self._catalog.pictures, keep=keep)

    def report(self, after: Collection) -> Report:
        arrived = self._indexer.files.records[self._indexer.described]
        added, changed, before = len(arrived), 0, 0
        if self._last:
            last = self._last.collection
            rows = last.rows_of_ids(arrived["id"])
            again = rows != ABSENT
            added, before = int((~again).sum()), len(last)
            changed = int((last.files["digest"][rows[again]] != arrived["digest"][again]).sum())
        return Report(
            images=len(after),
            added=added,
            changed=changed,
            removed=before + added - len(after),
            decoded=self._indexer.decoded,
            skipped=len(after.skipped),
            failed=failures_of(after),
            missing_extras=list(after.skipped.extras),
            skipped_by_suffix=dict(sorted(after.skipped.suffixes.items())),
        )

    def _early_sample(self, found: Files) -> Collection:
        """A few of the files, to look at while a long scan goes on."""
        names = tuple(found[spread(len(found), EARLY_SAMPLE_FILES)].names)
        plan = self._plan._replace(previews=False)
        run = Refresh(self._catalog, Source(self._source.root, names), self._snapshots, None, plan)
        deque(chain(run.compare(), run.read()), maxlen=0)
        return run.publish(keep=False).collection

    def _not_kept(self, files: Files) -> Files:
        if not self._last or not len(last := self._last.collection):
            return files
        rows = last.rows_of_ids(files.records["id"])
        same = (rows != ABSENT) & (last.files[rows][SEEN] == files.records[SEEN])
        self._kept[rows[same]] = True
        return files[~same]

    def _with_other_sidecars(self, states: dict[bytes, int]) -> Files:
        """Kept files whose sidecars have come, gone or changed. The catalog still knows them."""
        if not self._last:
            return Files()
        last = self._last.collection
        rows = last.rows_of_ids(np.fromiter(map(name_id, states), np.uint64))
        now = np.zeros(len(self._kept), np.uint64)
        now[rows[rows != ABSENT]] = np.fromiter(states.values(), np.uint64)[rows != ABSENT]
        rows = np.flatnonzero(self._kept & (now != last.files["sidecars"]))
        self._kept[rows] = False
        return last.table(rows) if len(rows) else Files()

    def _add_dates(self, files: Files, sidecars: Sidecars, states: dict[bytes, int]) -> None:
        """These belong to a file and not to its content, so the catalog does not hold them."""
        dates = [sidecar_date(self._prefix, sidecars.get(name, ())) for name in files.names]
        files.records["sidecars"] = [states.get(name, 0) for name in files.names]
        files.records["date"] = [
            date_in_name(name) if date == NO_DATE else date
            for name, date in zip(files.names, dates, strict=True)
        ]

    def _changes(self, arrived: Files) -> Changes:
        skipped = deepcopy(self._skipped)
        for name, extra in self._indexer.lacking.items():
            skipped.add(name, extra)
        return Changes(self._kept, arrived, self._failures | self._indexer.failures, skipped)

    def _preview_if_due(self, pacer: PreviewPacer) -> Collection | None:
        settled, glanced = self._indexer.settled, len(self._indexer.provisional)
        if not pacer.is_due(settled, glanced):
            return None
        with pacer.showing(settled, glanced):
            return self._preview()

    def _preview(self) -> Collection:
        indexer = self._indexer
        indexer.save()
        glanced = indexer.files[np.array(list(indexer.provisional), np.intp)]
        stand_ins = [PROVISIONAL + id.to_bytes(8) for id in glanced.records["id"].tolist()]
        glanced.records["digest"] = stand_ins
        provisional = dict(zip(stand_ins, indexer.provisional.values(), strict=True))

        def pictures_of(digests: Sequence[bytes]) -> Records:
            is_stored = np.array([digest not in provisional for digest in digests], bool)
            records = np.zeros(len(digests), picture_record())
            stored = [digest for digest in digests if digest not in provisional]
            records[is_stored] = self._catalog.pictures(stored)
            glimpses = b"".join([provisional.get(digest, b"") for digest in digests])
            records["descriptor"][~is_stored] = np.frombuffer(glimpses, DESCRIPTOR)
            return records

        changes = self._changes(Files.join([indexer.files[indexer.described], glanced]))
        if self._last:  # a changed file stays in view as it was, until it has been read again
            last = self._last.collection
            waiting = np.setdiff1d(indexer.files.records["id"], changes.arrived.records["id"])
            stays = last.alive & np.isin(last.files["id"], waiting)
            changes = replace(changes, kept=changes.kept | stays)
        return self._snapshots.revise(self._last, changes, pictures_of, keep=False).collection


def is_provisional(digests: Records, rows: Rows) -> NDArray[np.bool_]:
    return np.asarray(content_keys(digests)[rows] == np.frombuffer(PROVISIONAL, np.uint64))


def _alters(changes: Changes, collection: Collection) -> bool:
    return (
        len(changes.arrived) > 0
        or not np.array_equal(changes.kept, collection.alive)
        or changes.failures != collection.failures
        or changes.skipped != collection.skipped
    )
