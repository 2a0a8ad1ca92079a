"""Files that give no picture."""

from collections.abc import Sequence

from tui_nav.library.check.check import Check
from tui_nav.library.check.finding import Broken
from tui_nav.library.check.reasons import CHANGED
from tui_nav.library.check.removal import Removal, present_digest
from tui_nav.library.check.rule import Ruling
from tui_nav.library.check.steps import Steps, in_steps
from tui_nav.library.report import Failure, failures_of


def find(check: Check, _: Sequence[str]) -> Steps[list[Broken]]:
    failures, found = failures_of(check.collection), []
    check.broken = {it.path for it in failures}
    if any(it.is_damaged for it in failures):
        yield from check.search_links()
    for part, progress in in_steps(failures):
        for it in part:
            ruling = Ruling().add(it.path, _judge(check, it))
            found.append(Broken(it.path, it.reason, is_damaged=it.is_damaged, **ruling.fields))
        yield progress
    return found


def _judge(check: Check, failure: Failure) -> Removal | str:
    if not failure.is_damaged:
        return "it may be sound"
    # The verdict must be on the bytes that are there now: a download may have been completed.
    digest = present_digest(failure.path) or b""
    known = check.catalog.recall_pictures([digest]).get(digest)
    file = check.disk.file(failure.path, digest)
    return check.rule.for_faulty(file) if file and known and known.reason else CHANGED
