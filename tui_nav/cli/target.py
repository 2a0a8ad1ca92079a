"""The library that a command works on, and its paths spelled as the user spells them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from tui_nav.cli.lists import STANDARD_INPUT, named_images
from tui_nav.cli.output import note
from tui_nav.cli.progress import progress_bar
from tui_nav.descriptor import Rows
from tui_nav.extras import how_to_install
from tui_nav.library.api import Collection, Failure, Library, Report, locate, meant
from tui_nav.text import counted

if TYPE_CHECKING:
    from tui_nav.cli.options import Scope


class Target:
    def __init__(self, folder: str, exclude: Sequence[str], *, hidden: bool) -> None:
        self.folder = folder
        given = named_images(folder)
        self.library = Library.open(given, exclude=exclude, hidden=hidden)
        self._listed = [] if isinstance(given, str) else given
        self._root = os.path.join(self.library.root, "")
        self._typed_root = os.path.join(meant(folder), "")

    def spell(self, path: str | os.PathLike[str]) -> str:
        """A path of the library as it was listed, or starting with its folder as that was typed."""
        absolute = os.fspath(path)
        if self.folder != STANDARD_INPUT and absolute.startswith(self._root):
            return self._typed_root + absolute.removeprefix(self._root)
        if absolute in self._spellings:
            return self._spellings[absolute]
        end = len(absolute)
        while (end := absolute.rfind("/", 0, end)) >= 0:
            if (typed := self._spellings.get(absolute[: end + 1])) is not None:
                return typed + absolute[end + 1 :]
        return absolute

    def spell_rows(self, collection: Collection, rows: Rows) -> list[str]:
        if self.folder == STANDARD_INPUT:
            return list(map(self.spell, collection.paths(rows)))
        return collection.paths(rows, self._typed_root)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """What was listed, by absolute path. With a slash, a folder stands for what is in it."""
        spellings: dict[str, str] = {}
        links: dict[str, str] = {}
        for typed in reversed(self._listed):
            spellings[locate(typed)] = typed
            if self.library.source.folders and os.path.isdir(typed):
                real, prefix = os.path.realpath(typed), os.path.join(typed, "")
                spellings[os.path.join(locate(typed), "")] = prefix
                links |= {real: typed, os.path.join(real, ""): prefix}
        return links | spellings

    def index(
        self,
        *,
        jobs: int | None = None,
        rebuild: bool = False,
        scheduler: str | None = None,
        subjects: bool = False,
    ) -> Report:
        with progress_bar() as show:
            report = self.library.index(
                jobs=jobs, rebuild=rebuild, scheduler=scheduler, subjects=subjects, on_progress=show
            )
        if report.missing_extras:
            note(f"some files were skipped: to read them, {how_to_install(*report.missing_extras)}")
        return report

    def tell_skipped(self) -> None:
        if skipped := self.library.collection.skipped:
            note(f"skipped {counted(len(skipped), 'file')}: {skipped}")

    def tell_failures(self, failed: Sequence[Failure], command: str) -> None:
        """On one line, which names the command that lists them all."""
        if failed:
            more = len(failed) - 1
            others = f", and {more:,} more that `tui-nav {command}` lists" if more else ""
            note(f"cannot read {self.spell(failed[0].path)} ({failed[0].reason}){others}")


@contextmanager
def opened(
    folder: str, scope: Scope, *, tell_failures: bool = True, tell_empty: bool = True
) -> Iterator[Target]:
    """The library, brought up to date unless the user said not to."""
    target = Target(folder, scope.exclude, hidden=scope.hidden)
    with target.library:
        failed = [] if scope.no_refresh else target.index().failed
        if tell_failures:
            target.tell_failures(failed, "index")
        if tell_empty and not len(target.library):
            where = "the list on standard input" if folder == STANDARD_INPUT else folder
            advice = ": try without --no-refresh" if scope.no_refresh else ""
            note(f"no images in {where}{advice}")
        yield target
        target.tell_skipped()
