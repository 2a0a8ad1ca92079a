"""One run of the checks over a library, in steps small enough to stop between."""

from collections.abc import Generator, Sequence
from contextlib import closing
from importlib import import_module
from itertools import groupby
from pathlib import Path

from tui_nav.catalog.store import Catalog
from tui_nav.errors import EmptyOtherError, FolderError
from tui_nav.library.check.answers import Answers
from tui_nav.library.check.check import Check, Indexed
from tui_nav.library.check.copied import copied_folders
from tui_nav.library.check.finding import Unchecked
from tui_nav.library.check.findings import Findings
from tui_nav.library.check.kinds import KINDS
from tui_nav.library.check.steps import CheckProgress, Steps
from tui_nav.library.refresh.index import Index
from tui_nav.library.refresh.paths import StrPath, meant
from tui_nav.library.refresh.run import Plan
from tui_nav.library.refresh.source import Source

Others = Sequence[StrPath | Indexed]


def run_checks(
    catalog: Catalog,
    ours: Indexed,
    kinds: Sequence[str],
    against: Others | None,
    keep: Others,
    *,
    answers: Answers,
    is_indexed: bool,
    reread: bool,
) -> Generator[CheckProgress]:
    others = []
    if against is not None and "leaks" in kinds:
        others = yield from _indexed(catalog, against, ours.source)
        if not others:
            raise FolderError("nothing to check against: name a folder with some images")
        if empty := next((it.root for it in others if not it.collection), None):
            raise EmptyOtherError(empty)
    kept = yield from _indexed(catalog, keep, ours.source)
    found, remembered = {}, answers.kept()
    check = Check(catalog, ours, others, kept, reread=reread, remembered=remembered)
    with closing(check):
        for field, its_kinds in groupby(_sought(kinds), lambda it: KINDS[it].field):
            find = import_module(f"{__package__}.{field}").find
            found[field] = yield from find(check, list(its_kinds))
        groups = found.get("duplicates", [])
        found["folders"] = yield from copied_folders(check, groups)
        found["duplicates"] = [it for it in groups if it.kind in kinds]
        unchecked = check.unchecked() if is_indexed else [Unchecked(ours.root, "not indexed yet")]
    images = len(ours.collection)
    findings = Findings(
        images, unchecked=unchecked, label_basis=check.label_basis, kept=remembered, **found
    )
    yield CheckProgress(images, images, verb="checking", findings=answers.applied(findings))


def _sought(kinds: Sequence[str]) -> list[str]:
    """Copied folders follow from the duplicates."""
    sought = {*kinds, "exact", "near"} - {"folders"} if "folders" in kinds else kinds
    return [it for it in KINDS if it in sought]


def _indexed(catalog: Catalog, named: Others, like: Source) -> Steps[list[Indexed]]:
    """Each folder is a library, scanned `like` ours, and so are all single files together."""
    libraries = [it for it in named if isinstance(it, Indexed)]
    paths = [it for it in named if not isinstance(it, Indexed)]
    files = [it for it in paths if Path(meant(it)).is_file()]
    folders = [it for it in paths if not Path(meant(it)).is_file()]
    for images in [*folders, files] if files else folders:
        index = Index(catalog, Source.of(images, like.exclude, like.hidden))
        with closing(index.refresh(Plan())) as steps:
            yield from (CheckProgress(it.done, it.total, it.rate) for it in steps)
        libraries.append(Indexed(index.source, index.collection))
    return libraries
