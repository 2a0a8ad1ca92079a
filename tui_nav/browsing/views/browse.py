"""The Browse view: a tree of folders, and every image under the chosen one."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from dataclasses import field, replace

import numpy as np

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.folders import ROOT, FolderTree, above, folders_of, parent_of
from tui_nav.browsing.listing import Listing, Pager
from tui_nav.browsing.lists import ListSpec
from tui_nav.browsing.model import ViewModel
from tui_nav.browsing.sections import Sections
from tui_nav.browsing.state import Pane
from tui_nav.browsing.view import View
from tui_nav.frozen import frozen
from tui_nav.library.api import ABSENT, Entry, Library, Query, orders_of
from tui_nav.text import byte_size, counted, dotted

ORDER_TITLES = {  # forward and reversed
    "name": ("by name", "by name, reversed"),
    "date": ("oldest first", "newest first"),
    "size": ("largest first", "smallest first"),
    "list": ("as listed", "as listed, reversed"),
}
LEADS: dict[str, Callable[[Entry], str]] = {  # of captions, which then leave out the folder
    "name": lambda _: "",
    "date": lambda entry: f"{entry.date:%H:%M} ",
    "size": lambda entry: f"{byte_size(entry.bytes)} ",
}
LOOK_AHEAD = 4096  # images, for the one that takes the cursor from one that has gone


@frozen
class BrowseView(View):
    name = "Browse"
    panes = (Pane.SIDE, Pane.IMAGES)
    side_kind = FolderTree
    side_page = 20

    folder: bytes = ROOT  # while no image of it passes the filter, one above stands in
    unfolded: Mapping[bytes, bool] = field(default_factory=dict)
    order: str = "name"
    reverse: bool = False

    def images(self, browser: Browser) -> FolderImages:
        filter = browser.state.filter
        folder = folders_of(browser.library, filter).nearest(self.folder)
        return FolderImages(folder, filter, self.order, self.reverse)

    def has_side(self, browser: Browser) -> bool:
        """Without subfolders, the images get the room. Those in subfolders come last."""
        return bool(browser.collection.outline.depths[-1:].any())

    def side(self, browser: Browser) -> FolderTree:
        folders = folders_of(browser.library, browser.state.filter)
        return folders.tree(folders.nearest(self.folder), self.unfolded)

    def hints(self, model: ViewModel) -> list[str]:
        order = "o by day" if self.order == "name" else "o order"
        if model.state.pane is Pane.SIDE:
            return ["arrows folder", "Enter images", order, "/ filter", "O reverse", "w words"]
        jump = [f"[] {noun}"] if (noun := model.images.section_noun) else []
        tree = [] if model.side is None else ["Tab folders"]
        more = [*tree, "/ filter", "O reverse", "v range", "s similar"]
        return ["Space mark", "T tag", model.enter_hint, order, *jump, *more]

    def next_order(self, browser: Browser) -> None:
        orders = [it for it in orders_of(browser.collection) if it in ORDER_TITLES]
        following = orders[(orders.index(self.order) + 1) % len(orders)]
        browser.relist(replace(self, order=following, reverse=False))

    def reverse_order(self, browser: Browser) -> None:
        browser.relist(replace(self, reverse=not self.reverse))

    def step_side(self, across: int, down: int, browser: Browser) -> None:
        tree = self.side(browser)
        here = tree[tree.cursor]
        if down:
            self._choose(tree[min(max(tree.cursor + down, 0), len(tree) - 1)].path, browser)
        elif here.is_open == (across < 0) and here.path:
            self._fold(here.path, across > 0, browser)
        elif across > 0:
            browser.change(pane=Pane.IMAGES)
        else:
            self._choose(parent_of(here.path), browser)

    def click_side(self, column: int, row: int, browser: Browser) -> None:
        """A second click opens or closes the folder."""
        tree = self.side(browser)
        if row == tree.cursor:
            self._fold(tree[row].path, not tree[row].is_open, browser)
        elif 0 <= row < len(tree):
            self._choose(tree[row].path, browser)

    def wider(self, browser: Browser) -> None:
        _jump(-1, browser)

    def narrower(self, browser: Browser) -> None:
        _jump(1, browser)

    def _choose(self, folder: bytes, browser: Browser) -> None:
        """What is open stays so, also if it was only for the folder that is left."""
        unfolded = dict.fromkeys(above(self.images(browser).folder), True)
        browser.relist(replace(self, folder=folder, unfolded={**self.unfolded, **unfolded}))

    def _fold(self, folder: bytes, is_open: bool, browser: Browser) -> None:
        browser.change(replace(self, folder=folder, unfolded={**self.unfolded, folder: is_open}))


def show_among_neighbors(browser: Browser) -> None:
    """The filter would hide them, so it is set aside until Esc."""
    if not (item := browser.item):
        return
    view, collection = browser.state.of(BrowseView), browser.collection
    if (row := collection.rows_of([item.path])[0]) == ABSENT:
        browser.notice = "This file is not among the library's images."
        return
    if view.order == "list":
        view = replace(view, folder=ROOT)
    else:
        order = "date" if view.order == "date" else "name"
        view = replace(view, folder=parent_of(collection.name(row)), order=order)
    if browser.state.filter:
        browser.notice = "The filter is off, to show the neighbors. Esc goes back to it."
    browser.relist(view, undoable=True, view=BrowseView, pane=Pane.IMAGES, filter="")
    browser.images = browser.images.on(item.path)


def _jump(step: int, browser: Browser) -> None:
    pager = browser.images
    if sections := pager.listing.sections:
        browser.change(pane=Pane.IMAGES)
        browser.images = pager.at(sections.start_near(pager.index, step))
    else:
        browser.notice = "[ and ] go from heading to heading. o puts the images under days."


@frozen
class FolderImages(ListSpec):
    folder: bytes
    filter: str
    order: str
    reverse: bool

    def listing(self, library: Library) -> Listing:
        reverse = self.reverse != (self.order == "date")  # a day is read from its morning on
        query = Query(filter=self.filter, folder=self.folder, order=self.order, reverse=reverse)
        collection, rows, sections = library.collection, library.search(query).rows(), None
        if len(rows) and self.order == "date":
            sections = Sections.by_day(collection, rows)
        elif len(rows) and self.order == "name":
            sections = Sections.by_folder(collection, rows, self.folder)
        name = os.fsdecode(os.path.basename(self.folder[:-1]))
        title = dotted(name, counted(len(rows), "image"), ORDER_TITLES[self.order][self.reverse])
        return Listing(library, title, rows, sections=sections, lead=LEADS.get(self.order))

    def open(self, library: Library, last_spec: ListSpec | None, last: Pager | None) -> Pager:
        """Another order, or the end of a filter, leaves the cursor on an image that was chosen."""
        if (
            last
            and last.index
            and isinstance(last_spec, FolderImages)
            and last_spec.folder == self.folder
            and self.filter in ("", last_spec.filter)
        ):
            return last.showing(self.listing(library))
        return super().open(library, last_spec, last)

    def follow(self, library: Library, pager: Pager, *, hold: bool) -> Pager | None:
        """Arrivals take their place in the order. The cursor keeps its image, or takes the next."""
        if not hold and not pager.index:
            return None
        listing, earlier = self.listing(library), pager.listing
        onward = earlier.library.collection.files["id"][earlier.rows[pager.index :][:LOOK_AHEAD]]
        rows = library.collection.rows_of_ids(onward)
        row = rows[np.isin(rows, listing.rows)][:1]
        index = int((listing.rows == row).argmax()) if len(row) else pager.index
        return replace(pager, listing=listing).at(index)
