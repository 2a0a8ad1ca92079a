"""What a view has to say for itself, and what it does unless it says otherwise."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.lists import ListSpec, NamedList
from tui_nav.browsing.model import Box, Page, Side, ViewModel
from tui_nav.browsing.state import Pane
from tui_nav.frozen import frozen
from tui_nav.library.api import Progress, Query, orders_of


class Work(NamedTuple):
    """Something slow that a view needs done in the background."""

    name: str
    steps: Callable[[], Generator[Progress]]
    finish: Callable[[Any, Browser], None]  # gets the last step
    fail: Callable[[str, Browser], None]  # gets the reason
    is_hurried: bool = False  # it does not wait for other work to end


@frozen
class View:
    """A subclass's fields are the view's own state. A move replaces it, through the browser."""

    name: ClassVar[str]
    panes: ClassVar[tuple[Pane, ...]] = (Pane.IMAGES, Pane.TRAY)  # it opens on the first
    side_kind: ClassVar[type[Side] | None] = None  # what `side` gives
    shows_copies_once: ClassVar[bool] = False  # its lists come from `State.query`
    side_page: ClassVar[int] = 0  # lines that PgDn moves there; with none, it moves the images

    def images(self, browser: Browser) -> ListSpec:
        raise NotImplementedError

    def tray(self, browser: Browser) -> ListSpec:
        relevance = browser.state.relevance
        examples = (*relevance.liked[::-1], *relevance.unliked[::-1])
        return NamedList("examples", examples)

    def has_side(self, browser: Browser) -> bool:
        return self.side_kind is not None

    def side(self, browser: Browser) -> Side | None:
        return None

    def boxes(self, browser: Browser) -> Sequence[Box] | None:
        """Where its images are findings: the groups on their page, if they come in groups."""
        return None

    def work(self, browser: Browser) -> Work | None:
        """Asked after every move while the view is shown. What is under way is not begun again."""
        return None

    def wish(self, browser: Browser) -> Query:
        """What the user is looking for, so that the subjects that it needs can come first."""
        return replace(browser.state.query, method=browser.state.method)

    def hints(self, model: ViewModel) -> list[str]:
        """For the footer, the most useful first. Each is a key, a space and its meaning."""
        enter = model.enter_hint
        if model.state.pane is Pane.TRAY:
            more = ["Tab next pane", "s similar", "t its color"]
            return ["f/n take out", "F mark liked", enter, *more]
        more = ["w words", "Tab next pane", "/ filter", "T tag", "v range", "o order"]
        return ["s similar", "f like", "Space mark", enter, *more]

    def viewer_hints(self, model: ViewModel) -> list[str]:
        """Those of its own keys that also matter in the viewer."""
        return []

    def open(self, browser: Browser) -> None:
        """Coming here also takes in the images that have arrived."""
        browser.lists.drop_if_behind(self.name)
        state = browser.state
        pane = state.pane if state.view is type(self) else self.panes[0]
        browser.relist(view=type(self), pane=pane)

    def enter(self, browser: Browser) -> None:
        """Enter, on one of its images."""
        browser.choose_or_view()

    def enter_side(self, browser: Browser) -> None:
        """Enter, in the side pane."""
        browser.change(pane=Pane.IMAGES)

    def back(self, browser: Browser) -> None:
        """Esc, with nothing open over the view."""
        if not browser.undo():
            browser.change(pane=self.panes[0])

    def next_order(self, browser: Browser) -> None:
        orders = orders_of(browser.collection)
        order = orders[(orders.index(browser.state.order) + 1) % len(orders)]
        browser.relist(order=order, reverse=False)

    def reverse_order(self, browser: Browser) -> None:
        browser.relist(reverse=not browser.state.reverse)

    def step_side(self, across: int, down: int, browser: Browser) -> None:
        """An arrow, in the side pane."""

    def click_side(self, column: int, row: int, browser: Browser) -> None:
        """A click on a cell of the diagram, or on a row of the menu."""

    def wider(self, browser: Browser) -> None:
        """A level up, where it has levels."""

    def narrower(self, browser: Browser) -> None:
        """A level down."""

    def warning_about(self, marked: Collection[Path], browser: Browser) -> str:
        """What the user should know, now that these images have been marked."""
        return ""

    def folder_for(self, images: Collection[Path], browser: Browser) -> Path | None:
        """Where it knows that these images belong."""
        return None

    def note_shown(self, page: Page, browser: Browser) -> None:
        """This page of its images is about to be on the screen."""
