"""Folders whose every picture is also in another folder."""

import filecmp
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tui_nav.imaging.formats import SUFFIXES
from tui_nav.library.check.check import Check, Indexed
from tui_nav.library.check.finding import CopiedFolder, Duplicates
from tui_nav.library.check.steps import Steps, in_steps
from tui_nav.library.collection import ABSENT
from tui_nav.library.refresh.scan import LITTER
from tui_nav.library.report import failures_of

LEAST_IMAGES = 2  # one is told as well by its group
MOST_HOMES = 16  # of a picture's other copies, so many are considered for `inside`


class _Held(NamedTuple):
    """What lies in a folder and below it."""

    copies: list[Path]
    others: int  # files that are no pictures of the library


def copied_folders(check: Check, groups: Sequence[Duplicates]) -> Steps[list[CopiedFolder]]:
    """None holds the best copy of any picture, so they cannot be inside each other."""
    better = _better_files(groups)
    tree = _Tree(check.ours, better)
    topmost: dict[Path, _Held] = {}
    for part, progress in in_steps(tree.candidates):
        for folder in part:
            if topmost.keys().isdisjoint(folder.parents) and (held := tree.held_in(folder)):
                topmost |= {folder: held} if len(held.copies) >= LEAST_IMAGES else {}
            yield progress
    copies = {path for held in topmost.values() for path in held.copies}
    removals = {it.path: it for group in groups for it in group.removals}
    withheld = {path: why for group in groups for path, why in group.withheld.items()}
    found = []
    for folder, (paths, others) in topmost.items():
        staying = {path: [it for it in better[path] if it not in copies] for path in sorted(paths)}
        inside = _deepest_with_one_of_each(staying.values())
        originals = {
            path: next(it for it in some if it.is_relative_to(inside))
            for path, some in staying.items()
        }
        found.append(
            CopiedFolder(
                folder,
                inside,
                len(paths),
                originals=originals,
                others=others,
                removals=[removals[it] for it in originals if it in removals],
                withheld={it: withheld[it] for it in originals if it in withheld},
            )
        )
        yield progress
    return sorted(found, key=lambda it: (-it.images, it.folder))


def _better_files(groups: Sequence[Duplicates]) -> dict[Path, list[Path]]:
    """For each file that is not the best of its picture, the files that have all that it has."""
    identical = {
        path: group.paths[:MOST_HOMES]
        for group in groups
        if group.kind == "exact"
        for path in group.paths
    }
    covering = {
        it.path: it.kept for group in groups if group.kind == "near" for it in group.removals
    }
    better = {}
    for path in {*identical, *covering}:
        files = list(identical.get(path, [path]))
        best = files[0]
        while kept := covering.get(best):
            files[:0] = identical.get(kept, [kept])
            best = files[0]
        if best != path:
            better[path] = files
    return better


def _deepest_with_one_of_each(copies: Iterable[Sequence[Path]]) -> Path:
    homes = list(dict.fromkeys(tuple(it.parent for it in some) for some in copies))
    above = ({it for folder in folders for it in (folder, *folder.parents)} for folders in homes)
    best = homes[0][0]
    return min(
        set.intersection(*above), key=lambda it: (not best.is_relative_to(it), -len(it.parts), it)
    )


class _Tree:
    """It looks at the disk, where a folder may hold pictures that the library leaves out."""

    def __init__(self, ours: Indexed, better: dict[Path, list[Path]]) -> None:
        self._ours = ours
        self._names: dict[Path, dict[str, Path]] = defaultdict(dict)
        for path in better:
            self._names[path.parent][path.name] = path
        self._better = better
        self._damaged = {it.path for it in failures_of(ours.collection) if it.is_damaged}
        self._own = cache(self._list)

    @property
    def candidates(self) -> list[Path]:
        """The folders of the library with a lesser copy in or below them, the outer ones first."""
        folders = {it for folder in self._names for it in (folder, *folder.parents)}
        return sorted(it for it in folders if it.is_relative_to(self._ours.root))

    def held_in(self, top: Path) -> _Held | None:
        """None if it has a picture of its own, or may have."""
        copies, others, unvisited = [], 0, [top]
        while unvisited:
            if (own := self._own(unvisited.pop())) is None:
                return None
            copies += own[0].copies
            others += own[0].others
            unvisited += own[1]
        return _Held(copies, others)

    def _list(self, folder: Path) -> tuple[_Held, list[Path]] | None:
        """What lies right in it, and its subfolders."""
        copies = self._names.get(folder, {})
        subfolders, others = [], 0
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.name in copies or os.fsencode(entry.name) in LITTER:
                        continue
                    if entry.name.startswith(".") and not self._ours.source.hidden:
                        others += entry.is_dir()
                    elif entry.is_dir(follow_symlinks=False):
                        subfolders.append(Path(entry))
                    elif entry.is_dir() or self._is_own_picture(Path(entry)):
                        return None
                    else:
                        others += 1
        except OSError:
            return None
        return _Held(list(copies.values()), others), subfolders

    def _is_own_picture(self, file: Path) -> bool:
        if self._ours.collection.rows_of([file])[0] != ABSENT:
            return True
        if file.suffix.lower() not in SUFFIXES or file in self._damaged:
            return False
        return not any(self._equals_beside_originals(file))

    def _equals_beside_originals(self, file: Path) -> Iterator[bool]:
        """A file that was not read or not scanned has often been copied along with the rest."""
        neighbors = self._names.get(file.parent, {}).values()
        for home in {self._better[it][0].parent for it in neighbors} - {file.parent}:
            with suppress(OSError):
                yield filecmp.cmp(file, home / file.name, shallow=False)
