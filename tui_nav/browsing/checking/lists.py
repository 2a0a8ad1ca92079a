"""The findings as lists of images, one for each kind."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from tui_nav.browsing.checking.checked import Checked
from tui_nav.browsing.groups import GroupPager, Groups
from tui_nav.browsing.listing import Listing, Note, Pager
from tui_nav.browsing.lists import ListSpec
from tui_nav.frozen import frozen_unique
from tui_nav.library.api import BEST, KINDS, Library, Removal, passing_paths, room_freed
from tui_nav.text import byte_size, dotted

if TYPE_CHECKING:
    from tui_nav.library.api import CopiedFolder, Finding, Findings

UNCHECKED, DISMISSED, FOLDERS = "unchecked", "dismissed", "folders"
TITLES = {
    UNCHECKED: "Not checked",
    **{it.name: it.title for it in sorted(KINDS.values(), key=lambda it: not it.is_usual)},
    DISMISSED: "Dismissed",
}
KEPT = "kept"


def has_spares(kind: str) -> bool:
    """Whether removing what it lists loses nothing, so that a key may mark all that."""
    return kind in KINDS and KINDS[kind].is_fault


class Row(NamedTuple):
    """A finding in a list, which may mix kinds."""

    kind: str
    finding: Finding

    @property
    def folder(self) -> CopiedFolder | None:
        return cast("CopiedFolder", self.finding) if self.kind == FOLDERS else None


@frozen_unique
class KindList(ListSpec):
    name: str
    title: str
    rows: Sequence[Row]
    kept: frozenset[Path]
    spares: Sequence[Removal] = ()  # all of the kind that pass the filter, in copied folders too

    def keeping(self, path: Path) -> Path | None:
        """The file itself or the folder around it that the user has said to keep."""
        return next((it for it in (path, *path.parents) if it in self.kept), None)

    @cached_property
    def groups(self) -> Groups:
        return Groups.of_sizes(list(map(len, self._files)))

    def at_finding(self, number: int, pager: Pager) -> Pager:
        return pager.at(self.groups[min(max(number, 0), len(self.rows) - 1)].start)

    def index_of(self, path: Path) -> int | None:
        """Of the file, or of the side of a copied folder that it is on."""
        for number, (row, files) in enumerate(zip(self.rows, self._files, strict=True)):
            sides = [[it] for it, _ in files]
            if folder := row.folder:
                sides = [list(folder.originals.values()), list(folder.originals)]
            if found := [at for at, side in enumerate(sides) if path in side]:
                return self.groups[number][found[0]]
        return None

    def listing(self, library: Library) -> Listing:
        files = [file for group in self._files for file in group]
        notes = [
            Note(KEPT, True) if self.kept and self.keeping(path) else Note(note, note == BEST)
            for path, note in files
        ]
        listing = Listing.of_paths(library, self.title, [path for path, _ in files])
        return replace(listing, notes=notes)

    def open(self, library: Library, last_spec: ListSpec | None, last: Pager | None) -> Pager:
        """Newer findings of the kind leave the cursor on its image, or on the next finding."""
        listing = self.listing(library)
        is_grouped = self.name == DISMISSED or len(listing) > len(self.rows)
        pager = GroupPager(listing, groups=self.groups) if is_grouped else Pager(listing)
        if not (
            last and last.item and isinstance(last_spec, KindList) and last_spec.name == self.name
        ):
            return pager
        if (index := listing.find(last.item.path)) is not None:
            return pager.at(index)
        return self.at_finding(last_spec.groups.number_at(last.index), pager)

    def follow(self, library: Library, pager: Pager, *, hold: bool) -> Pager:
        """Only the next check can tell what the change means."""
        return pager

    @cached_property
    def _files(self) -> list[list[tuple[Path, str]]]:
        return [it.finding.files() for it in self.rows]


class Lists(NamedTuple):
    kinds: dict[str, KindList]  # those that were found
    room: int  # that their spares take, in bytes


@lru_cache(maxsize=1)
def lists_of(checked: Checked | None, filter: str) -> Lists:
    """A finding passes the filter if any of its files does."""
    if not checked or not (findings := checked.findings):
        return Lists({}, 0)
    rows = _rows(findings)
    spares = {
        kind: [removal for it in findings.of(kind) for removal in it.removals]
        for kind in KINDS
        if has_spares(kind)
    }
    if filter:
        paths_of = partial(_paths, checked.library.root)
        paths = {path for some in rows.values() for it in some for path in paths_of(it)}
        paths.update(it.path for some in spares.values() for it in some)
        passing = passing_paths(checked.library.collection, filter, paths)
        rows = {
            name: [it for it in some if not passing.isdisjoint(paths_of(it))]
            for name, some in rows.items()
        }
        spares = {name: [it for it in some if it.path in passing] for name, some in spares.items()}
    kept = frozenset(findings.kept)
    kinds = {
        name: KindList(name, _title(name, some), some, kept, spares.get(name, ()))
        for name, some in rows.items()
        if some
    }
    return Lists(kinds, room_freed(it for some in spares.values() for it in some))


@lru_cache(maxsize=1)
def inside_of(folder: Path, folders: KindList, checked: Checked) -> KindList:
    """A copied folder's pictures, each beside its original; or if it is no more, all folders."""
    for finding in (it.folder for it in folders.rows):
        if finding and finding.folder == folder and checked.findings:
            copies = set(finding.concerns())
            groups = checked.findings.duplicates
            rows = [Row(it.kind, it) for it in groups if not copies.isdisjoint(it.paths[1:])]
            title = dotted(f"In {folder.name}", _tally(finding.removals))
            spares = [it for it in folders.spares if it.path in copies]
            return KindList(f"{FOLDERS} {folder}", title, rows, folders.kept, spares)
    return folders


def _rows(findings: Findings) -> dict[str, list[Row]]:
    condensed = findings.condensed()
    return {
        UNCHECKED: [Row(UNCHECKED, it) for it in findings.unchecked],
        **{kind: [Row(kind, it) for it in condensed.of(kind)] for kind in KINDS},
        DISMISSED: [Row(*it) for it in findings.dismissed],
    }


def _paths(root: Path, row: Row) -> list[Path]:
    """Those in the library, if it has any."""
    paths = [*(path for path, _ in row.finding.files()), *row.finding.concerns()]
    prefix = os.path.join(root, "")
    return [it for it in paths if os.fspath(it).startswith(prefix)] or paths


def _title(name: str, rows: Sequence[Row]) -> str:
    """The menu has the number of findings."""
    removals = [removal for it in rows for removal in it.finding.removals]
    return dotted(TITLES[name], _tally(removals) if has_spares(name) else "")


def _tally(removals: Sequence[Removal]) -> str:
    if not removals:
        return ""
    return dotted(f"{len(removals):,} can go", byte_size(room_freed(removals)))
