"""Moves between views, panes, images and places."""

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.place import Place, Terrain
from tui_nav.browsing.state import PANES, Pane, View
from tui_nav.browsing.zoom import Zoom
from tui_nav.library.examples import Examples
from tui_nav.library.hunt import Round
from tui_nav.search.diagram import Cell, Point


def show(view: View, browser: Browser) -> None:
    """Coming to the Similar view also takes in the images that have arrived."""
    if view is View.SIMILAR and browser.pagers.is_behind(view):
        browser.pagers.drop(view)
        browser.change(trail=())
    browser.change(view=view)


def next_pane(step: int, browser: Browser) -> None:
    panes = [it for it in PANES[browser.state.view] if it is not Pane.TRAY or browser.tray.item]
    here = panes.index(browser.state.pane) if browser.state.pane in panes else 0
    browser.change(pane=panes[(here + step) % len(panes)])


def arrow(across: int, down: int, browser: Browser) -> None:
    if browser.state.zoom and browser.state.zoom.doublings:
        browser.change(zoom=browser.state.zoom.panned(across, down))
    elif browser.state.zoom:
        page(across + down, browser)
    elif browser.state.pane is Pane.DIAGRAM:
        _go(_place(browser).stepped(across, down, browser.room.diagram), browser)
    elif browser.state.pane is not Pane.KINDS:
        browser.pager = browser.pager.stepped(across, down)
    elif across > 0:
        browser.change(pane=Pane.IMAGES)
    elif down:
        choose_kind(browser.state.kind + down, browser)


def page(step: int, browser: Browser) -> None:
    """In the viewer, one image on. The zoom stays, so that copies can be compared."""
    pager = browser.pager
    browser.pager = (
        pager.at(pager.index + step)
        if browser.state.zoom
        else pager.stepped(0, step * pager.shape.lines)
    )


def scroll(pane: Pane, step: int, browser: Browser) -> None:
    """The wheel turns pages, and in the pyramid goes down and up."""
    browser.change(pane=pane)
    if not browser.pager.listing.seats:
        page(step, browser)
    elif step > 0:
        narrower(browser)
    else:
        wider(browser)


def to_end(last: bool, browser: Browser) -> None:
    browser.pager = browser.pager.at(len(browser.pager.listing) * last)


def point_at(pane: Pane, index: int, browser: Browser) -> None:
    browser.change(pane=pane)
    browser.pager = browser.pager.at(index)


def choose_kind(place: int, browser: Browser) -> None:
    browser.change(kind=max(min(place, len(browser.kinds) - 1), 0))
    browser.change(pane=Pane.KINDS)


def choose_cell(cell: Cell, browser: Browser) -> None:
    _go(_place(browser).at(cell, browser.room.diagram), browser)
    browser.change(pane=Pane.DIAGRAM)


def next_region(across: int, down: int, browser: Browser) -> None:
    _go(_terrain(browser).beyond(_place(browser), across, down), browser)


def toggle_contains(browser: Browser) -> None:
    browser.change(contains=not browser.state.contains)
    _go(_place(browser), browser)


def show_region(browser: Browser) -> None:
    if item := browser.item:
        medians = Examples(browser.collection, [item.path]).column("medians")
        place = _terrain(browser).of(Point(*medians[0].tolist()))
        browser.change(undoable=True, view=View.COLORS, place=place, contains=False)
        browser.change(pane=Pane.IMAGES, zoom=None)
        browser.images = browser.images.on(item.path)


def wider(browser: Browser) -> None:
    state, item = browser.state, browser.images.item
    if state.view is View.COLORS:
        _go(_terrain(browser).wider(_place(browser)), browser)
        if item and browser.state.pane is Pane.IMAGES:
            browser.images = browser.images.on(item.path)
    elif state.trail and not state.ranked:
        seats = browser.images.listing.seats
        came_from = state.trail[-1], seats[browser.images.index].group if seats else 0
        browser.change(trail=state.trail[:-1])
        places = [(seat.group, seat.corner) for seat in browser.images.listing.seats]
        browser.images = browser.images.at(places.index(came_from) if came_from in places else 0)


def narrower(browser: Browser) -> None:
    pager = browser.images
    if browser.state.view is View.COLORS:
        _go(_terrain(browser).narrower(_place(browser), browser.room.diagram), browser)
    elif pager.listing.seats and (seat := pager.listing.seats[pager.index]).corner is not None:
        browser.change(trail=(*browser.state.trail, seat.group))
        browser.images = browser.images.on(pager.listing[pager.index].path)


def enter(browser: Browser) -> None:
    pager = browser.pager
    if browser.state.pane in (Pane.DIAGRAM, Pane.KINDS) and not browser.state.zoom:
        browser.change(pane=Pane.IMAGES)
    elif not pager.item:
        return
    elif (
        not browser.state.zoom and pager.listing.seats and pager.listing.seats[pager.index].size > 1
    ):
        narrower(browser)
    elif not browser.state.zoom and _is_hunting(browser):
        _end_round(browser, picked=True)
    elif browser.picking:
        browser.chosen = list(browser.state.marks) or [pager.item.path]
    else:
        toggle_viewer(browser)


def none_is_close(browser: Browser) -> None:
    if _is_hunting(browser) and browser.item:
        _end_round(browser, picked=False)


def toggle_viewer(browser: Browser) -> None:
    browser.change(zoom=Zoom() if browser.item and not browser.state.zoom else None)


def magnify(steps: int, browser: Browser) -> None:
    browser.change(zoom=(browser.state.zoom or Zoom()).by(steps))


def back(browser: Browser) -> None:
    state = browser.state
    if browser.state.zoom or browser.state.anchor:
        browser.change(zoom=None, anchor=None)
    elif state.listed_marks:
        browser.change(listed_marks=())
    elif state.view is View.SIMILAR and state.trail and not state.ranked:
        wider(browser)
    elif browser.undo():
        return
    elif state.pane is Pane.DIAGRAM:
        browser.change(place=None)
    else:
        browser.change(pane=PANES[state.view][0])


def _is_hunting(browser: Browser) -> bool:
    state = browser.state
    return state.view is View.HUNT and browser.state.pane is Pane.IMAGES and not state.listed_marks


def _end_round(browser: Browser, *, picked: bool) -> None:
    pager = browser.images
    shown = tuple(pager.listing[index].path for index in pager.shown)
    step = Round(shown, pager.listing[pager.index].path if picked else None)
    browser.change(undoable=True, rounds=(*browser.state.rounds, step))


def _place(browser: Browser) -> Place:
    return browser.state.place or _terrain(browser).start()


def _terrain(browser: Browser) -> Terrain:
    return Terrain(browser.collection, browser.room.page.size)


def _go(place: Place, browser: Browser) -> None:
    browser.change(place=place)
