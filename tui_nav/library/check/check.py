"""One check: the libraries that take part, and what all kinds of finding share."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from tui_nav.catalog.store import Catalog
from tui_nav.descriptor import Rows
from tui_nav.library.check.contents import Contents, Side
from tui_nav.library.check.files import Disk, File, Role
from tui_nav.library.check.finding import LabelBasis, Unchecked
from tui_nav.library.check.judge import Judge
from tui_nav.library.check.rule import RemovalRule
from tui_nav.library.check.steps import CheckProgress, Steps, in_steps
from tui_nav.library.collection import Collection
from tui_nav.library.refresh.scan import takes_in
from tui_nav.library.refresh.source import Source
from tui_nav.library.report import failures_of

Item = TypeVar("Item")

LEAST_SEARCHED_DEPTH = 3


class Indexed(NamedTuple):
    """A library as it was last indexed."""

    source: Source
    collection: Collection

    @property
    def root(self) -> Path:
        return Path(os.fsdecode(self.source.root))

    @property
    def is_folder(self) -> bool:
        return self.source.listed is None

    @property
    def named(self) -> list[Path]:
        """The folder, or the files and folders of the list."""
        names = [b""] if self.source.listed is None else [*self.source.listed, *self.source.folders]
        return [self.collection.path(it) for it in names]

    @property
    def homes_of_links(self) -> set[Path]:
        """Its root, unless that is the likes of /, /home or /mnt, which a list may well span."""
        if self.is_folder or len(self.root.parts) >= LEAST_SEARCHED_DEPTH:
            return {self.root}
        return {Path(*it.parts[:LEAST_SEARCHED_DEPTH]) for it in self.named}

    def lies_inside(self, other: "Indexed") -> bool:
        is_same = self.is_folder and self.root == other.root
        return other.is_folder and self.root.is_relative_to(other.root) and not is_same

    def rows_shared_with(self, other: "Indexed") -> Rows:
        theirs = map(Path, other.collection.paths(other.collection.rows))
        return np.intersect1d(self.collection.rows, self.collection.rows_of(theirs))


class Check:
    def __init__(
        self,
        catalog: Catalog,
        ours: Indexed,
        against: Sequence[Indexed],
        keep: Sequence[Indexed],
        *,
        reread: bool,
        remembered: Sequence[Path] = (),
    ) -> None:
        """`remembered` are files and folders that stay as those of `keep` do, but need no scan."""
        self.catalog, self.collection, self.disk = catalog, ours.collection, Disk()
        named = (it for images in keep for it in images.named)
        self.rule = RemovalRule(ours.root, [*named, *remembered], reread=reread)
        self.ours, self.against, self._keep = ours, against, keep
        self.gaps: dict[Path, str] = {}  # what a kind of finding could not look at, and why
        self.broken: set[Path] = set()  # those that are reported as that
        self.label_basis: LabelBasis | None = None
        self._knows_links = False
        self._judge: Judge | None = None
        self._results: dict[object, Any] = {}

    def close(self) -> None:
        if self._judge:
            self._judge.close()

    @property
    def is_alone(self) -> bool:
        """Whether no other library takes part."""
        return not (self.against or self._keep)

    @cached_property
    def contents(self) -> Contents:
        return Contents(list(self._sides()), self.disk)

    @property
    def judge(self) -> Judge:
        self._judge = self._judge or Judge(self.catalog, self.contents)
        return self._judge

    def once(self, work: Callable[["Check"], Steps[Item]]) -> Steps[Item]:
        """For what several kinds of finding need."""
        if work not in self._results:
            self._results[work] = yield from work(self)
        return cast(Item, self._results[work])

    def unchecked(self) -> list[Unchecked]:
        unread = {
            failure.path: failure.reason
            for images in (self.ours, *self.against, *self._keep)
            for failure in failures_of(images.collection)
            if failure.is_unread
        }
        uncompared = self._judge.failures if self._judge else {}
        return [Unchecked(*it) for it in (unread | uncompared | self.gaps).items()]

    def files_of(self, contents: Iterable[int]) -> Steps[dict[int, list[File]]]:
        """Ready for the rule to judge them."""
        files: dict[int, list[File]] = {}
        for part, progress in in_steps(list(contents)):
            files |= {content: self.contents.files(content) for content in part}
            yield progress
        for link in (it for names in files.values() for it in names if it.link_status):
            self.rule.links.add(link.place)
        if files:
            yield from self.search_links()
        return files

    def search_links(self) -> Steps[None]:
        """The rule needs this before it judges a file."""
        if self._knows_links:
            return
        self._knows_links = True
        for images in self.ours, *self.against, *self._keep:
            is_scanned = (
                partial(takes_in, images.source) if images is self.ours else lambda _: False
            )
            for top in images.homes_of_links:
                for _ in self.rule.links.search(top, is_scanned):
                    yield CheckProgress(0, len(self.collection), verb="looking for links")

    def _sides(self) -> Iterator[Side]:
        """A folder that holds another library does not count that one's files as its own."""
        ours, inner = self.ours, np.zeros(0, np.intp)
        for other in self.against:
            rows = other.collection.rows
            if other.lies_inside(ours):
                inner = np.union1d(inner, ours.rows_shared_with(other))
            elif ours.lies_inside(other):
                rows = np.setdiff1d(rows, other.rows_shared_with(ours))
            yield Side(other.collection, rows, Role.AGAINST)
        yield Side(ours.collection, inner, Role.CHECKED | Role.AGAINST)
        rows = ours.collection.rows
        yield Side(ours.collection, np.setdiff1d(rows, inner, assume_unique=True), Role.CHECKED)
        for other in self._keep:
            yield Side(other.collection, other.collection.rows, Role.KEEP)
