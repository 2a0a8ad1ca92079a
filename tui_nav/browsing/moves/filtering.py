"""Typing a filter: the images follow each change of the text, and all of it is one step back."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.views.similar import SimilarView
from tui_nav.errors import QueryError
from tui_nav.library.api import Completion, Query, as_far_as_typed, completions


@dataclass
class Filtering:
    origin: str  # the filter when the prompt was opened
    text: str | None = None  # that was last followed
    offers: Sequence[Completion] = ()
    chosen: int | None = None  # the offer that the text is, while Tab steps through them
    is_open: bool = True
    has_changed: bool = False

    def follow(self, text: str, browser: Browser) -> None:
        if self.is_open and text != self.text:
            self._show(text, browser)
            self.offers, self.chosen = completions(browser.collection, text), None

    def complete(self, step: int, text: str, browser: Browser) -> None:
        """Take the next offer. After the only one come those that go on from it."""
        self.follow(text, browser)
        if len(self.offers) == 1:
            self.follow(self.offers[0].filter, browser)
        elif self.offers:
            last = (-1 if step > 0 else 0) if self.chosen is None else self.chosen
            self.chosen = (last + step) % len(self.offers)
            self._show(self.offers[self.chosen].filter, browser)

    def answer(self, text: str, browser: Browser) -> None:
        self.text = text  # a late `follow` would wipe the news of a mistake
        self._apply(Query(filter=text.strip()).filter, browser)
        self.is_open = False

    def cancel(self, browser: Browser) -> None:
        if self.is_open:
            self._apply(self.origin, browser)
        self.is_open = False

    def _show(self, text: str, browser: Browser) -> None:
        """A mistake may yet be mended, so it is not told before Enter."""
        self.text, browser.notice = text, ""
        with suppress(QueryError):
            self._apply(as_far_as_typed(browser.collection, text), browser)

    def _apply(self, filter: str, browser: Browser) -> None:
        if filter == browser.state.filter:
            return
        if filter == self.origin:
            browser.undo()
        else:
            top = replace(browser.state.of(SimilarView), trail=())
            browser.relist(top, undoable=not self.has_changed, filter=filter)
        self.has_changed = filter != self.origin
        browser.is_untouched = self.has_changed and browser.state.query.has_words
