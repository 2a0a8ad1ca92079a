"""A library's images as last indexed, and the way to bring them up to date."""

import os
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np

from tui_nav.catalog.store import Catalog
from tui_nav.descriptor import Records, Rows
from tui_nav.errors import CatalogError, DamagedCatalogError
from tui_nav.library.check.removal import Removal
from tui_nav.library.collection import ABSENT, Collection
from tui_nav.library.copies import SPARE, Spares
from tui_nav.library.refresh.completing import Completion
from tui_nav.library.refresh.files import name_id
from tui_nav.library.refresh.run import Plan, Refresh
from tui_nav.library.refresh.snapshot import Changes, Snapshot, SnapshotStore
from tui_nav.library.refresh.source import Source
from tui_nav.library.report import Failure, Progress
from tui_nav.parts import SUBJECT_PART, Part, descriptor_parts


class Index:
    def __init__(self, catalog: Catalog, source: Source) -> None:
        self.catalog = catalog
        self.source = source
        self._snapshots = SnapshotStore(catalog, source)
        self._snapshot: Snapshot | None = self._snapshots.open()
        self._recalled: Collection | None = None
        self._unsaved: list[Records] = []  # files with a part that the snapshot on disk lacks

    @property
    def is_stored(self) -> bool:
        return self._snapshot is not None

    @property
    def stored(self) -> Collection:
        """The images as this very library was last indexed, or none. It never waits for a scan."""
        snapshot = self._snapshot or self._snapshots.revise(
            None, Changes(), self.catalog.pictures, keep=False
        )
        return snapshot.collection

    @property
    def collection(self) -> Collection:
        """The images as last indexed, be it as part of another library."""
        if self._snapshot:
            return self._snapshot.collection
        if self._recalled is None:
            if not self.catalog.knows_files_under(self.source.root):
                return self.stored
            run = Refresh(self.catalog, self.source, self._snapshots, None, Plan(reading=False))
            deque(run.compare(), maxlen=0)
            self._recalled = run.publish(keep=False).collection
        return self._recalled

    def spares(self) -> Spares:
        return self._snapshots.spares()

    def keep_spares(self, removals: Iterable[Removal]) -> None:
        """For the screens, which show a picture once. A check does not fail for want of that."""
        prefix = os.path.join(self.source.root, b"")
        spares = [
            (name_id(os.fsencode(it.path).removeprefix(prefix)), it.digest, it.kept_digest)
            for it in removals
        ]
        with suppress(CatalogError):
            self._snapshots.keep_spares(np.array(spares, SPARE))

    def refresh(self, plan: Plan) -> Generator[Progress]:
        """The last step holds the report. Closing the generator keeps what is done."""
        last = self._snapshot
        try:
            yield from self._attempt(
                plan, last if last and self._snapshots.can_build_on(last) else None
            )
        except DamagedCatalogError:
            yield from self._attempt(plan, None)

    def complete(
        self, part: Part, rows: Rows, plan: Plan
    ) -> Generator[Progress, None, list[Failure]]:
        """After a refresh, make a part for those of the rows that lack it. Rows may move."""
        assert self._snapshot
        before = self._snapshot.collection
        lacking = rows[~before.has[part.name][rows]]
        if not len(lacking):
            return []
        with closing(Completion(self.catalog, part, plan)) as completion:
            done = yield from completion.complete(before, lacking)
        self._unsaved.append(before.files[done])
        self.save()
        return completion.failures

    def take_in(self, part: Part, files: Records) -> None:
        """Give the collection the part that the catalog has for these files. No row moves."""
        if not len(files):
            return
        before = self.collection
        rows = before.rows_of_files(files)
        after = before.with_part(part, rows[rows != ABSENT], self.catalog.pictures)
        if self._snapshot:
            self._snapshot = replace(self._snapshot, collection=after)
            self._unsaved.append(files)
        else:
            self._recalled = after

    def save(self) -> None:
        """Put into the snapshot what was taken in. Rows may move."""
        if not self._snapshot or not self._unsaved:
            return
        before = self._snapshot.collection
        rows = np.setdiff1d(before.rows_of_files(np.concatenate(self._unsaved)), [ABSENT])
        if len(rows):
            kept = before.alive.copy()
            kept[rows] = False
            changes = Changes(kept, before.table(rows), before.failures, before.skipped)
            self._snapshot = self._snapshots.revise(
                self._snapshot, changes, self.catalog.pictures, keep=True
            )
        self._unsaved.clear()

    def _attempt(self, plan: Plan, last: Snapshot | None) -> Generator[Progress]:
        run = Refresh(self.catalog, self.source, self._snapshots, last, plan)
        yield from run.compare()
        yield from run.read()
        published = run.publish()
        report = run.report(published.collection)
        if published is not last or not self._snapshot:
            self._snapshot = published
            self.save()  # it was made of what is on disk, without what was taken in
        if not (yield from self._renew_descriptors(plan)):
            run = Refresh(self.catalog, self.source, self._snapshots, None, plan)
            yield from run.compare()
            yield from run.read()
            self._snapshot = run.publish()
            after = run.report(self._snapshot.collection)
            report = replace(report, images=after.images, failed=after.failed)
        if plan.subjects:
            collection = self._snapshot.collection
            failed = yield from self.complete(SUBJECT_PART, collection.rows, plan)
            report = replace(report, failed=report.failed + failed)
        yield Progress(report.images, report.images, report=report)

    def _renew_descriptors(self, plan: Plan) -> Generator[Progress, None, bool]:
        """Make outdated parts anew. False if some picture failed: it must then be judged again."""
        for part in descriptor_parts():
            collection = self.stored
            if plan.previews and not collection.has[part.name][collection.rows].all():
                yield Progress(len(collection), len(collection), preview=collection)
            if (yield from self.complete(part, collection.rows, plan)):
                collection = self.stored
                failed = collection.alive & ~collection.has[part.name]
                self.catalog.drop_parts(part, collection.files["digest"][failed].tolist())
                return False
        return True
