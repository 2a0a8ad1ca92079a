"""The open lists, each with its cursor. One is computed again only when its subject changes."""

from collections.abc import Hashable
from dataclasses import replace

from tui_nav.browsing.colors import Containing, Mostly, Sample
from tui_nav.browsing.listing import Listing, Pager
from tui_nav.browsing.similar import Level, Ranked
from tui_nav.browsing.subjects import Named, Subject
from tui_nav.errors import QueryError
from tui_nav.library.collection import Collection


class Pagers:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._open: dict[Hashable, tuple[Subject, Pager]] = {}

    def get(self, slot: Hashable, subject: Subject) -> Pager:
        known, pager = self._open.get(slot, (None, None))
        if pager is None or subject != known:
            pager = self._opened(subject, known, pager)
            self._open[slot] = subject, pager
        return pager

    def put(self, slot: Hashable, pager: Pager) -> None:
        self._open[slot] = self._open[slot][0], pager

    def drop(self, slot: Hashable) -> None:
        self._open.pop(slot, None)

    def is_behind(self, slot: Hashable) -> bool:
        """Whether this list was held still while images arrived."""
        return slot in self._open and self._open[slot][1].listing.is_behind

    def arrive(self, collection: Collection, *, hold_pages: bool) -> None:
        """Take on a later collection. Each cursor keeps its image, and if asked its whole page."""
        self.collection = collection
        for slot, (subject, pager) in list(self._open.items()):
            if (cursor := pager.item) is None:
                self.drop(slot)
            elif isinstance(subject, Level):
                self.put(slot, replace(pager, listing=replace(pager.listing, is_behind=True)))
            elif isinstance(subject, Sample | Mostly | Containing | Ranked):
                held = pager.shown.stop if hold_pages else pager.index + 1
                listing = _listing(subject, collection).after(pager.listing, held)
                self.put(slot, replace(pager, listing=listing).on(cursor.path))

    def _opened(self, subject: Subject, known: Subject | None, before: Pager | None) -> Pager:
        if before and isinstance(subject, Level) and subject.is_beside(known):
            # The pyramid keeps its collection on the way down, or its groups would shift.
            listing = _listing(subject, before.listing.collection)
            listing = replace(listing, is_behind=before.listing.is_behind)
        else:
            listing = _listing(subject, self.collection)
        is_edited = isinstance(subject, Named)  # one image more or less leaves the cursor be
        return Pager(listing).at(before.index if before and is_edited else listing.first)


def _listing(subject: Subject, collection: Collection) -> Listing:
    try:
        return subject.listing(collection)
    except QueryError as error:
        return Listing(collection, "no search", advice=f"{error}. Esc goes back.")
