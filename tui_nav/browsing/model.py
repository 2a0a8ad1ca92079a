"""What the screen should show after a move, as frozen data that any thread may read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_nav.browsing.browser import Browser, Move
from tui_nav.browsing.folders import FolderTree
from tui_nav.browsing.listing import Item, Pager, PyramidSlot, Shape
from tui_nav.browsing.sections import Heading
from tui_nav.browsing.state import Pane, State
from tui_nav.errors import TuiNavError
from tui_nav.frozen import frozen
from tui_nav.library.api import Spares, copies_of, why_none_pass
from tui_nav.search.diagram import Cell, Diagram


@frozen
class Page:
    title: str
    advice: str
    lines: list[list[tuple[int, Item]]]  # each image with its index
    shape: Shape
    slots: list[PyramidSlot]
    headings: list[Heading]
    section_noun: str  # what a heading stands for
    is_behind: bool
    cursor: int
    span: range  # about to be marked
    number: int
    pages: int
    count: int
    pager: Pager

    @property
    def item(self) -> Item | None:
        return next((it for line in self.lines for at, it in line if at == self.cursor), None)


@frozen
class DiagramModel:
    """The diagram, with the strip of grays as one more row."""

    filled: str  # what a cell holds that is not empty
    diagram: Diagram
    counts: NDArray[np.intp]
    cursor: Cell
    outline: tuple[Cell, Cell] | None  # the region's top left and bottom right
    key: str  # the region's, if `find --region` gives the same images


class Remark(NamedTuple):
    title: str
    lines: Sequence[str]


class Folder(NamedTuple):
    """One that stands in the place of a picture."""

    name: str
    note: str
    samples: list[Item]


class Box(NamedTuple):
    """Images that belong together."""

    indexes: range
    title: str
    status: str
    footer: str
    folders: Sequence[Folder] = ()  # if its images stand for those


@frozen
class Menu:
    title: str
    rows: list[tuple[str, int | str]]  # each with its count, or a sign in place of one
    cursor: int
    remarks: Sequence[Remark] = ()  # below the rows


Side = DiagramModel | Menu | FolderTree


@frozen
class ViewModel:
    state: State
    item: Item | None
    images: Page
    tray: Page
    side: Side | None
    boxes: Sequence[Box] | None  # given where the images are findings
    total: int
    is_growing: bool  # indexing may still add to the total
    notice: str
    activity: str  # what goes on in the background, or what came of it
    left_out: str  # what indexing could not read
    why_no_images: str
    is_picking: bool

    @property
    def page(self) -> Page:
        return self.tray if self.state.pane is Pane.TRAY else self.images

    def paged_on(self) -> ViewModel:
        """Roughly what `PgDn` would lead to, so that its pictures can be prepared."""
        if self.boxes and not self.state.zoom:  # only the view can lay out the next ones
            return self
        pager = self.page.pager
        pager = pager.at(pager.index + 1) if self.state.zoom else pager.turned(1)
        if self.state.pane is Pane.TRAY:
            return replace(self, tray=_page(pager, None), item=pager.item)
        return replace(self, images=_page(pager, None), item=pager.item)

    @property
    def enter_hint(self) -> str:
        return "Enter choose" if self.is_picking else "Enter view"


def after(move: Move, browser: Browser) -> ViewModel:
    """Make a move, and see what follows from it."""
    try:
        move(browser)
    except TuiNavError as error:
        browser.notice = str(error)
    if not browser.item:  # the last image has left the tray, or the library
        pane = Pane.IMAGES if browser.state.pane is Pane.TRAY else browser.state.pane
        browser.change(pane=pane, zoom=None)
    if browser.state.pane is Pane.SIDE and not browser.view.has_side(browser):
        browser.change(pane=Pane.IMAGES)
    images = _page(browser.images, browser.state.anchor)
    if browser.view.shows_copies_once and not browser.state.listed_marks:
        images = _with_copies(images, browser.state.spares)
    if not browser.state.listed_marks:
        browser.view.note_shown(images, browser)
    state, outcome = browser.state, "stopped" if browser.trouble else browser.background
    is_first_screen = browser.is_untouched and not state.query.has_words
    outcome = outcome or (browser.left_out if is_first_screen else "")
    return ViewModel(
        state=state,
        item=browser.item if state.pane is Pane.TRAY else images.item,
        images=images,
        tray=_page(browser.tray, state.anchor if state.pane is Pane.TRAY else None),
        side=browser.view.side(browser) if browser.view.has_side(browser) else None,
        boxes=browser.view.boxes(browser),
        total=len(browser.collection),
        is_growing=bool(browser.progress) and not browser.is_indexed,
        notice=browser.notice,
        activity=next(filter(None, browser.progress.values()), outcome),
        left_out=browser.left_out,
        why_no_images=_why_no_images(browser),
        is_picking=browser.options.pick,
    )


def _why_no_images(browser: Browser) -> str:
    if browser.collection:
        if browser.state.query.has_words and browser.library.search(browser.state.query).unseen:
            return "Matches will appear here as the images get their subjects."
        if browser.state.filter:
            reason = why_none_pass(browser.state.filter)
            because = f"; {reason}" if reason else ""
            return f"No image passes the filter{because}. / changes it, and Esc takes it back."
        return "There is no other image to compare with. Esc goes back."
    if browser.is_indexed and not browser.library.is_indexed:
        return "No images are indexed here. q quits; then start without --no-refresh."
    if browser.is_indexed:
        return "There are no images here. q quits; then name another folder."
    return browser.trouble or "Looking for images…"


def _with_copies(page: Page, spares: Spares) -> Page:
    def counted(item: Item) -> Item:
        entry = item.entry
        return (
            replace(item, copies=copies_of(entry.collection, spares).count(entry.row))
            if entry
            else item
        )

    return replace(page, lines=[[(at, counted(it)) for at, it in line] for line in page.lines])


def _page(pager: Pager, anchor: Path | None) -> Page:
    listing, cursor = pager.listing, pager.index
    start = listing.find(anchor) if anchor else None
    return Page(
        title=listing.title,
        advice=listing.advice,
        lines=[[(index, listing[index]) for index in line] for line in pager.lines],
        shape=pager.shape,
        slots=list(listing.slots),
        headings=listing.sections.over(pager.shown) if listing.sections else [],
        section_noun=listing.sections.noun if listing.sections else "",
        is_behind=listing.is_behind,
        cursor=cursor,
        span=range(0) if start is None else range(min(start, cursor), max(start, cursor) + 1),
        number=pager.page + 1,
        pages=pager.pages,
        count=len(listing),
        pager=pager,
    )
