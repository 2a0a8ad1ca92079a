"""Moves that choose files for output."""

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.state import Marks, Pane
from tui_nav.text import counted


def toggle_mark(browser: Browser) -> None:
    if browser.state.anchor:
        mark_range(browser)
    elif item := browser.item:
        marks = dict(browser.state.marks)
        if item.path in marks:
            del marks[item.path]
        else:
            marks[item.path] = None
        browser.change(marks=marks)
        browser.notice = browser.notice or browser.view.warning_about([item.path], browser)


def mark_range(browser: Browser) -> None:
    """The first press sets one end of the range, and the second marks up to the cursor."""
    pager = browser.pager
    start = pager.listing.find(browser.state.anchor) if browser.state.anchor else None
    if start is None:
        browser.change(anchor=pager.item.path if pager.item else None)
        return
    browser.change(anchor=None)
    indexes = range(min(start, pager.index), max(start, pager.index) + 1)
    mark({pager.listing[index].path: None for index in indexes}, browser)


def mark_liked(browser: Browser) -> None:
    if liked := browser.state.relevance.liked:
        mark(dict.fromkeys(liked), browser)
    else:
        browser.notice = "No image is liked yet. f likes one."


def unmark_all(browser: Browser) -> None:
    if count := len(browser.state.marks):
        browser.relist(undoable=True, marks={}, listed_marks=())
        browser.notice = f"Unmarked {counted(count, 'image')}. Esc brings the marks back."


def list_marks(browser: Browser) -> None:
    state = browser.state
    if state.listed_marks or state.marks:
        listed = () if state.listed_marks else tuple(state.marks)
        browser.change(listed_marks=listed, pane=Pane.IMAGES, zoom=None, anchor=None)
    else:
        browser.notice = "Nothing is marked yet. Space marks an image."


def finish(browser: Browser) -> None:
    browser.chosen = browser.marked()


def mark(marks: Marks, browser: Browser) -> None:
    before = browser.state.marks
    browser.change(marks={**before, **marks})
    added = len(browser.state.marks) - len(before)
    browser.notice = browser.notice or browser.view.warning_about(marks, browser)
    browser.notice = browser.notice or f"Marked {counted(added, 'more image')}."
