"""Moves that decide on findings: marking spares, keeping a file, dismissing a finding."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.checking.checked import spare_kinds
from tui_nav.browsing.checking.lists import (
    DISMISSED,
    TITLES,
    UNCHECKED,
    KindList,
    has_spares,
)
from tui_nav.browsing.checking.sheet import Sheet
from tui_nav.browsing.moves.marks import mark
from tui_nav.browsing.spares import sound_marks
from tui_nav.browsing.views.check import CheckView, reveal, show_findings, unmark_former_spares
from tui_nav.errors import QueryError, TuiNavError
from tui_nav.library.api import Removal, room_freed
from tui_nav.text import byte_size, counted

FEW = 20_000  # among so many images, judging the spares takes no longer than a key may


def mark_spares(browser: Browser) -> None:
    """Those of the finding under the cursor."""
    _judge_spares(browser)
    sheet = _sheet(browser)
    kind, finding = sheet.row
    _refuse_unless_listed(kind, sheet.kind)
    if not finding.removals:
        why = next(iter(finding.withheld.values()), "")
        raise QueryError(f"Nothing here is safe to remove: {why}.")
    _mark_removals(finding.removals, "d", browser)


def mark_all_spares(browser: Browser) -> None:
    """Those of the kind that is shown, as far as they pass the filter."""
    _judge_spares(browser)
    sheet = _sheet(browser)
    _refuse_unless_listed(sheet.row.kind, sheet.kind)
    if not sheet.kind.spares:
        raise QueryError("Nothing in this list is safe to remove.")
    _mark_removals(sheet.kind.spares, "D", browser)


def keep(browser: Browser) -> None:
    """The file under the cursor; then its folder; then neither."""
    sheet, item = _sheet(browser), browser.item
    assert item
    before = sheet.kind.keeping(item.path)
    after = _next_to_keep(item.path, before, sheet, browser.library.root)
    _answer_keep(sheet, after, before, browser)
    reveal(item.path, browser)
    if after == item.path and after.parent != browser.library.root:
        browser.notice = f"Keeping this copy. K again keeps all of {item.path.parent.name}/."
    elif after:
        browser.notice = f"Keeping {after.name}. K again takes that back."
    elif before:
        browser.notice = f"No longer keeping {before.name}."


def dismiss(browser: Browser) -> None:
    """The finding under the cursor is wrong; or if it was dismissed, it is right after all."""
    sheet = _sheet(browser)
    (kind, finding), answers = sheet.row, sheet.checked.library.answers()
    if kind == UNCHECKED:
        raise QueryError("What could not be checked cannot be dismissed.")
    if sheet.kind.name == DISMISSED:
        answers.restore(kind, finding)
        notice = f"It is back under {TITLES[kind]}."
    else:
        answers.dismiss(kind, finding)
        notice = f"Dismissed, for check too. x under {TITLES[DISMISSED]} takes it back."
    show_findings(sheet.checked.as_answered(), browser)
    browser.notice = notice


def _sheet(browser: Browser) -> Sheet:
    if sheet := browser.state.of(CheckView).sheet(browser):
        return sheet
    raise QueryError("Go to a finding first.")


def _refuse_unless_listed(kind: str, shown: KindList) -> None:
    if shown.name == DISMISSED or not has_spares(kind):
        raise QueryError("Only you can tell which of these can go. Space marks one, and v a range.")


def _next_to_keep(path: Path, kept: Path | None, sheet: Sheet, root: Path) -> Path | None:
    """A folder that holds all the copies is not offered, since keeping it would leave no spare."""
    if kept:
        return path.parent if kept == path and path.parent != root else None
    if not path.is_relative_to(root):
        raise QueryError("That lies outside this library, and is never listed.")
    if not (copied := sheet.row.folder):
        return path
    if path in copied.originals:
        return copied.folder
    if copied.folder.is_relative_to(copied.inside):
        raise QueryError("These stay already. K on the other side keeps the copied folder.")
    return copied.inside


def _answer_keep(sheet: Sheet, after: Path | None, before: Path | None, browser: Browser) -> None:
    """Among many images the view's work judges the spares anew, unless `d` or `D` comes first."""
    answers = sheet.checked.library.answers()
    answers.stored.keep(after, instead_of=before)
    marks = browser.state.marks
    left = {it: marks[it] for it in marks if not (after and it.is_relative_to(after))}
    browser.change(marks=left)
    view = browser.state.of(CheckView)
    browser.change(replace(view, checked=sheet.checked.keeping(answers.kept())))
    if len(browser.collection) <= FEW:
        _judge_spares(browser)


def _judge_spares(browser: Browser) -> None:
    checked, kinds = browser.state.of(CheckView).checked, spare_kinds(browser.options)
    if not (checked and checked.is_outdated):
        return
    try:
        (last,) = deque(checked.checking(kinds, browser.options), maxlen=1)
    except TuiNavError as error:
        show_findings(checked.failed(kinds, str(error)), browser)
        raise
    assert last.findings
    show_findings(checked.after(kinds, last.findings), browser)


def _mark_removals(removals: Sequence[Removal], key: str, browser: Browser) -> None:
    """These marks are on their way to `rm`, and so are all others that `q` prints with them."""
    unmark_former_spares(browser)  # Esc may have brought some back
    view, marks = browser.state.of(CheckView), browser.state.marks
    spares = {it.path for it in removals}
    others = {path for path, removal in marks.items() if removal is None} - spares
    if others - view.asked_about:
        browser.change(replace(view, asked_about=frozenset(others)))
        count = counted(len(others), "other image")
        browser.notice = f"q would also print {count}. {key} again marks anyway; u unmarks all."
        return
    tags = browser.library.tags  # some may have been given since the check
    untagged = (it for it in removals if not it.kept or tags.are_all_with(it.kept, of=it.path))
    safe = sound_marks({it.path: it for it in untagged}, browser.library)
    if changed := len(spares) - len(safe):
        browser.notice = f"Marked {len(safe):,}, and left out {changed:,} that changed meanwhile."
    warning = browser.notice
    mark(safe, browser)
    if not warning and not view.warning_about(spares, browser):
        room = byte_size(room_freed(filter(None, browser.state.marks.values())))
        browser.notice = f"Marked {counted(len(safe), 'spare')}. All that are marked free {room}."
