"""Moves that tag the marked images, or the one under the cursor."""

from typing import NamedTuple

from tui_nav.browsing.browser import Browser
from tui_nav.text import counted


class Known(NamedTuple):
    recent: dict[int, str]  # by their keys
    names: list[str]  # those, the last used first, and then the library's others


def known(browser: Browser) -> Known:
    tags = browser.library.tags
    recent, given = tags.store.recent(), set[str]().union(*set(tags.by_id().values()))
    return Known(recent, [*reversed(recent.values()), *sorted(given)])


def step(steps: int, browser: Browser) -> None:
    browser.pager = browser.pager.at(browser.pager.index + steps)


def answer(text: str, browser: Browser) -> str:
    """A minus takes the tag off, or alone every tag. Returns what the screen would not show."""
    marks, item = browser.state.marks, browser.item
    if not text.strip() or not (paths := list(marks) or (item and [item.path])):
        return ""
    if is_removal := text.startswith("-"):
        browser.library.untag(paths, text[1:].strip() or None)
    else:
        browser.library.tag(paths, text)
    browser.last_tag = text
    step(1, browser)
    if not marks:
        return ""
    # Left standing, they would also get the tag that is meant for the next batch.
    browser.change(undoable=True, marks={}, listed_marks=())
    verb = "Untagged" if is_removal else "Tagged"
    return f"{verb} {counted(len(paths), 'marked image')}. Esc brings the marks back."


def repeat(browser: Browser) -> None:
    """In a new run, the last tag of the one before."""
    if text := browser.last_tag:
        browser.notice = answer(text, browser)
    elif recent := list(browser.library.tags.store.recent().values()):
        browser.notice = answer(f" {recent[-1]}", browser)
    else:
        browser.notice = "There is no tag to repeat yet. T gives one."
