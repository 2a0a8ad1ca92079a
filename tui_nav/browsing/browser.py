"""The state of one browsing session, and the lists of images that follow from it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from tui_nav.browsing.colors import Containing, Mostly, Sample
from tui_nav.browsing.findings import Kind, NoFindings, kinds_of
from tui_nav.browsing.hunting import Offer
from tui_nav.browsing.listing import Item, Listing, Pager, Shape
from tui_nav.browsing.session import Session
from tui_nav.browsing.similar import Level, Ranked
from tui_nav.browsing.state import PANES, Pane, State, View
from tui_nav.browsing.zoom import Zoom
from tui_nav.errors import QueryError
from tui_nav.library.collection import Collection
from tui_nav.library.findings import Findings
from tui_nav.library.query import Query
from tui_nav.search.diagram import Diagram

Move = Callable[["Browser"], None]


class Subject(Protocol):
    """All that a listing depends on. While it stays equal, nothing is computed again."""

    def listing(self, collection: Collection) -> Listing: ...


@dataclass(frozen=True)
class Named:
    """Images that the user chose."""

    title: str
    paths: tuple[Path, ...]
    advice: str = ""

    def listing(self, collection: Collection) -> Listing:
        return Listing.of_paths(collection, self.title, self.paths, self.advice)


class Room(NamedTuple):
    """How much the screen can show."""

    page: Shape = Shape()
    copies: Shape = Shape(3, 3)
    tray: Shape = Shape(2, 1)
    diagram: Diagram = Diagram(11, 9)


class _Step(NamedTuple):
    fields: dict[str, Any]  # as they were before
    pane: Pane
    cursor: Path | None


class Browser:
    """Moves change it; they are the functions in `moves`. It is used by one thread at a time."""

    def __init__(
        self, collection: Collection, session: Session, state: State, *, picking: bool = False
    ) -> None:
        self.collection = collection
        self.state = state
        self.picking = picking
        self.pane = PANES[state.view][0]
        self.room = Room()
        self.zoom: Zoom | None = None  # while the viewer is open
        self.anchor: Path | None = None  # where the range to be marked starts
        self.notice = ""
        self.findings: Findings | None = None
        self.seen: dict[Path, None] = {}  # matches that were on screen since the last search
        self.chosen: Sequence[Path] | None = None  # once the user is done
        self.is_untouched = True
        self._session = session
        self._history: list[_Step] = []
        self._pagers: dict[object, tuple[Subject, Pager]] = {}
        self._kinds: tuple[object, list[Kind]] = None, []

    def change(self, *, undoable: bool = False, **fields: Any) -> None:
        """Replace fields of the state. Going back restores these fields and no others."""
        before = self.state
        if undoable:
            cursor = self.images.item
            earlier = {name: getattr(before, name) for name in fields}
            self._history.append(_Step(earlier, self.pane, cursor.path if cursor else None))
        self.state = state = replace(before, **fields)
        if state.view is not before.view or self.pane not in PANES[state.view]:
            self.pane = PANES[state.view][0]
        if state.marks is not before.marks or state.relevance != before.relevance:
            try:
                self._session.save(state.marks, state.relevance)
            except OSError as error:
                self.notice = (
                    f"Cannot save marks for --resume ({error.strerror}). q still prints them."
                )

    def undo(self) -> bool:
        if not self._history:
            return False
        fields, pane, cursor = self._history.pop()
        if "marks" in fields:  # what was marked since stays marked
            fields["marks"] = {**fields["marks"], **self.state.marks}
        self.change(**fields)
        self.pane = pane if pane in PANES[self.state.view] else self.pane
        self.images = self.images.on(cursor)
        return True

    def finish(self, chosen: Sequence[Path]) -> None:
        self.chosen = chosen
        self._session.finish()

    def arrive(self, collection: Collection) -> None:
        """Take on a later collection. What is on screen stays where it is."""
        self.collection = collection
        for slot, (subject, pager) in list(self._pagers.items()):
            if not len(pager.listing) or (self.is_untouched and slot is View.SIMILAR):
                del self._pagers[slot]
            elif isinstance(subject, Sample | Mostly | Containing | Ranked):
                listing = self._listing(subject).after(pager.listing, pager.shown.stop)
                cursor = pager.listing[pager.index].path
                self._pagers[slot] = subject, replace(pager, listing=listing).on(cursor)

    @property
    def images(self) -> Pager:
        return self._pager(self._slot, self._subject(), self.room.page)

    @images.setter
    def images(self, pager: Pager) -> None:
        self._pagers[self._slot] = self._subject(), pager

    @property
    def tray(self) -> Pager:
        state = self.state
        if state.view is View.HUNT:
            picks = tuple(step.picked for step in reversed(state.rounds) if step.picked)
            subject = Named("picks", picks, "Your picks gather here.")
        else:
            examples = (*state.relevance.liked[::-1], *state.relevance.unliked[::-1])
            subject = Named(
                "relevance set", examples, "f adds an image that you like, n one that you do not."
            )
        return self._pager(Pane.TRAY, subject, self.room.tray)

    @property
    def pager(self) -> Pager:
        """The list that keys act on."""
        return self.tray if self.pane is Pane.TRAY else self.images

    @pager.setter
    def pager(self, pager: Pager) -> None:
        slot = Pane.TRAY if self.pane is Pane.TRAY else self._slot
        self._pagers[slot] = self._pagers[slot][0], pager

    @property
    def item(self) -> Item | None:
        return self.pager.item

    @property
    def kinds(self) -> list[Kind]:
        source = id(self.findings), self.state.filter
        if self.findings and source != self._kinds[0]:
            self._kinds = source, kinds_of(self.findings, self.collection, self.state.filter)
        return self._kinds[1]

    @property
    def kind(self) -> Kind | None:
        return self.kinds[min(self.state.kind, len(self.kinds) - 1)] if self.kinds else None

    @property
    def _slot(self) -> object:
        """Each view, and the list of marks, keeps its own cursor."""
        return "marks" if self.state.listed_marks else self.state.view

    def _subject(self) -> Subject:
        state, screen = self.state, self.room.page.size
        if state.listed_marks:
            return Named("marked", state.listed_marks)
        if state.view is View.CHECK:
            clean = "Nothing is wrong with these images."
            return self.kind or NoFindings(clean if self.findings else "Checking…")
        if state.view is View.HUNT:
            start = Query(colors=state.colors, mood=state.mood, filter=state.filter)
            return Offer(start, state.seed, state.rounds, screen)
        if state.view is View.SIMILAR:
            if state.ranked:
                return Ranked(state.query, state.order, state.seed)
            return Level(state.query, state.seed, state.trail)
        if state.place is None:
            return Sample(state.seed, state.filter, state.order)
        if state.contains:
            return Containing(state.place.painted(), state.filter, state.order)
        return Mostly(state.place, screen, state.filter, state.order)

    def _pager(self, slot: object, subject: Subject, shape: Shape) -> Pager:
        known, pager = self._pagers.get(slot, (None, None))
        if pager is None or subject != known:
            # The pyramid keeps its collection on the way down, or its groups would shift.
            stays = pager and isinstance(subject, Level) and subject.is_beside(known)
            listing = self._listing(subject, pager.listing.collection if pager and stays else None)
            index = pager.index if pager and slot is Pane.TRAY else listing.first
            pager = Pager(listing, shape).at(index)
        shape = self.room.copies if pager.listing.group_starts else shape
        self._pagers[slot] = subject, (pager := replace(pager, shape=shape))
        return pager

    def _listing(self, subject: Subject, collection: Collection | None = None) -> Listing:
        try:
            return subject.listing(collection or self.collection)
        except QueryError as error:
            return Listing(self.collection, "no search", advice=f"{error}. Esc goes back.")
