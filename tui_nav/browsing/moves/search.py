"""Moves that change what is searched for, and how it is listed. They may lead to another view."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.state import Pane, Relevance, State
from tui_nav.browsing.views import colors, hunt
from tui_nav.browsing.views.hunt import HuntView
from tui_nav.browsing.views.similar import SimilarView
from tui_nav.errors import QueryError
from tui_nav.library.api import AUTO, METHODS, SUBJECT, Query, resolve_method
from tui_nav.model.location import is_installed
from tui_nav.search.palettes import MOODS, split_terms


def search_similar(browser: Browser) -> None:
    if item := browser.item:
        alone = Relevance((item.path,))
        _search(
            SimilarView(alone), browser, relevance=alone, words="", without="", colors=(), mood=None
        )


def judge(like: bool, browser: Browser) -> None:
    if item := browser.item:
        browser.change(relevance=browser.state.relevance.toggled(item.path, like=like))


def search_again(browser: Browser) -> None:
    state, last = browser.state, browser.state.of(SimilarView)
    if state.view is HuntView:
        hunt.restart(browser)
    elif state.relevance or (state.view is SimilarView and _has_terms(state)):
        # Matches that were seen and left count against their kind, if others were chosen.
        # Words alone ask for many kinds, and the first example only says which one is meant.
        chose = set(state.relevance.liked) - set(last.searched.liked)
        chose = chose if last.searched.liked or not state.words else set()
        wanted = {*state.relevance.liked, *state.relevance.unliked}
        passed = dict.fromkeys([*last.passed_over, *(last.seen if chose else ())])
        passed_over = tuple(it for it in passed if it not in wanted and it not in state.marks)
        method = last.method if set(last.searched.liked) & set(state.relevance.liked) else AUTO
        _search(SimilarView(state.relevance, passed_over, method=method), browser)
    else:
        browser.change(SimilarView())
        colors.show_new_sample(browser)


def set_colors(text: str, browser: Browser) -> None:
    state, terms = browser.state, split_terms(text)
    moods = [term.lower() for term in terms if term.lower() in MOODS]
    if len(moods) > 1:
        raise QueryError(f"one mood at a time: {' or '.join(moods)}")
    query = Query(colors=tuple(it for it in terms if it.lower() not in MOODS))
    fields: dict[str, Any] = {"colors": query.colors, "mood": moods[0] if moods else None}
    if state.view is HuntView or not terms:
        browser.relist(_pyramid_top(browser), undoable=True, **fields)
    else:
        last = state.of(SimilarView)
        similar = SimilarView(state.relevance, last.passed_over, method=last.method)
        _search(similar, browser, ranked=True, **fields)


def next_method(browser: Browser) -> None:
    """`auto` stands in for the method that it means now."""
    browser.catch_up()
    collection, state = browser.collection, browser.state
    usual = browser.library.search(state.query).method
    can_see = is_installed() or len(collection.subjects.rows)
    others = [it for it in METHODS if it != usual and (can_see or it != SUBJECT)]
    chosen = state.method if state.method in others else AUTO
    chosen = _following(chosen, [AUTO, *others])
    method = METHODS[usual if chosen == AUTO else chosen]
    browser.relist(replace(_pyramid_top(browser), method=resolve_method(collection)), method=chosen)
    name = method.name if method.name == chosen else f"{chosen}, now {method.name}"
    browser.notice = f"Method {name}: examples are compared by {method.compares}."


def next_order(browser: Browser) -> None:
    _leave_pyramid(browser)
    browser.view.next_order(browser)


def reverse_order(browser: Browser) -> None:
    _leave_pyramid(browser)
    browser.view.reverse_order(browser)


def _leave_pyramid(browser: Browser) -> None:
    """Only a list has an order."""
    if browser.state.view is SimilarView:
        browser.change(ranked=True)


def toggle_pyramid(browser: Browser) -> None:
    browser.relist(ranked=not browser.state.ranked)


def _search(similar: SimilarView, browser: Browser, **fields: Any) -> None:
    """`auto` is settled here, so that a search keeps its method while subjects arrive."""
    browser.catch_up()
    if similar.method == AUTO:
        asked = Query(like=similar.searched.liked, unlike=similar.searched.unliked)
        similar = replace(similar, method=browser.library.search(asked).method)
    fields |= {"order": "match", "reverse": False, "seed": browser.state.seed + 1}
    browser.relist(similar, undoable=True, view=SimilarView, pane=Pane.IMAGES, **fields)
    browser.is_untouched = browser.state.query.has_words


def _has_terms(state: State) -> bool:
    return bool(state.colors or state.mood or state.query.has_words)


def _pyramid_top(browser: Browser) -> SimilarView:
    """Other matches make another pyramid, in which the way down the last one means nothing."""
    return replace(browser.state.of(SimilarView), trail=())


def _following(value: str, values: Sequence[str]) -> str:
    return values[(values.index(value) + 1) % len(values)]
