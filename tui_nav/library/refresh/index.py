"""A library's images as last indexed, and the way to bring them up to date."""

from collections import deque
from collections.abc import Generator

from tui_nav.catalog.store import Catalog
from tui_nav.errors import DamagedCatalogError
from tui_nav.library.collection import Collection
from tui_nav.library.refresh.run import Plan, Refresh
from tui_nav.library.refresh.scan import Source
from tui_nav.library.refresh.snapshot import Changes, Snapshot, SnapshotKeeper
from tui_nav.library.report import Progress


class Index:
    def __init__(self, catalog: Catalog, source: Source) -> None:
        self.catalog = catalog
        self.source = source
        self._keeper = SnapshotKeeper(catalog, source)
        self._snapshot: Snapshot | None = self._keeper.open()
        self._recalled: Collection | None = None

    @property
    def stored(self) -> Collection:
        """The images as this very library was last indexed, or none. It never waits for a scan."""
        snapshot = self._snapshot or self._keeper.revise(
            None, Changes(), self.catalog.descriptors, keep=False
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
            run = Refresh(self.catalog, self.source, self._keeper, None)
            deque(run.compare(), maxlen=0)
            self._recalled = run.publish(keep=False).collection
        return self._recalled

    def refresh(self, plan: Plan) -> Generator[Progress]:
        """The last step holds the report. Closing the generator keeps what is done."""
        last = self._snapshot
        try:
            yield from self._attempt(
                plan, last if last and self._keeper.can_build_on(last) else None
            )
        except DamagedCatalogError:
            yield from self._attempt(plan, None)

    def _attempt(self, plan: Plan, last: Snapshot | None) -> Generator[Progress]:
        run = Refresh(self.catalog, self.source, self._keeper, last, plan)
        yield from run.compare()
        yield from run.read()
        self._snapshot = run.publish()
        report = run.report(self._snapshot.collection)
        yield Progress(report.images, report.images, report=report)
