"""The Similar view: the matches of a search, ranked or as a level of the pyramid."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field, replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.listing import Listing, Pager, by_order
from tui_nav.browsing.lists import MOST_RANKED, ListSpec
from tui_nav.browsing.model import Page, ViewModel
from tui_nav.browsing.pyramid import screen_of
from tui_nav.browsing.state import Pane, Relevance, State
from tui_nav.browsing.view import View
from tui_nav.frozen import frozen
from tui_nav.library.api import AUTO, Library, Query, Results, name_of
from tui_nav.search.pyramid import Group
from tui_nav.text import counted, dotted


@frozen
class SimilarView(View):
    name = "Similar"
    shows_copies_once = True

    searched: Relevance = field(default_factory=Relevance)  # the set at the last search
    passed_over: tuple[Path, ...] = ()
    trail: tuple[int, ...] = ()  # the way down the pyramid
    method: str = AUTO  # what that stood for when the search began
    seen: Mapping[Path, None] = field(default_factory=dict)  # on screen since the last search

    def wish(self, browser: Browser) -> Query:
        state = browser.state
        return replace(
            state.query,
            like=self.searched.liked,
            unlike=self.searched.unliked,
            passed_over=self.passed_over,
            colors=state.colors,
            mood=state.mood,
            method=state.method,
        )

    def images(self, browser: Browser) -> ListSpec:
        state, query = browser.state, self.wish(browser)
        if query.method == AUTO and not query.has_words:
            query = replace(query, method=self.method)
        if state.ranked:
            query = replace(query, order=state.order, reverse=state.reverse, unseen_first=True)
            return RankedList(query, state.seed)
        return PyramidLevel(query, state.seed, self.trail, browser.capacity.wide.lines >= 4)

    def hints(self, model: ViewModel) -> list[str]:
        again, judge = search_again_hint(model.state), ["f like", "n unlike", "Space mark"]
        judge += ["Tab examples"] if model.tray.count else []
        if model.state.pane is Pane.TRAY:
            return [*again, *super().hints(model)]
        if model.images.slots:
            slot = model.images.slots[model.images.cursor]
            enter = "Enter open group" if slot.size > 1 else model.enter_hint
            up = ["[ up"] if self.trail else []
            return [*again, enter, *up, "p list", "i view", *judge, "w words", "s similar"]
        more = [
            "w words",
            "p groups",
            "s similar",
            "F mark liked",
            "v range",
            "o order",
            "Esc back",
        ]
        return [*again, *judge, model.enter_hint, *more]

    def open(self, browser: Browser) -> None:
        if browser.lists.drop_if_behind(self.name):
            browser.change(replace(self, trail=()))
        super().open(browser)

    def enter(self, browser: Browser) -> None:
        if (slot := browser.images.slot) and slot.size > 1:
            self.narrower(browser)
        else:
            super().enter(browser)

    def back(self, browser: Browser) -> None:
        if self.trail and not browser.state.ranked:
            self.wider(browser)
        else:
            super().back(browser)

    def wider(self, browser: Browser) -> None:
        if not self.trail or browser.state.ranked:
            return
        item = browser.images.item
        browser.relist(replace(self, trail=self.trail[:-1]))
        slots = enumerate(browser.images.listing.slots)
        left = next((at for at, it in slots if it.group == self.trail[-1] and not it.is_best), 0)
        browser.images = browser.images.at(left).on(item.path if item else None)

    def narrower(self, browser: Browser) -> None:
        slot = browser.images.slot
        pictures = [it for it in browser.images.listing.slots if slot and it.group == slot.group]
        if slot and sum(it.size for it in pictures) > 1:
            browser.relist(replace(self, trail=(*self.trail, slot.group)))

    def note_shown(self, page: Page, browser: Browser) -> None:
        shown = dict.fromkeys(item.path for line in page.lines for _, item in line)
        if not shown.keys() <= self.seen.keys():
            browser.change(replace(self, seen={**self.seen, **shown}))


def search_again_hint(state: State) -> list[str]:
    is_due = state.relevance and state.relevance != state.of(SimilarView).searched
    return ["r search again"] if is_due else []


@frozen
class RankedList(ListSpec):
    query: Query
    seed: int  # tells one search from the next, whose cursor starts anew

    def listing(self, library: Library) -> Listing:
        return self._of(library, library.search(self.query))

    def _of(self, library: Library, results: Results, lead: str = "") -> Listing:
        # In any other order, the far matches would bury the close ones.
        limit = results.close_count if by_order(self.query) else MOST_RANKED
        rows = results.rows(limit if self.query.ranks else None)
        count = "" if self.query.has_words and results.unseen else counted(len(rows), "image")
        title = dotted(lead, describe(results, count), by_order(self.query))
        return Listing(library, title, rows)

    def follow(self, library: Library, pager: Pager, *, hold: bool) -> Pager | None:
        if not hold:  # matches that the user has not touched improve by themselves
            return None
        fresh = self.listing(library)
        held = fresh.after(pager.listing, pager.shown.stop)
        return pager.showing(replace(held, is_behind=not np.array_equal(held.rows, fresh.rows)))


@frozen
class PyramidLevel(ListSpec):
    """One screen of the pyramid."""

    query: Query
    seed: int
    trail: tuple[int, ...]
    roomy: bool  # the terminal has room for four pictures of each group

    def listing(self, library: Library) -> Listing:
        results, top = _pyramid(library, self.query)
        way = [top]
        for turn in self.trail:
            way += way[-1].children[turn : turn + 1]
        if not len(way[-1].rows):
            return Listing(library, describe(results))
        ranked = self.query.ranks
        names = partial(name_of, library.collection.subjects)
        screen = screen_of(way, ranked=ranked, roomy=self.roomy, name_of=names)
        rows, slots = zip(*screen, strict=True)
        whole = f"the nearest {len(top.rows):,}" if ranked else counted(len(top.rows), "image")
        trail = " › ".join([whole, *(f"{len(group.rows):,}" for group in way[1:])])
        first = rows.index(top.rows[0]) if ranked and top.rows[0] in rows else 0
        return Listing(library, describe(results, trail), np.array(rows), slots=slots, first=first)

    def open(self, library: Library, last_spec: ListSpec | None, last: Pager | None) -> Pager:
        """A pyramid keeps its library on the way down, or its groups would shift."""
        if not (last and isinstance(last_spec, PyramidLevel) and self._is_level_of(last_spec)):
            return super().open(library, last_spec, last)
        listing = replace(self.listing(last.listing.library), is_behind=last.listing.is_behind)
        return Pager(listing).at(listing.first).on(last.item.path if last.item else None)

    def follow(self, library: Library, pager: Pager, *, hold: bool) -> Pager | None:
        return replace(pager, listing=replace(pager.listing, is_behind=True)) if hold else None

    def _is_level_of(self, other: PyramidLevel) -> bool:
        return (self.query, self.seed) == (other.query, other.seed)


@lru_cache(maxsize=2)
def _pyramid(library: Library, query: Query) -> tuple[Results, Group]:
    results = library.search(query)
    return results, results.pyramid().group


def describe(results: Results, count: str = "") -> str:
    """What matters most comes first, since a narrow terminal cuts the rest."""
    query = results.query
    terms = [
        f"{word} {_named(paths)}"
        for word, paths in (("like", query.like), ("not", query.unlike))
        if paths
    ]
    terms = [*query.word_terms, *terms, *query.color_terms]
    if results.nothing_fits:
        terms.insert(1, "nothing fits yet" if results.unseen else "nothing fits well")
    if query.has_words and results.unseen:
        terms.append(f"{len(results):,} of {len(results) + results.unseen:,} considered")
    whole = "the whole library" if count and not query.filter else ""
    return dotted(*(terms or [whole]), count, f"by {results.method}")


def _named(paths: tuple[Path, ...]) -> str:
    return paths[0].name if len(paths) == 1 else counted(len(paths), "image")
