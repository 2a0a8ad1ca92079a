"""The Check view: the findings of `check`, one kind at a time."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.listing import Listing, Note, Pager
from tui_nav.browsing.lists import ListSpec, NamedList
from tui_nav.browsing.model import Menu, ViewModel
from tui_nav.browsing.moves.marks import mark
from tui_nav.browsing.state import Pane
from tui_nav.browsing.view import View, Work
from tui_nav.library.api import ABSENT, KINDS, TITLES, Findings, Library, Query

BEST, SPARE = Note("best", is_good=True), Note("spare")

Case = list[tuple[Path, Note]]  # files that belong side by side


@dataclass(frozen=True, eq=False)
class Checked:
    """What came of one check."""

    library: Library  # as it was then
    findings: Findings | None = None
    trouble: str = ""


@dataclass(frozen=True)
class CheckView(View):
    name = "Check"
    panes = (Pane.SIDE, Pane.IMAGES)
    side_kind = Menu

    checked: Checked | None = None  # it stays on screen while a changed library is checked again
    kind: str = KINDS[0]

    def images(self, browser: Browser) -> ListSpec:
        if kinds := self.kinds(browser):
            return kinds[self.index_in(kinds)]
        if not self.checked:
            return NamedList("check", (), browser.trouble or "Checking…")
        clean = "Nothing is wrong with these images." if browser.collection else ""
        return NamedList("check", (), self.checked.trouble or browser.trouble or clean)

    def side(self, browser: Browser) -> Menu:
        kinds = self.kinds(browser)
        rows = [(TITLES[kind.name], len(kind.cases)) for kind in kinds]
        return Menu("findings", rows, self.index_in(kinds))

    def work(self, browser: Browser) -> Work | None:
        library = browser.library
        if not browser.is_indexed or (self.checked and self.checked.library is library):
            return None
        steps = partial(library.checking, browser.options.against)
        return Work("check", steps, partial(_finish, library), partial(_fail, library))

    def hints(self, model: ViewModel) -> list[str]:
        if model.state.pane is Pane.SIDE:
            return ["arrows kind", "Enter images", *self.viewer_hints(model)]
        return [model.enter_hint, *self.viewer_hints(model), "Space mark", "Tab kinds"]

    def viewer_hints(self, model: ViewModel) -> list[str]:
        return ["d mark spares", "D mark all exact spares"] if model.images.is_grouped else []

    def step_side(self, across: int, down: int, browser: Browser) -> None:
        if across > 0:
            browser.change(pane=Pane.IMAGES)
        elif down:
            self.click_side(0, self.index_in(self.kinds(browser)) + down, browser)

    def click_side(self, column: int, row: int, browser: Browser) -> None:
        kinds = self.kinds(browser)
        name = kinds[max(min(row, len(kinds) - 1), 0)].name if kinds else self.kind
        browser.relist(replace(self, kind=name))

    def kinds(self, browser: Browser) -> list[KindList]:
        return _kinds(self.checked, browser.state.filter) if self.checked else []

    def index_in(self, kinds: list[KindList]) -> int:
        """Of the chosen kind, or if it has no cases, of the next one that has."""
        earlier = sum(KINDS.index(it.name) < KINDS.index(self.kind) for it in kinds)
        return min(earlier, len(kinds) - 1)


def mark_spares(browser: Browser) -> None:
    """The spare copies in the group under the cursor."""
    pager = browser.images
    group = [pager.listing[index] for index in pager.group] if pager.listing.group_starts else []
    if spares := [item.path for item in group if item.note == SPARE]:
        mark(spares, browser)
    else:
        browser.notice = "Go to a group of duplicates first."


def mark_exact_spares(browser: Browser) -> None:
    """Only exact copies are safe to take without a look."""
    kinds = browser.state.of(CheckView).kinds(browser)
    cases = [case for kind in kinds if kind.name == "exact" for case in kind.cases]
    spares = [path for case in cases for path, note in case if note == SPARE]
    passing = browser.library.search(Query(filter=browser.state.filter)).mask
    rows = zip(spares, browser.collection.rows_of(spares), strict=True)
    mark((path for path, row in rows if row != ABSENT and passing[row]), browser)


def _finish(library: Library, last_step: Any, browser: Browser) -> None:
    view = browser.state.of(CheckView)
    kinds = view.kinds(browser)
    kind = kinds[view.index_in(kinds)].name if kinds else view.kind  # the one on screen stays
    browser.change(CheckView(Checked(library, last_step.findings), kind))


def _fail(library: Library, reason: str, browser: Browser) -> None:
    browser.change(CheckView(Checked(library, trouble=reason)))


@dataclass(frozen=True, eq=False)
class KindList(ListSpec):
    name: str
    cases: list[Case]

    def listing(self, library: Library) -> Listing:
        paths, notes = zip(*(file for case in self.cases for file in case), strict=True)
        title = f"{TITLES[self.name]} · {len(self.cases):,}"
        listing = replace(Listing.of_paths(library, title, paths), notes=notes)
        if len(paths) == len(self.cases):
            return listing
        return replace(listing, group_starts=[0, *accumulate(map(len, self.cases[:-1]))])

    def open(self, library: Library, last_spec: ListSpec | None, last: Pager | None) -> Pager:
        """Newer findings of the same kind leave the cursor on its image."""
        if last and isinstance(last_spec, KindList) and last_spec.name == self.name:
            return last.showing(self.listing(library))
        return super().open(library, last_spec, last)

    def follow(self, library: Library, pager: Pager, *, hold: bool) -> Pager:
        """Only the next check can tell what the change means."""
        return pager


@lru_cache(maxsize=1)
def _kinds(checked: Checked, filter: str) -> list[KindList]:
    """The kinds that have cases. A case passes the filter if any of its images does."""
    cases = _cases(checked.findings) if checked.findings else {}
    if filter:
        passing = checked.library.search(Query(filter=filter)).mask

        def passes(case: Case) -> bool:
            rows = checked.library.collection.rows_of(path for path, _ in case)
            return bool(passing[rows[rows != ABSENT]].any() or (rows == ABSENT).all())

        cases = {name: [case for case in found if passes(case)] for name, found in cases.items()}
    return [KindList(name, found) for name, found in cases.items() if found]


def _cases(findings: Findings) -> dict[str, list[Case]]:
    cases: dict[str, list[Case]] = {name: [] for name in KINDS}
    cases["broken"] = [[(it.path, Note(it.reason))] for it in findings.broken]
    cases["leaks"] = [[(it.path, Note("here")), (it.twin, Note("twin"))] for it in findings.leaks]
    for group in findings.duplicates:
        notes = dict.fromkeys(group.paths, Note("linked")) | dict.fromkeys(group.spares, SPARE)
        cases[group.kind].append(list((notes | {group.paths[0]: BEST}).items()))
    for suspect in findings.suspects:
        cases[suspect.kind].append([(suspect.path, Note())])
    return cases
