"""Moves between views, panes and images. What depends on the view is left to it."""

import sys

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.state import Pane
from tui_nav.browsing.view import View
from tui_nav.browsing.zoom import Zoom


def show(view: type[View], browser: Browser) -> None:
    browser.state.of(view).open(browser)


def next_pane(step: int, browser: Browser) -> None:
    panes = [it for it in browser.view.panes if it is not Pane.TRAY or browser.tray.item]
    here = panes.index(browser.state.pane) if browser.state.pane in panes else 0
    browser.change(pane=panes[(here + step) % len(panes)])


def arrow(across: int, down: int, browser: Browser) -> None:
    if browser.state.zoom and browser.state.zoom.doublings:
        browser.change(zoom=browser.state.zoom.panned(across, down))
    elif browser.state.zoom:
        page(across + down, browser)
    elif browser.state.pane is Pane.SIDE:
        browser.view.step_side(across, down, browser)
    else:
        browser.pager = browser.pager.stepped(across, down)


def page(step: int, browser: Browser) -> None:
    """In the viewer, one image on. The zoom stays, so that copies can be compared."""
    if _pages_side(browser):
        browser.view.step_side(0, step * browser.view.side_page, browser)
        return
    pager = browser.pager
    browser.pager = pager.at(pager.index + step) if browser.state.zoom else pager.turned(step)


def scroll(pane: Pane, step: int, browser: Browser) -> None:
    """The wheel turns pages, and in the pyramid goes down and up."""
    browser.change(pane=pane)
    if _pages_side(browser):
        browser.view.step_side(0, step, browser)
    elif not browser.pager.slot:
        page(step, browser)
    elif step > 0:
        narrower(browser)
    else:
        wider(browser)


def to_end(last: bool, browser: Browser) -> None:
    if _pages_side(browser):
        browser.view.step_side(0, sys.maxsize if last else -sys.maxsize, browser)
    else:
        browser.pager = browser.pager.at(len(browser.pager.listing) * last)


def _pages_side(browser: Browser) -> bool:
    state = browser.state
    return state.pane is Pane.SIDE and not state.zoom and browser.view.side_page > 0


def point_at(pane: Pane, index: int, browser: Browser) -> None:
    browser.change(pane=pane)
    browser.pager = browser.pager.at(index)


def point_at_side(column: int, row: int, browser: Browser) -> None:
    if Pane.SIDE in browser.view.panes:  # a key that came before the click may have left the view
        browser.change(pane=Pane.SIDE)
        browser.view.click_side(column, row, browser)


def wider(browser: Browser) -> None:
    browser.view.wider(browser)


def narrower(browser: Browser) -> None:
    browser.view.narrower(browser)


def enter(browser: Browser) -> None:
    state = browser.state
    if state.pane is Pane.SIDE and not state.zoom:
        browser.view.enter_side(browser)
    elif state.zoom or state.listed_marks or state.pane is Pane.TRAY:
        browser.choose_or_view()
    elif browser.item:
        browser.view.enter(browser)


def magnify(steps: int, browser: Browser) -> None:
    browser.change(zoom=(browser.state.zoom or Zoom()).by(steps))


def back(browser: Browser) -> None:
    if browser.state.zoom or browser.state.anchor:
        browser.change(zoom=None, anchor=None)
    elif browser.state.listed_marks:
        browser.change(listed_marks=())
    else:
        browser.view.back(browser)
