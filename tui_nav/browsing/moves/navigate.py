"""Moves between views, panes, images and places."""

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.place import Place, Terrain
from tui_nav.browsing.state import PANES, Pane, View
from tui_nav.browsing.zoom import Zoom
from tui_nav.library.examples import Examples
from tui_nav.library.hunt import Round
from tui_nav.search.diagram import Cell, Point


def show(view: View, browser: Browser) -> None:
    browser.zoom = browser.anchor = None
    browser.change(view=view, listed_marks=())


def next_pane(step: int, browser: Browser) -> None:
    panes = [it for it in PANES[browser.state.view] if it is not Pane.TRAY or browser.tray.item]
    here = panes.index(browser.pane) if browser.pane in panes else 0
    browser.pane = panes[(here + step) % len(panes)]


def arrow(across: int, down: int, browser: Browser) -> None:
    if browser.zoom and browser.zoom.doublings:
        browser.zoom = browser.zoom.panned(across, down)
    elif browser.zoom:
        page(across + down, browser)
    elif browser.pane is Pane.DIAGRAM:
        _go(_place(browser).stepped(across, down, browser.room.diagram), browser)
    elif browser.pane is not Pane.KINDS:
        browser.pager = browser.pager.stepped(across, down)
    elif across > 0:
        browser.pane = Pane.IMAGES
    elif down:
        choose_kind(browser.state.kind + down, browser)


def page(step: int, browser: Browser) -> None:
    """In the viewer, one image on. The zoom stays, so that copies can be compared."""
    pager = browser.pager
    browser.pager = (
        pager.at(pager.index + step) if browser.zoom else pager.stepped(0, step * pager.shape.lines)
    )


def scroll(pane: Pane, step: int, browser: Browser) -> None:
    """The wheel turns pages, and in the pyramid goes down and up."""
    browser.pane = pane
    if not browser.pager.listing.seats:
        page(step, browser)
    elif step > 0:
        narrower(browser)
    else:
        wider(browser)


def to_end(last: bool, browser: Browser) -> None:
    browser.pager = browser.pager.at(len(browser.pager.listing) * last)


def point_at(pane: Pane, index: int, browser: Browser) -> None:
    browser.pane = pane
    browser.pager = browser.pager.at(index)


def choose_kind(place: int, browser: Browser) -> None:
    browser.change(kind=max(min(place, len(browser.kinds) - 1), 0), listed_marks=())
    browser.pane = Pane.KINDS


def choose_cell(cell: Cell, browser: Browser) -> None:
    _go(_place(browser).at(cell, browser.room.diagram), browser)
    browser.pane = Pane.DIAGRAM


def next_region(across: int, down: int, browser: Browser) -> None:
    _go(_terrain(browser).beyond(_place(browser), across, down), browser)


def toggle_contains(browser: Browser) -> None:
    browser.change(contains=not browser.state.contains)
    _go(_place(browser), browser)


def show_region(browser: Browser) -> None:
    if item := browser.item:
        medians = Examples(browser.collection, [item.path]).column("medians")
        place = _terrain(browser).of(Point(*medians[0].tolist()))
        browser.change(
            undoable=True, view=View.COLORS, place=place, contains=False, listed_marks=()
        )
        browser.pane, browser.zoom = Pane.IMAGES, None
        browser.images = browser.images.on(item.path)


def wider(browser: Browser) -> None:
    state, item = browser.state, browser.images.item
    if state.view is View.COLORS:
        _go(_terrain(browser).wider(_place(browser)), browser)
        if item and browser.pane is Pane.IMAGES:
            browser.images = browser.images.on(item.path)
    elif state.trail and not state.ranked:
        browser.change(trail=state.trail[:-1])
        groups = [seat.group for seat in browser.images.listing.seats]
        browser.images = browser.images.at(_first(groups, state.trail[-1]))


def narrower(browser: Browser) -> None:
    pager = browser.images
    if browser.state.view is View.COLORS:
        _go(_terrain(browser).narrower(_place(browser), browser.room.diagram), browser)
    elif pager.listing.seats and (seat := pager.listing.seats[pager.index]).corner is not None:
        browser.change(trail=(*browser.state.trail, seat.group))
        groups = [inner.group for inner in browser.images.listing.seats]
        representative = pager.listing[pager.index].path
        browser.images = browser.images.at(_first(groups, seat.corner)).on(representative)


def enter(browser: Browser) -> None:
    pager = browser.pager
    if browser.pane in (Pane.DIAGRAM, Pane.KINDS) and not browser.zoom:
        browser.pane = Pane.IMAGES
    elif not pager.item:
        return
    elif not browser.zoom and pager.listing.seats and pager.listing.seats[pager.index].size > 1:
        narrower(browser)
    elif not browser.zoom and _is_hunting(browser):
        _end_round(browser, picked=True)
    elif browser.picking:
        browser.finish(list(browser.state.marks) or [pager.item.path])
    else:
        toggle_viewer(browser)


def none_is_close(browser: Browser) -> None:
    if _is_hunting(browser) and browser.item:
        _end_round(browser, picked=False)


def toggle_viewer(browser: Browser) -> None:
    browser.zoom = Zoom() if browser.item and not browser.zoom else None


def magnify(steps: int, browser: Browser) -> None:
    browser.zoom = (browser.zoom or Zoom()).by(steps)


def back(browser: Browser) -> None:
    state = browser.state
    if browser.zoom or browser.anchor:
        browser.zoom = browser.anchor = None
    elif state.listed_marks:
        browser.change(listed_marks=())
    elif state.view is View.SIMILAR and state.trail and not state.ranked:
        wider(browser)
    elif not browser.undo():
        browser.pane = PANES[state.view][0]


def _is_hunting(browser: Browser) -> bool:
    state = browser.state
    return state.view is View.HUNT and browser.pane is Pane.IMAGES and not state.listed_marks


def _end_round(browser: Browser, *, picked: bool) -> None:
    pager = browser.images
    shown = tuple(pager.listing[index].path for index in pager.shown)
    step = Round(shown, pager.listing[pager.index].path if picked else None)
    browser.change(undoable=True, view=View.HUNT, rounds=(*browser.state.rounds, step))


def _first(values: list[int], wanted: int) -> int:
    return values.index(wanted) if wanted in values else 0


def _place(browser: Browser) -> Place:
    return browser.state.place or _terrain(browser).start()


def _terrain(browser: Browser) -> Terrain:
    return Terrain(browser.collection, browser.room.page.size)


def _go(place: Place, browser: Browser) -> None:
    browser.change(place=place, listed_marks=())
