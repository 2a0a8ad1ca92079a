"""The Hunt view: screen after screen to pick from."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import field, replace
from functools import lru_cache

import numpy as np

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.listing import Listing, Pager
from tui_nav.browsing.lists import ListSpec, NamedList
from tui_nav.browsing.model import ViewModel
from tui_nav.browsing.state import Pane
from tui_nav.browsing.view import View
from tui_nav.browsing.views.similar import describe
from tui_nav.frozen import frozen, frozen_unique
from tui_nav.library.api import AUTO, Collection, Hunt, Library, Query, Results, Round, hunt_method
from tui_nav.text import dotted


@frozen
class HuntView(View):
    name = "Hunt"
    shows_copies_once = True

    rounds: tuple[Round, ...] = ()
    method: str = AUTO  # what that stood for when the hunt began

    def images(self, browser: Browser) -> ListSpec:
        state = browser.state
        method = self.method if state.method == AUTO else state.method
        start = replace(state.query, colors=state.colors, mood=state.mood, method=method)
        return HuntScreen(start, state.seed, self.rounds, browser.capacity.wide.size)

    def tray(self, browser: Browser) -> ListSpec:
        picks = tuple(it.picked for it in reversed(self.rounds) if it.picked)
        return NamedList("picks", picks)

    def hints(self, model: ViewModel) -> list[str]:
        if model.state.pane is Pane.TRAY:
            return [model.enter_hint, "Space mark", "s similar", "Tab images"]
        past = ["Esc undo"] if self.rounds else []
        picks = ["Tab picks"] if model.tray.count else []
        more = ["Space mark", "w words", *picks, "c colors", "r restart"]
        return ["Enter closest", "x none is close", "i view", *past, *more]

    def enter(self, browser: Browser) -> None:
        _end_round(browser, has_picked=True)


def none_is_close(browser: Browser) -> None:
    if browser.state.pane is Pane.IMAGES and not browser.state.listed_marks and browser.item:
        _end_round(browser, has_picked=False)


def restart(browser: Browser) -> None:
    browser.relist(HuntView(), undoable=True, seed=browser.state.seed + 1)


def _end_round(browser: Browser, *, has_picked: bool) -> None:
    pager, view = browser.images, browser.state.of(HuntView)
    assert isinstance(pager.listing, HuntListing)
    shown = tuple(pager.listing[index].path for index in pager.shown)
    last = Round(shown, pager.listing[pager.index].path if has_picked else None)
    method = pager.listing.method if browser.state.method == AUTO else view.method
    browser.relist(HuntView((*view.rounds, last), method), undoable=True)


@frozen_unique
class HuntListing(Listing):
    method: str = AUTO


@frozen
class HuntScreen(ListSpec):
    start: Query
    seed: int
    rounds: tuple[Round, ...]
    count: int

    def listing(self, library: Library) -> Listing:
        hunt, terms = _hunt(_Start.of(library.search(self.start), self.seed))
        hunt.follow(self.rounds)
        task = "pick the closest to what you remember"
        title = dotted(f"screen {len(self.rounds) + 1}", terms, task)
        advice = "Every image has been offered. Esc takes back a pick, and r starts again."
        rows = hunt.arranged(library.collection.rows_of(hunt.screen(self.count)))
        return HuntListing(library, title, rows, advice if self.rounds else "", method=hunt.method)

    def follow(self, library: Library, pager: Pager, *, hold: bool) -> Pager | None:
        """New images join with the next screen. An untouched start from words improves at once."""
        if self.start.has_words and not (hold or self.rounds):
            return None
        return pager.showing(pager.listing.remaining_in(library))


@frozen
class _Start:
    """A hunt that starts anew weighs every pick again, which a few more subjects are not worth."""

    collection: Collection = field(compare=False)
    query: Query
    seed: int
    version: Hashable

    @classmethod
    def of(cls, results: Results, seed: int) -> _Start:
        collection, query = results.collection, replace(results.query, method=hunt_method(results))
        tenths = int(10 * np.log1p(len(collection.subjects.rows))) if query.needs_subjects else 0
        # Collections that differ only in their subjects share `files`.
        return cls(collection, query, seed, (id(collection.files), tenths, results.unseen > 0))


@lru_cache(maxsize=1)
def _hunt(start: _Start) -> tuple[Hunt, str]:
    results = Results(start.collection, start.query)
    return Hunt(results, start.seed), describe(results)
