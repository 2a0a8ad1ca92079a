"""One run of the screens: its state, the way back, and the lists of images that are open."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tui_nav.browsing.groups import GroupPager
from tui_nav.browsing.listing import Item, Pager, Shape
from tui_nav.browsing.lists import NamedList, OpenLists
from tui_nav.browsing.session import Session
from tui_nav.browsing.spares import sound_marks
from tui_nav.browsing.state import Pane, State
from tui_nav.browsing.zoom import Zoom
from tui_nav.library.api import ABSENT, Collection, Library
from tui_nav.search.diagram import Diagram
from tui_nav.text import counted

if TYPE_CHECKING:
    from tui_nav.browsing.view import View

Move = Callable[["Browser"], None]

_NO_OVERLAYS: dict[str, Any] = {"zoom": None, "anchor": None, "listed_marks": ()}


class Capacity(NamedTuple):
    """How much each pane can show."""

    page: Shape = Shape()  # beside a side pane
    wide: Shape = Shape()  # in a view that has none
    groups: Shape = Shape(3, 3)
    tray: Shape = Shape(2, 1)
    diagram: Diagram = Diagram(11, 9)


class Options(NamedTuple):
    """What the command line asked of this run."""

    pick: bool = False
    against: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()


class _Undo(NamedTuple):
    views: list[View]  # as they were before
    fields: dict[str, Any]
    cursor: Path | None


class Browser:
    """Moves change it, on one thread at a time."""

    def __init__(self, library: Library, session: Session, state: State, options: Options) -> None:
        self.state = replace(state, spares=library.spares())
        self.session = session
        self.options = options
        self.lists = OpenLists(library.at(library.stored))
        self.capacity = Capacity()
        self.notice = ""
        self.chosen: Sequence[Path] | None = None  # once the user is done
        self.is_untouched = True
        self.last_tag = ""  # as it was typed
        self._history: list[_Undo] = []
        self._newer: Collection | None = None  # the same images, with more subjects
        self._scanned = self.collection  # as it arrived
        self._absent: list[Path] = []  # of its images, those that an action has taken away

        self.progress: dict[str, str] = {}  # of each background job that is under way
        self.background = ""  # the progress of the subjects, which nobody waits for
        self.is_indexed = False  # the collection is complete, and no preview
        self.trouble = ""  # why indexing has stopped
        self.left_out = ""  # what indexing could not read

    def change(self, *views: View, undoable: bool = False, **fields: Any) -> None:
        """Replace these views and fields, and nothing else. Going back restores them."""
        before = self.state
        if fields.get("marks"):  # new marks replace those that were cleared, for good
            self._history = [it for it in self._history if "marks" not in it.fields]
        if undoable:
            cursor = self.images.item
            earlier = {name: getattr(before, name) for name in ("view", "pane", *fields)}
            earlier_views = [before.of(type(view)) for view in views]
            self._history.append(_Undo(earlier_views, earlier, cursor.path if cursor else None))
        all_views = {**before.views, **{type(view): view for view in views}}
        self.state = state = replace(before, views=all_views, **fields)
        if state.marks is not before.marks or state.relevance != before.relevance:
            try:
                self.session.save(state.marks, state.relevance)
            except OSError as error:
                self.notice = f"Cannot save for --resume ({error.strerror}). q still prints marks."

    def relist(self, *views: View, undoable: bool = False, **fields: Any) -> None:
        """`change` to other images, and close the viewer, the range and the list of marks."""
        if undoable or "view" in fields:
            self.catch_up()
        self.change(*views, undoable=undoable, **fields)
        self.change(**_NO_OVERLAYS)

    def undo(self) -> bool:
        if not self._history:
            return False
        views, fields, cursor = self._history.pop()
        self.change(*views, **_NO_OVERLAYS | fields)
        self.images = self.images.on(cursor)
        if "marks" in fields:
            self.notice = f"Restored {counted(len(self.state.marks), 'mark')}."
        return True

    def marked(self) -> list[Path]:
        """For output. One that was marked as a spare must still be one, so this reads files."""
        return list(sound_marks(self.state.marks, self.library))

    def marked_or_current(self) -> list[Path]:
        return self.marked() if self.state.marks or not self.item else [self.item.path]

    def choose_or_view(self) -> None:
        if self.options.pick and self.item:
            self.chosen = self.marked_or_current()
        else:
            self.toggle_viewer()

    def toggle_viewer(self) -> None:
        self.change(zoom=Zoom() if self.item and not self.state.zoom else None)

    def arrive(self, collection: Collection) -> None:
        """More subjects alone concern the open lists only if those are matches for words."""
        self._scanned, collection = collection, self._without_absent(collection)
        if collection is self.collection:
            return
        if collection.files is self.collection.files and not self.state.query.has_words:
            self._newer = collection
        else:
            self._newer = None
            self.lists.follow(self.library.at(collection), hold=not self.is_untouched)

    def look_again_at(self, paths: Iterable[Path]) -> None:
        """Those that have gone are out of sight at once, long before a scan may tell."""
        self._absent += paths
        self.arrive(self._scanned)

    def _without_absent(self, collection: Collection) -> Collection:
        rows = zip(self._absent, collection.rows_of(self._absent).tolist(), strict=True)
        absent = {path: row for path, row in rows if row != ABSENT and not os.path.lexists(path)}
        self._absent = list(absent)
        return collection.without(list(absent.values())) if absent else collection

    def catch_up(self) -> None:
        """Have the lists that are opened from now on use the subjects and spares found since."""
        self.change(spares=self.library.spares())
        if self._newer:
            self.lists.library, self._newer = self.library.at(self._newer), None

    @property
    def library(self) -> Library:
        """The library as the screens know it. It holds still between two arrivals."""
        return self.lists.library

    @property
    def latest(self) -> Collection:
        """The same images, with all the subjects that have arrived."""
        return self._newer or self.collection

    @property
    def collection(self) -> Collection:
        return self.library.collection

    @property
    def view(self) -> View:
        return self.state.of(self.state.view)

    @property
    def images(self) -> Pager:
        marks = self.state.listed_marks
        spec = NamedList("marked", marks) if marks else self.view.images(self)
        pager = self.lists.get(self._images_key, spec)
        page = self.capacity.page if self.view.has_side(self) else self.capacity.wide
        if isinstance(pager, GroupPager):
            shape = pager.groups.snug(self.capacity.groups)
        else:
            shape = page.snug(len(pager.listing))
        return self._shaped(self._images_key, pager, shape)

    @images.setter
    def images(self, pager: Pager) -> None:
        self.lists.put(self._images_key, pager)

    @property
    def tray(self) -> Pager:
        pager = self.lists.get(Pane.TRAY, self.view.tray(self))
        return self._shaped(Pane.TRAY, pager, self.capacity.tray)

    @property
    def pager(self) -> Pager:
        """The list that keys act on."""
        return self.tray if self.state.pane is Pane.TRAY else self.images

    @pager.setter
    def pager(self, pager: Pager) -> None:
        self.lists.put(Pane.TRAY if self.state.pane is Pane.TRAY else self._images_key, pager)

    @property
    def item(self) -> Item | None:
        return self.pager.item

    @property
    def _images_key(self) -> Hashable:
        """Each view, and the list of marks, keeps its own cursor."""
        return "marks" if self.state.listed_marks else self.state.view.name

    def _shaped(self, key: Hashable, pager: Pager, shape: Shape) -> Pager:
        if pager.shape != shape:
            self.lists.put(key, pager := replace(pager, shape=shape))
        return pager
