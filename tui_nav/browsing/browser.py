"""One run of the screens: its state, the way back, and the lists of images that are open."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tui_nav.browsing.findings import Kind, NoFindings, kinds_of
from tui_nav.browsing.listing import Item, Pager, Shape
from tui_nav.browsing.pagers import Pagers
from tui_nav.browsing.session import Session
from tui_nav.browsing.state import Pane, State, View
from tui_nav.browsing.subjects import images_subject, tray_subject
from tui_nav.library.check.findings import Findings
from tui_nav.library.collection import Collection
from tui_nav.search.diagram import Diagram
from tui_nav.text import counted

Move = Callable[["Browser"], None]


class Room(NamedTuple):
    """How much the screen can show."""

    page: Shape = Shape()
    copies: Shape = Shape(3, 3)
    tray: Shape = Shape(2, 1)
    diagram: Diagram = Diagram(11, 9)


class _Undo(NamedTuple):
    fields: dict[str, Any]  # as they were before
    cursor: Path | None


class Browser:
    """Moves change it; they are the functions in `moves`. It is used by one thread at a time."""

    def __init__(
        self, collection: Collection, session: Session, state: State, *, picking: bool = False
    ) -> None:
        self.state = state
        self.session = session
        self.picking = picking
        self.pagers = Pagers(collection)
        self.room = Room()
        self.notice = ""
        self.findings: Findings | None = None
        self.trouble = ""  # why indexing or checking has stopped
        self.seen: dict[Path, None] = {}  # matches that were on screen since the last search
        self.chosen: Sequence[Path] | None = None  # once the user is done
        self.is_untouched = True
        self._history: list[_Undo] = []
        self._kinds: tuple[object, list[Kind]] = None, []

    def change(self, *, undoable: bool = False, **fields: Any) -> None:
        """Replace fields of the state. Going back restores these fields, and the pane."""
        before = self.state
        if fields.get("marks"):  # new marks replace those that were cleared, for good
            self._history = [it for it in self._history if "marks" not in it.fields]
        if undoable:
            cursor = self.images.item
            earlier = {name: getattr(before, name) for name in ("view", "pane", *fields)}
            self._history.append(_Undo(earlier, cursor.path if cursor else None))
        self.state = state = before.changed(**fields)
        if state.marks is not before.marks or state.relevance != before.relevance:
            try:
                self.session.save(state.marks, state.relevance)
            except OSError as error:
                self.notice = f"Cannot save for --resume ({error.strerror}). q still prints marks."

    def undo(self) -> bool:
        if not self._history:
            return False
        fields, cursor = self._history.pop()
        self.change(**fields)
        self.images = self.images.on(cursor)
        if "marks" in fields:
            self.notice = f"Restored {counted(len(self.state.marks), 'mark')}."
        return True

    def arrive(self, collection: Collection) -> None:
        if self.is_untouched:  # a search from the command line follows the indexing
            self.pagers.drop(View.SIMILAR)
        self.pagers.arrive(collection, hold_pages=not self.is_untouched)

    @property
    def collection(self) -> Collection:
        return self.pagers.collection

    @property
    def images(self) -> Pager:
        clean = "Nothing is wrong with these images." if self.collection else ""
        advice = clean if self.findings else "Checking…"
        findings = self.kind or NoFindings(self.trouble or advice)
        pager = self.pagers.get(
            self._slot, images_subject(self.state, self.room.page.size, findings)
        )
        return self._shaped(
            self._slot, pager, self.room.copies if pager.listing.group_starts else self.room.page
        )

    @images.setter
    def images(self, pager: Pager) -> None:
        self.pagers.put(self._slot, pager)

    @property
    def tray(self) -> Pager:
        return self._shaped(
            Pane.TRAY, self.pagers.get(Pane.TRAY, tray_subject(self.state)), self.room.tray
        )

    @property
    def pager(self) -> Pager:
        """The list that keys act on."""
        return self.tray if self.state.pane is Pane.TRAY else self.images

    @pager.setter
    def pager(self, pager: Pager) -> None:
        self.pagers.put(Pane.TRAY if self.state.pane is Pane.TRAY else self._slot, pager)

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
    def _slot(self) -> Hashable:
        """Each view, and the list of marks, keeps its own cursor."""
        return "marks" if self.state.listed_marks else self.state.view

    def _shaped(self, slot: Hashable, pager: Pager, shape: Shape) -> Pager:
        if pager.shape != shape:
            self.pagers.put(slot, pager := replace(pager, shape=shape))
        return pager
