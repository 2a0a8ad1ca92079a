"""The Check view: the findings of `check`, one kind at a time."""

from __future__ import annotations

from collections.abc import Collection, Generator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.checking.checked import LABELS, TWINS, Checked, Pair, spare_kinds
from tui_nav.browsing.checking.lists import (
    DISMISSED,
    FOLDERS,
    TITLES,
    UNCHECKED,
    KindList,
    has_spares,
    inside_of,
    lists_of,
)
from tui_nav.browsing.checking.sheet import Sheet
from tui_nav.browsing.lists import ListSpec, NamedList
from tui_nav.browsing.model import Box, Menu, Remark, ViewModel
from tui_nav.browsing.state import Pane
from tui_nav.browsing.view import View, Work
from tui_nav.frozen import frozen
from tui_nav.library.api import KINDS, SUBJECT, Progress, Query
from tui_nav.model.location import is_installed
from tui_nav.text import byte_size, counted

if TYPE_CHECKING:
    from tui_nav.library.api import LabelBasis

CHECK = "check"  # the job
NOT_RUN = "not run"  # in place of a count


@frozen
class CheckView(View):
    name = "Check"
    panes = (Pane.SIDE, Pane.IMAGES)
    side_kind = Menu

    checked: Checked | None = None  # it stays on screen while a changed library is checked again
    kind: str = UNCHECKED
    opened: Path | None = None  # the copied folder whose pictures are listed
    wants_labels: bool = False
    asked_about: frozenset[Path] = frozenset()  # marks that the user was asked about, as not spares

    def images(self, browser: Browser) -> ListSpec:
        title = TITLES[self.chosen(browser)] if self._counts(browser) else "check"
        return self.shown_list(browser) or NamedList(title, (), self._advice(browser))

    def side(self, browser: Browser) -> Menu:
        counts, chosen = self._counts(browser), self.chosen(browser)
        remarks = []
        if room := lists_of(self.checked, browser.state.filter).room:
            remarks.append(Remark(f"{byte_size(room)} can be freed", ()))
        if chosen == LABELS and (basis := self._label_basis()):
            remarks.append(Remark(f"Judged by {basis.method}", _about(basis, browser)))
        if sheet := self.sheet(browser):
            remarks += sheet.remarks()
        rows = [(TITLES[name], count) for name, count in counts.items()]
        return Menu("findings", rows, list(counts).index(chosen) if counts else 0, remarks)

    def boxes(self, browser: Browser) -> Sequence[Box] | None:
        sheet = self.sheet(browser)
        return sheet.boxes() if sheet else None

    def work(self, browser: Browser) -> Work | None:
        if self.checked and self.checked.is_outdated:
            kinds = spare_kinds(browser.options)
            return _checking("spares", self.checked, kinds, browser)._replace(is_hurried=True)
        if browser.is_indexed and CHECK not in browser.progress:
            checked = self.checked.of(browser.library) if self.checked else Checked(browser.library)
            if self.wants_labels and not (LABELS in checked.done and browser.background):
                checked = checked.with_subjects_of(browser.latest)
            if kinds := checked.next_stage(browser.options, with_labels=self.wants_labels):
                return _checking(CHECK, checked, kinds, browser)
        sheet = self.sheet(browser)
        if sheet and (pairs := [it for it in sheet.pairs() if it not in sheet.checked.differences]):
            compare = partial(_compare, sheet.checked, pairs[0])
            fail = partial(_not_compared, sheet.checked, pairs[0])
            return Work("comparison", compare, lambda *_: None, fail, is_hurried=True)
        return None

    def wish(self, browser: Browser) -> Query:
        is_wanted = self.wants_labels and is_installed()
        return Query(method=SUBJECT) if is_wanted else super().wish(browser)

    def hints(self, model: ViewModel) -> list[str]:
        kind = _kind_in(model)
        if not model.images.count:
            offer = ["Enter look"] if kind == LABELS and not self.wants_labels else []
            return [*offer, "arrows kind", "/ filter"]
        if model.state.pane is Pane.SIDE:
            spares = ["D mark all spares"] if has_spares(kind) else []
            return ["arrows kind", "Enter images", *spares, "/ filter"]
        enter = "Enter open" if kind == FOLDERS and not self.opened else model.enter_hint
        back = ["Esc folders"] if self.opened else []
        following = ["] next group"] if model.boxes else []
        own = self.viewer_hints(model)
        keys = [*own, enter, "Space mark"] if has_spares(kind) else ["Space mark", *own, enter]
        return [*back, *keys, *following, "Tab kinds", "/ filter"]

    def viewer_hints(self, model: ViewModel) -> list[str]:
        if (kind := _kind_in(model)) not in KINDS:
            return ["x take back"] if kind == DISMISSED else []
        if has_spares(kind):
            every = [] if model.state.zoom else ["D all"]
            return ["d spares", *every, "K keep", "x dismiss"]
        return ["x dismiss", "e move there" if kind == LABELS else "K keep"]

    def warning_about(self, marked: Collection[Path], browser: Browser) -> str:
        if not (findings := self.checked and self.checked.findings):
            return ""
        marks = browser.state.marks.keys()
        for finding in findings.of("exact", "near", "leaks", TWINS):
            group = finding.concerns()
            if all(it in marks for it in group) and any(it in marked for it in group):
                return "Every copy of a picture is marked. Removing them all would lose it."
        shown, by_hand = self.shown_list(browser), [it for it in marked if it in marks]
        by_hand = [it for it in by_hand if not browser.state.marks[it]]
        if shown and any(map(shown.keeping, by_hand)):
            return "You have marked a file that you said to keep."
        if shown and by_hand and shown.name == FOLDERS:
            return "That marks one picture. d marks all the spares in the copied folder."
        return ""

    def folder_for(self, images: Collection[Path], browser: Browser) -> Path | None:
        wrong = self.checked.findings.labels if self.checked and self.checked.findings else []
        suggested = {it.path: it.suggested_folder for it in wrong if it.path in images}
        folders = set(map(suggested.get, images))
        return folders.pop() if len(folders) == 1 else None

    def enter(self, browser: Browser) -> None:
        sheet = self.sheet(browser)
        if sheet and sheet.kind.name == FOLDERS and sheet.row.folder:
            browser.relist(replace(self, opened=sheet.row.folder.folder))
        else:
            super().enter(browser)

    def back(self, browser: Browser) -> None:
        """Closing a folder is no step of the history, which would bring back older findings."""
        if self.opened and (item := browser.item):
            browser.relist(replace(self, opened=None))
            reveal(item.path, browser)
        else:
            super().back(browser)

    def enter_side(self, browser: Browser) -> None:
        if self.chosen(browser) == LABELS and not self.wants_labels:
            browser.change(replace(self, wants_labels=True, kind=LABELS))
        super().enter_side(browser)

    def step_side(self, across: int, down: int, browser: Browser) -> None:
        if across > 0:
            self.enter_side(browser)
        elif down and (names := list(self._counts(browser))):
            self.click_side(0, names.index(self.chosen(browser)) + down, browser)

    def click_side(self, column: int, row: int, browser: Browser) -> None:
        if 0 <= row < len(names := list(self._counts(browser))):
            browser.relist(replace(self, kind=names[row], opened=None))

    def wider(self, browser: Browser) -> None:
        _step_finding(-1, browser)

    def narrower(self, browser: Browser) -> None:
        _step_finding(1, browser)

    def chosen(self, browser: Browser) -> str:
        """The chosen kind, or if it was not found, the next one that was, or else the last."""
        names, order = list(self._counts(browser)), list(TITLES)
        if self.kind in names or not names:
            return self.kind
        found = lists_of(self.checked, browser.state.filter).kinds.keys() - {DISMISSED}
        names = [it for it in names if it in found] or names[:1]
        return next((it for it in names if order.index(it) > order.index(self.kind)), names[-1])

    def shown_list(self, browser: Browser) -> KindList | None:
        found = lists_of(self.checked, browser.state.filter).kinds.get(self.chosen(browser))
        if found and found.name == FOLDERS and self.opened and self.checked:
            return inside_of(self.opened, found, self.checked)
        return found

    def sheet(self, browser: Browser) -> Sheet | None:
        shown = None if browser.state.listed_marks else self.shown_list(browser)
        if not shown or not self.checked:
            return None
        return Sheet(self.checked, shown, browser.images, browser.state.marks)

    def _counts(self, browser: Browser) -> dict[str, int | str]:
        """The rows of the menu: the kinds that were found, and those that may yet be."""
        if not self.checked or not self.checked.findings:
            return {}
        found = lists_of(self.checked, browser.state.filter).kinds
        counts: dict[str, int | str] = {} if TWINS in self.checked.done else {TWINS: "…"}
        if self.wants_labels:
            counts[LABELS] = 0 if LABELS in self.checked.done else "…"
        elif self.checked.has_folders:
            counts[LABELS] = NOT_RUN
        counts |= {name: len(it.rows) for name, it in found.items()}
        return {it: counts[it] for it in TITLES if it in counts}

    def _advice(self, browser: Browser) -> str:
        checked, state = self.checked, self._counts(browser).get(self.chosen(browser))
        if browser.trouble:
            return browser.trouble
        if not checked or state == "…":
            return "Checking…"
        if not browser.collection:
            return ""
        verdict = ""
        if browser.state.filter and not lists_of(checked, browser.state.filter).kinds:
            verdict = "No finding passes the filter. / changes it, and Esc takes it back."
        elif not lists_of(checked, browser.state.filter).kinds:
            verdict = "Nothing is wrong with these images."
        if state == NOT_RUN:
            offer = "If each folder is a class, Enter looks for images that belong in another."
            return f"{verdict} {offer}".strip()
        basis = self._label_basis()
        return verdict or (
            "No label looks wrong." if basis and basis.judged else "No label was judged."
        )

    def _label_basis(self) -> LabelBasis | None:
        return self.checked.findings.label_basis if self.checked and self.checked.findings else None


def show_findings(checked: Checked, browser: Browser) -> None:
    """The kind on screen stays."""
    view = browser.state.of(CheckView)
    was_shown = lists_of(view.checked, browser.state.filter).kinds or view.wants_labels
    view = replace(view, checked=checked, kind=view.chosen(browser) if was_shown else UNCHECKED)
    is_open = (shown := view.shown_list(browser)) and shown.name not in TITLES
    browser.change(
        replace(view, kind=view.chosen(browser), opened=view.opened if is_open else None)
    )
    if gone := unmark_former_spares(browser):
        files = counted(gone, "file that is", "files that are")
        browser.notice = f"Unmarked {files} no spare now."


def unmark_former_spares(browser: Browser) -> int:
    """Marks from two checks could each rest on the other's file. Returns how many went."""
    checked, marks = browser.state.of(CheckView).checked, browser.state.marks
    if not (checked and checked.findings and any(marks.values())):
        return 0
    listed = checked.findings.of(*filter(has_spares, KINDS))
    spares = {removal.path: removal for it in listed for removal in it.removals}
    left = {path: why and spares[path] for path, why in marks.items() if not why or path in spares}
    browser.change(marks=left)
    return len(marks) - len(left)


def reveal(path: Path, browser: Browser) -> None:
    """Have the cursor on a file, or on its copied folder, if need be under another kind."""
    view = browser.state.of(CheckView)
    shown, kinds = view.shown_list(browser), lists_of(view.checked, browser.state.filter).kinds
    for kind in filter(None, [shown, *kinds.values()]):
        if (index := kind.index_of(path)) is not None:
            if kind is not shown:
                browser.change(replace(view, kind=kind.name, opened=None))
            browser.images = browser.images.at(index)
            return


def _kind_in(model: ViewModel) -> str:
    menu = model.side
    title = menu.rows[menu.cursor][0] if isinstance(menu, Menu) and menu.rows else ""
    return next((name for name, it in TITLES.items() if it == title), UNCHECKED)


def _about(basis: LabelBasis, browser: Browser) -> list[str]:
    said = [counted(basis.judged, "image")]
    if basis.method != SUBJECT or basis.without_subject:
        better = (
            "again once the subjects are in" if browser.background else "subjects would do better"
        )
        said.append(better)
    return said


def _step_finding(step: int, browser: Browser) -> None:
    if sheet := browser.state.of(CheckView).sheet(browser):
        browser.images = sheet.kind.at_finding(sheet.number + step, sheet.pager)


def _checking(name: str, checked: Checked, kinds: Sequence[str], browser: Browser) -> Work:
    steps = partial(checked.checking, kinds, browser.options)
    return Work(name, steps, partial(_finish, checked, kinds), partial(_fail, checked, kinds))


def _finish(begun: Checked, kinds: Sequence[str], last_step: Any, browser: Browser) -> None:
    """If an answer has changed what is kept meanwhile, the spares are judged once more."""
    checked, newer = _since(begun, browser), last_step.findings
    is_outdated = list(newer.kept) != checked.library.answers().kept()
    if not (is_outdated and any(map(has_spares, kinds))):
        show_findings(checked.after(kinds, newer), browser)


def _fail(begun: Checked, kinds: Sequence[str], reason: str, browser: Browser) -> None:
    show_findings(_since(begun, browser).failed(kinds, reason), browser)


def _since(begun: Checked, browser: Browser) -> Checked:
    """What a stage began with, and the answers that were given while it ran."""
    now = browser.state.of(CheckView).checked
    return replace(now.of(begun.library), library=begun.library) if now else begun


def _compare(checked: Checked, pair: Pair) -> Generator[Progress]:
    checked.differences[pair] = checked.library.differences(*pair)
    yield Progress(1, 1, verb="comparing")


def _not_compared(checked: Checked, pair: Pair, reason: str, _: Browser) -> None:
    checked.differences[pair] = [reason]
