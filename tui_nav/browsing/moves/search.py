"""Moves that change what is searched for, and how it is listed."""

from typing import Any, TypeVar

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.state import ORDERS, Pane, Relevance, View
from tui_nav.errors import QueryError
from tui_nav.library.query import METHODS, Query
from tui_nav.search.palettes import MOODS, split_terms

T = TypeVar("T")


def search_similar(browser: Browser) -> None:
    if item := browser.item:
        alone = Relevance((item.path,))
        _search(browser, relevance=alone, searched=alone, passed_over=(), colors=(), mood=None)


def judge(like: bool, browser: Browser) -> None:
    if item := browser.item:
        browser.change(relevance=browser.state.relevance.toggled(item.path, like=like))


def search_again(browser: Browser) -> None:
    state = browser.state
    if state.view is View.HUNT:
        browser.change(undoable=True, rounds=(), seed=state.seed + 1)
    elif state.relevance or (state.view is View.SIMILAR and (state.colors or state.mood)):
        # Matches that were seen and left count against their kind, if others were chosen.
        chose = set(state.relevance.liked) - set(state.searched.liked)
        wanted = {*state.relevance.liked, *state.relevance.unliked}
        passed = dict.fromkeys([*state.passed_over, *(browser.seen if chose else ())])
        passed_over = tuple(it for it in passed if it not in wanted and it not in state.marks)
        _search(browser, searched=state.relevance, passed_over=passed_over)
    else:
        browser.change(searched=Relevance(), passed_over=(), trail=())
        browser.change(view=View.COLORS, place=None, order="match", seed=state.seed + 1)


def set_colors(text: str, browser: Browser) -> None:
    terms = split_terms(text)
    moods = [term.lower() for term in terms if term.lower() in MOODS]
    if len(moods) > 1:
        raise QueryError(f"one mood at a time: {' or '.join(moods)}")
    query = Query(colors=tuple(it for it in terms if it.lower() not in MOODS))
    fields: dict[str, Any] = {"colors": query.colors, "mood": moods[0] if moods else None}
    if browser.state.view is View.HUNT or not terms:
        browser.change(undoable=True, trail=(), **fields)
    else:
        _search(browser, searched=browser.state.relevance, ranked=True, **fields)


def set_filter(text: str, browser: Browser) -> None:
    if (wanted := Query(filter=text.strip()).filter) != browser.state.filter:
        browser.change(undoable=True, filter=wanted, trail=())


def next_method(browser: Browser) -> None:
    method = _following(browser.state.method, METHODS)
    browser.change(method=method, trail=())
    meaning = "color, layout and texture" if method == "look" else "the palette alone"
    browser.notice = f"Method {method}: examples are compared by {meaning}."


def next_order(browser: Browser) -> None:
    state = browser.state
    ranked = state.ranked or state.view is View.SIMILAR
    browser.change(order=_following(state.order, ORDERS), ranked=ranked)


def toggle_pyramid(browser: Browser) -> None:
    browser.change(ranked=not browser.state.ranked)


def _search(browser: Browser, **fields: Any) -> None:
    seed = browser.state.seed + 1
    browser.change(
        undoable=True,
        view=View.SIMILAR,
        pane=Pane.IMAGES,
        trail=(),
        order="match",
        seed=seed,
        **fields,
    )
    browser.seen.clear()


def _following(value: T, values: tuple[T, ...]) -> T:
    return values[(values.index(value) + 1) % len(values)]
