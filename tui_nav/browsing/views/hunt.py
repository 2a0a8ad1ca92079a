"""The Hunt view: screen after screen to pick from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.listing import Listing, Pager
from tui_nav.browsing.lists import ListSpec, NamedList
from tui_nav.browsing.model import ViewModel
from tui_nav.browsing.state import Pane
from tui_nav.browsing.view import View
from tui_nav.library.api import Hunt, Library, Query, Round
from tui_nav.text import dotted


@dataclass(frozen=True)
class HuntView(View):
    name = "Hunt"

    rounds: tuple[Round, ...] = ()

    def images(self, browser: Browser) -> ListSpec:
        state = browser.state
        start = Query(colors=state.colors, mood=state.mood, filter=state.filter)
        return HuntScreen(start, state.seed, self.rounds, browser.capacity.page.size)

    def tray(self, browser: Browser) -> ListSpec:
        picks = tuple(it.picked for it in reversed(self.rounds) if it.picked)
        return NamedList("picks", picks, "Your picks gather here.")

    def hints(self, model: ViewModel) -> list[str]:
        if model.state.pane is Pane.TRAY:
            return [model.enter_hint, "Space mark", "s similar", "Tab images"]
        more = ["Esc undo", "Tab picks", "c colors", "r restart"]
        return ["Enter closest", "x none", "i view", "Space mark", *more]

    def enter(self, browser: Browser) -> None:
        _end_round(browser, has_picked=True)


def none_is_close(browser: Browser) -> None:
    if browser.state.pane is Pane.IMAGES and not browser.state.listed_marks and browser.item:
        _end_round(browser, has_picked=False)


def restart(browser: Browser) -> None:
    browser.relist(HuntView(), undoable=True, seed=browser.state.seed + 1)


def _end_round(browser: Browser, *, has_picked: bool) -> None:
    pager = browser.images
    shown = tuple(pager.listing[index].path for index in pager.shown)
    last = Round(shown, pager.listing[pager.index].path if has_picked else None)
    browser.relist(HuntView((*browser.state.of(HuntView).rounds, last)), undoable=True)


@dataclass(frozen=True)
class HuntScreen(ListSpec):
    start: Query
    seed: int
    rounds: tuple[Round, ...]
    count: int

    def listing(self, library: Library) -> Listing:
        hunt = _hunt(library, self.start, self.seed)
        hunt.follow(self.rounds)
        task = "pick the closest to what you remember"
        title = dotted(f"screen {len(self.rounds) + 1}", *self.start.color_terms, task)
        advice = "Every image has been offered. Esc takes back a pick, and r starts again."
        rows = library.collection.rows_of(hunt.screen(self.count))
        # Similar colors side by side make a screen quicker to read.
        rows = rows[np.argsort(library.collection.leaves[rows], kind="stable")]
        return Listing(library, title, rows, advice if self.rounds else "")

    def follow(self, library: Library, pager: Pager, *, hold: bool) -> Pager:
        """New images join with the next screen."""
        return pager.showing(pager.listing.remaining_in(library))


@lru_cache(maxsize=1)
def _hunt(library: Library, start: Query, seed: int) -> Hunt:
    return library.hunt(seed, colors=start.colors, mood=start.mood, filter=start.filter)
