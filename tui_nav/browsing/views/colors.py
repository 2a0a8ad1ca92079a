"""The Colors view: a random sample, or the images at a color on the diagram."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.listing import Listing, by_order
from tui_nav.browsing.lists import MOST_RANKED, ListSpec
from tui_nav.browsing.model import DiagramModel, ViewModel
from tui_nav.browsing.regions import ColorCursor, Regions
from tui_nav.browsing.state import Pane
from tui_nav.browsing.view import View
from tui_nav.browsing.views.similar import RankedList, search_again_hint
from tui_nav.color import to_hex
from tui_nav.errors import ModelError
from tui_nav.frozen import frozen
from tui_nav.library.api import ABSENT, Examples, Library, Query
from tui_nav.search.diagram import Cell, Diagram, Point
from tui_nav.search.shades import color_name
from tui_nav.search.tree import LIGHTNESS
from tui_nav.text import counted, dotted

REGIONS_FOR_WORDS = 12
LEAST_PAGE = 12  # images; a small terminal shows fewer, but its regions should be no narrower


@frozen
class ColorsView(View):
    name = "Colors"
    shows_copies_once = True
    panes = (Pane.SIDE, Pane.IMAGES, Pane.TRAY)
    side_kind = DiagramModel

    cursor: ColorCursor | None = None  # None: the random sample
    contains: bool = False  # "contains this color", not "mostly this color"

    def images(self, browser: Browser) -> ListSpec:
        state = browser.state
        query = replace(state.query, order=state.order, reverse=state.reverse)
        if query.has_words:
            return WordsAtColor(query, state.seed, self, _regions(browser).page_size)
        if self.cursor is None:
            return RandomSample(query, state.seed)
        if self.contains:
            return ContainingColor(query, self.cursor.painted())
        return RegionImages(query, self.cursor, _regions(browser).page_size)

    def side(self, browser: Browser) -> DiagramModel:
        diagram, query, outline, key = browser.capacity.diagram, browser.state.query, None, ""
        if self.cursor and not self.contains:
            regions = _regions(browser)
            outline = regions.outline(self.cursor, diagram)
            key = browser.collection.tree.key(regions.region(self.cursor))
            key = "" if self.cursor.on_grays and _grays_differ(browser.library, key) else key
        return DiagramModel(
            filled="matches" if query.has_words else "images",
            diagram=diagram,
            counts=_counts(browser.library, diagram, query),
            cursor=_cursor(browser).cell(diagram),
            outline=outline,
            key=key,
        )

    def hints(self, model: ViewModel) -> list[str]:
        if model.state.pane is not Pane.SIDE:
            return [*search_again_hint(model.state), *super().hints(model)]
        return [
            *search_again_hint(model.state),
            "arrows move the color",
            "Enter images",
            "w words",
            "[] wider, narrower",
            "c type colors",
            "/ filter",
            "a mostly" if self.contains else "a contains",
            "Shift+arrows next region",
        ]

    def back(self, browser: Browser) -> None:
        if browser.state.pane is not Pane.SIDE:
            super().back(browser)
        elif not browser.undo():
            _go(None, browser)

    def step_side(self, across: int, down: int, browser: Browser) -> None:
        _go(_cursor(browser).stepped(across, down, browser.capacity.diagram), browser)

    def click_side(self, column: int, row: int, browser: Browser) -> None:
        _go(_cursor(browser).at(Cell(column, row), browser.capacity.diagram), browser)

    def wider(self, browser: Browser) -> None:
        item = browser.images.item
        _go(_regions(browser).wider(_cursor(browser)), browser)
        if item and browser.state.pane is Pane.IMAGES:
            browser.images = browser.images.on(item.path)

    def narrower(self, browser: Browser) -> None:
        _go(_regions(browser).narrower(_cursor(browser), browser.capacity.diagram), browser)


def next_region(across: int, down: int, browser: Browser) -> None:
    _go(_regions(browser).beyond(_cursor(browser), across, down), browser)


def toggle_contains(browser: Browser) -> None:
    browser.relist(ColorsView(_cursor(browser), not browser.state.of(ColorsView).contains))


def show_region(browser: Browser) -> None:
    if item := browser.item:
        medians = Examples(browser.collection, [item.path]).column("medians")
        cursor = _regions(browser).of(Point(*medians[0].tolist()))
        browser.relist(ColorsView(cursor), undoable=True, view=ColorsView, pane=Pane.IMAGES)
        collection, path = browser.collection, item.path
        if (rows := collection.rows_of([path]))[0] != ABSENT:  # a copy may stand for it here
            path = Path(
                *collection.paths(browser.library.search(browser.state.query).stand_ins(rows))
            )
        browser.images = browser.images.on(path)


def show_new_sample(browser: Browser) -> None:
    _go(None, browser)
    browser.change(words="", without="", order="match", reverse=False, seed=browser.state.seed + 1)
    browser.state.of(ColorsView).open(browser)


def _go(cursor: ColorCursor | None, browser: Browser) -> None:
    browser.relist(replace(browser.state.of(ColorsView), cursor=cursor))


def _cursor(browser: Browser) -> ColorCursor:
    return browser.state.of(ColorsView).cursor or _regions(browser).start()


def _regions(browser: Browser) -> Regions:
    """A region must be wide to hold a page of matches for words."""
    least = len(browser.collection) // REGIONS_FOR_WORDS if browser.state.query.has_words else 0
    return Regions(browser.collection, max(browser.capacity.page.size, LEAST_PAGE, least))


@lru_cache(maxsize=1)
def _counts(library: Library, diagram: Diagram, query: Query) -> NDArray[np.intp]:
    """With words, the diagram shows where their close matches lie."""
    collection, results = library.collection, library.search(query)
    passing = results.mask
    if query.has_words:
        passing = np.zeros_like(passing)
        with suppress(ModelError):  # the list tells of it
            passing[results.rows(results.close_count)] = True
    grays = collection.medians[:, LIGHTNESS][passing & collection.is_gray].astype(np.intp)
    strip = np.bincount(grays * diagram.columns // 256, minlength=diagram.columns)
    return np.vstack([diagram.counts(collection.medians, passing), strip])


@frozen
class RandomSample(ListSpec):
    query: Query
    seed: int

    def listing(self, library: Library) -> Listing:
        if self.query.order != "match":
            results = library.search(self.query)
            title = dotted(counted(len(results), "image"), by_order(self.query))
            return Listing(library, title, results.rows())
        results = library.search(replace(self.query, shuffle=self.seed))
        title = dotted("a random sample", counted(len(results), "image"), by_order(self.query))
        return Listing(library, title, results.rows(MOST_RANKED))


@frozen
class RegionImages(ListSpec):
    """The images of the region at the cursor, nearest to its color first."""

    query: Query
    cursor: ColorCursor
    page_size: int

    def listing(self, library: Library) -> Listing:
        collection, (point, _, on_grays) = library.collection, self.cursor
        key = collection.tree.key(Regions(collection, self.page_size).region(self.cursor))
        name = _around(self.cursor, key)
        if on_grays:
            nearest = replace(self.query, gray=point.lightness)
        else:
            nearest = replace(self.query, near=point)
        results, limit = library.search(replace(nearest, region=key)), None
        count = counted(len(results), "image")
        if not len(results):
            results, limit = library.search(nearest), self.page_size
            count = "none, showing the nearest"
        elif on_grays and not collection.is_gray.any():
            count = "none, showing the nearest"
        title = dotted(name, count, by_order(self.query))
        return Listing(library, title, results.rows(limit))


@frozen
class WordsAtColor(RankedList):
    """The matches for words, among the images at the diagram's cursor."""

    view: ColorsView
    page_size: int

    def listing(self, library: Library) -> Listing:
        if (cursor := self.view.cursor) is None:
            return super().listing(library)
        collection, color = library.collection, cursor.painted()
        if self.view.contains:
            there, name = (
                replace(self.query, contains=to_hex(color)),
                f"contains {color_name(color)}",
            )
        else:
            key = collection.tree.key(Regions(collection, self.page_size).region(cursor))
            there = replace(self.query, region=key)
            name = _around(cursor, key)
        results = library.search(there)
        if cursor.on_grays or not len(results):  # grays are scattered over the regions
            results = library.search(replace(self.query, colors=(to_hex(color),)))
        return self._of(library, results, name)


def _around(cursor: ColorCursor, key: str) -> str:
    return f"around {color_name(cursor.painted())}" if key or cursor.on_grays else "all colors"


@lru_cache(maxsize=1)
def _grays_differ(library: Library, key: str) -> bool:
    """Whether `find --region` would give other images than the strip of grays does."""
    grays, whole = (library.search(Query(region=key, gray=gray)).mask for gray in (0, None))
    return not np.array_equal(grays, whole)


@frozen
class ContainingColor(ListSpec):
    """The images that hold most of a color, whatever else is in them."""

    query: Query
    color: tuple[int, int, int]

    def listing(self, library: Library) -> Listing:
        results = library.search(replace(self.query, contains=to_hex(self.color)))
        count = counted(len(results), "image")
        if not len(results):
            results = library.search(replace(self.query, colors=(to_hex(self.color),)))
            count = "none, showing the nearest"
        title = dotted(f"contains {color_name(self.color)}", count, by_order(self.query))
        return Listing(library, title, results.rows(MOST_RANKED))
