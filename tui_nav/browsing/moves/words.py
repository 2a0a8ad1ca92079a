"""Typing words: the matches follow each change of the text, and all of it is one step back."""

import re
from dataclasses import dataclass, replace

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.state import Pane, Relevance, State
from tui_nav.browsing.views.colors import ColorsView
from tui_nav.browsing.views.hunt import HuntView
from tui_nav.browsing.views.similar import SimilarView
from tui_nav.library.api import Query

_MINUS = re.compile(r"(?:^|\s)[-!]")


def parse(text: str) -> Query:
    """What follows a minus at the start of a word should not be there: `a beach -people -boats`."""
    words, *unwanted = _MINUS.split(text)
    return Query(words=words, without=",".join(unwanted))


def as_typed(state: State) -> str:
    unwanted = (f"-{it}" for it in state.without.split(", ") if it)
    return " ".join([state.words, *unwanted]).strip()


@dataclass
class Typing:
    """Each text is applied to the state in which the prompt was opened."""

    origin: State
    has_changed: bool = False

    def show(self, text: str, browser: Browser) -> None:
        origin, state, query = self.origin, browser.state, parse(text)
        terms = query.words, query.without
        if terms == (origin.words, origin.without):
            self.cancel(browser)
        elif terms != (state.words, state.without):
            similar, state = replace(origin.of(SimilarView), trail=()), origin
            if query.has_words and not self._stays:
                if origin.view is not SimilarView or not self._refines(query):
                    similar = SimilarView()
                state = replace(state, view=SimilarView, ranked=True)
            if origin.words and query.words and not self._refines(query):
                similar, state = SimilarView(), replace(state, relevance=Relevance())
            browser.relist(
                similar,
                undoable=not self.has_changed,
                view=state.view,
                pane=Pane.IMAGES if query.has_words else origin.pane,
                relevance=state.relevance,
                ranked=state.ranked,
                order="match",
                reverse=False,
                words=query.words,
                without=query.without,
            )
            self.has_changed = True
        browser.is_untouched = self.has_changed

    def cancel(self, browser: Browser) -> None:
        if self.has_changed:
            browser.undo()
        self.has_changed = False

    @property
    def _stays(self) -> bool:
        """In a hunt the words give the start, and in a region of the diagram the order."""
        view = self.origin.view
        return view is HuntView or (view is ColorsView and bool(self.origin.of(ColorsView).cursor))

    def _refines(self, query: Query) -> bool:
        """Other words start another search, in which the examples of the last would mislead."""
        return self.origin.words in query.words or query.words in self.origin.words
