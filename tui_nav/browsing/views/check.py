"""The Check view: the findings of `check`, one kind at a time."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.listing import Listing, Note, Pager
from tui_nav.browsing.lists import ListSpec, NamedList
from tui_nav.browsing.model import Menu, ViewModel
from tui_nav.browsing.moves.marks import mark
from tui_nav.browsing.state import Pane
from tui_nav.browsing.view import View, Work
from tui_nav.library.api import (
    ABSENT,
    BEST,
    KINDS,
    Library,
    Query,
    Removal,
    still_safe,
)
from tui_nav.text import counted

if TYPE_CHECKING:
    from tui_nav.library.api import Finding, Findings

UNCHECKED = "unchecked"
TITLES = {UNCHECKED: "Not checked"} | {kind.name: kind.title for kind in KINDS.values()}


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
    kind: str = UNCHECKED
    asked_about: frozenset[Path] = frozenset()  # marks that the user was asked about, as not spares

    def images(self, browser: Browser) -> ListSpec:
        if kinds := self.kinds(browser):
            return kinds[self.index_in(kinds)]
        if not self.checked:
            return NamedList("check", (), browser.trouble or "Checking…")
        clean = "Nothing is wrong with these images." if browser.collection else ""
        return NamedList("check", (), self.checked.trouble or browser.trouble or clean)

    def side(self, browser: Browser) -> Menu:
        kinds = self.kinds(browser)
        rows = [(TITLES[kind.name], len(kind.findings)) for kind in kinds]
        return Menu("findings", rows, self.index_in(kinds))

    def work(self, browser: Browser) -> Work | None:
        library = browser.library
        if not browser.is_indexed or (self.checked and self.checked.library is library):
            return None
        _, against, keep = browser.options
        steps = partial(library.checking, against or None, keep=keep, reread=False)
        return Work("check", steps, partial(_finish, library), partial(_fail, library))

    def hints(self, model: ViewModel) -> list[str]:
        if model.state.pane is Pane.SIDE:
            return ["arrows kind", "Enter images", *self.viewer_hints(model)]
        return [model.enter_hint, *self.viewer_hints(model), "Space mark", "Tab kinds"]

    def viewer_hints(self, model: ViewModel) -> list[str]:
        return ["d mark spares", "D mark all exact spares"] if model.images.is_grouped else []

    def warning_about(self, marked: Collection[Path], browser: Browser) -> str:
        marks = browser.state.marks.keys()
        for kind in (it for it in self.kinds(browser) if it.has_groups):
            groups = ({path for path, _ in it.files()} for it in kind.findings)
            if any(it <= marks and any(path in marked for path in it) for it in groups):
                return "Every copy of a picture is marked. Removing them all would lose it."
        return ""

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
        """Of the chosen kind, or if it was not found, of the next one that was."""
        order = list(TITLES)
        earlier = sum(order.index(it.name) < order.index(self.kind) for it in kinds)
        return min(earlier, len(kinds) - 1)


def mark_spares(browser: Browser) -> None:
    """The spare copies in the group under the cursor."""
    pager, view = browser.images, browser.state.of(CheckView)
    if not pager.listing.group_starts:
        browser.notice = "Go to a group of duplicates first."
        return
    kinds = view.kinds(browser)
    group = kinds[view.index_in(kinds)].findings[
        pager.listing.group_starts.index(pager.group.start)
    ]
    if group.removals:
        _mark_removals(group.removals, "d", browser)
    else:
        browser.notice = f"This group has no spare: {next(iter(group.withheld.values()))}."


def mark_exact_spares(browser: Browser) -> None:
    kinds = browser.state.of(CheckView).kinds(browser)
    groups = [group for kind in kinds if kind.name == "exact" for group in kind.findings]
    removals = [it for group in groups for it in group.removals]
    passing = browser.library.search(Query(filter=browser.state.filter)).mask
    rows = zip(removals, browser.collection.rows_of(it.path for it in removals), strict=True)
    _mark_removals([it for it, row in rows if row != ABSENT and passing[row]], "D", browser)


def _mark_removals(removals: Sequence[Removal], key: str, browser: Browser) -> None:
    """These marks are on their way to `rm`, and so are all others that `q` prints with them."""
    view, marks = browser.state.of(CheckView), browser.state.marks
    spares = {it.path for it in removals}
    others = {path for path, removal in marks.items() if removal is None} - spares
    if others - view.asked_about:
        browser.change(replace(view, asked_about=frozenset(others)))
        count = counted(len(others), "other image")
        browser.notice = f"q would also print {count}. {key} again marks anyway; u unmarks all."
        return
    safe = list(still_safe(removals))
    if changed := len(removals) - len(safe):
        browser.notice = (
            f"Marked {len(safe):,}, and left out {changed:,} that have changed on disk."
        )
    mark({it.path: it for it in safe}, browser)


def _finish(library: Library, last_step: Any, browser: Browser) -> None:
    view = browser.state.of(CheckView)
    kinds = view.kinds(browser)
    kind = kinds[view.index_in(kinds)].name if kinds else view.kind  # the one on screen stays
    browser.change(replace(view, checked=Checked(library, last_step.findings), kind=kind))


def _fail(library: Library, reason: str, browser: Browser) -> None:
    browser.change(CheckView(Checked(library, trouble=reason)))


@dataclass(frozen=True, eq=False)
class KindList(ListSpec):
    name: str
    findings: list[Finding]

    @property
    def has_groups(self) -> bool:
        return len(self.findings[0].files()) > 1

    def listing(self, library: Library) -> Listing:
        groups = [it.files() for it in self.findings]
        paths = [path for group in groups for path, _ in group]
        notes = [Note(note, is_good=note == BEST) for group in groups for _, note in group]
        title = f"{TITLES[self.name]} · {len(groups):,}"
        listing = replace(Listing.of_paths(library, title, paths), notes=notes)
        if not self.has_groups:
            return listing
        return replace(listing, group_starts=[0, *accumulate(map(len, groups[:-1]))])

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
    """The kinds that were found. A finding passes the filter if any of its images does."""
    if not (findings := checked.findings):
        return []
    found: dict[str, list[Finding]] = {UNCHECKED: list(findings.unchecked)}
    found |= {it: findings.of(it) for it in KINDS}
    if filter:
        passing = checked.library.search(Query(filter=filter)).mask

        def passes(finding: Finding) -> bool:
            rows = checked.library.collection.rows_of(path for path, _ in finding.files())
            return bool(passing[rows[rows != ABSENT]].any() or (rows == ABSENT).all())

        found = {name: [it for it in some if passes(it)] for name, some in found.items()}
    return [KindList(name, some) for name, some in found.items() if some]
