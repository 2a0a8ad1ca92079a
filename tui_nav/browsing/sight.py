"""What the screen should show after a move, as frozen data that any thread may read."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tui_nav.browsing.browser import Browser, Move
from tui_nav.browsing.listing import Item, Pager, Seat, Shape
from tui_nav.browsing.place import Terrain
from tui_nav.browsing.state import Pane, State, View
from tui_nav.errors import QueryError
from tui_nav.library.collection import Collection
from tui_nav.library.filter import passing_filter
from tui_nav.search.diagram import Cell, Diagram
from tui_nav.search.tree import LIGHTNESS


@dataclass(frozen=True)
class Page:
    title: str
    advice: str
    lines: list[list[tuple[int, Item]]]  # each image with its index
    shape: Shape
    seats: list[Seat]
    is_grouped: bool
    is_behind: bool
    cursor: int
    span: range  # about to be marked
    number: int
    pages: int
    count: int


@dataclass(frozen=True)
class Map:
    """The diagram, with the strip of grays as one more row."""

    diagram: Diagram
    counts: NDArray[np.intp]
    cursor: Cell
    outline: tuple[Cell, Cell] | None  # the region's top left and bottom right


@dataclass(frozen=True)
class Sight:
    state: State
    item: Item | None
    images: Page
    tray: Page
    map: Map | None
    kinds: list[tuple[str, int]]
    total: int
    notice: str
    is_picking: bool

    @property
    def page(self) -> Page:
        return self.tray if self.state.pane is Pane.TRAY else self.images

    @property
    def chosen(self) -> list[Path]:
        """The marked images, or else the one under the cursor."""
        return list(self.state.marks) or ([self.item.path] if self.item else [])


def after(move: Move, browser: Browser) -> Sight:
    """Make a move, and see what follows from it."""
    try:
        move(browser)
    except QueryError as error:
        browser.notice = str(error)
    if not browser.item:  # the last image has left the tray, or the library
        pane = Pane.IMAGES if browser.state.pane is Pane.TRAY else browser.state.pane
        browser.change(pane=pane, zoom=None)
    state = browser.state
    images = _page(browser.images, state.anchor)
    if state.view is View.SIMILAR and not state.listed_marks:
        browser.seen.update((item.path, None) for line in images.lines for _, item in line)
    return Sight(
        state=state,
        item=browser.item,
        images=images,
        tray=_page(browser.tray, state.anchor if state.pane is Pane.TRAY else None),
        map=_map(browser) if state.view is View.COLORS else None,
        kinds=[(kind.title, len(kind.cases)) for kind in browser.kinds],
        total=len(browser.collection),
        notice=browser.notice,
        is_picking=browser.picking,
    )


def _page(pager: Pager, anchor: Path | None) -> Page:
    listing, cursor = pager.listing, pager.index
    start = listing.find(anchor) if anchor else None
    return Page(
        title=listing.title,
        advice=listing.advice,
        lines=[[(index, listing[index]) for index in line] for line in pager.lines],
        shape=pager.shape,
        seats=list(listing.seats),
        is_grouped=bool(listing.group_starts),
        is_behind=listing.is_behind,
        cursor=cursor,
        span=range(0) if start is None else range(min(start, cursor), max(start, cursor) + 1),
        number=pager.page + 1,
        pages=pager.pages,
        count=len(listing),
    )


def _map(browser: Browser) -> Map:
    state, diagram = browser.state, browser.room.diagram
    terrain = Terrain(browser.collection, browser.room.page.size)
    counts = _counts(browser.collection, diagram, state.filter)
    outline = terrain.outline(state.place, diagram) if state.place and not state.contains else None
    return Map(diagram, counts, (state.place or terrain.start()).cell(diagram), outline)


@lru_cache(maxsize=1)
def _counts(collection: Collection, diagram: Diagram, filter: str) -> NDArray[np.intp]:
    passing = passing_filter(collection, filter)
    grays = collection.medians[:, LIGHTNESS][passing & collection.is_gray].astype(np.intp)
    strip = np.bincount(grays * diagram.columns // 256, minlength=diagram.columns)
    return np.vstack([diagram.counts(collection.medians, passing), strip])
