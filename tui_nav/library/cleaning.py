"""A list of what to keep: one image of each picture, and none that another library has."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from tui_nav.descriptor import Rows
from tui_nav.library.check.finding import Spell, Unchecked, require_complete
from tui_nav.library.check.findings import Findings
from tui_nav.library.collection import ABSENT, Collection
from tui_nav.library.dataset import Layout


@dataclass
class Cleaning:
    """It drops rows from a collection, and keeps count."""

    collection: Collection
    check: Callable[[Collection, Sequence[str]], Findings]  # for these kinds
    shared: int = 0  # dropped for being in another library
    repeated: int = 0  # dropped for a better image in this one
    conflicts: Counter[tuple[str, ...]] = field(default_factory=Counter)  # pictures by their labels
    unchecked: list[Unchecked] = field(default_factory=list)

    def drop_shared(self, others: Sequence[Path]) -> None:
        """`others` are the folders and files of the other libraries, which may lie in this one."""
        if not self.collection:
            return
        leaks = self._findings("leaks").leaks
        self._note_conflicts([it.path, it.twin] for it in leaks)
        root = self.collection.path(b"")
        inner = tuple(os.path.join(it, "") for it in others if root in it.parents and it.is_dir())
        paths = self.collection.paths(self.collection.rows) if inner else []
        inside = [Path(it) for it in paths if it.startswith(inner)]
        self.shared = self._drop(
            self.collection.rows_of([*(it.path for it in leaks), *others, *inside])
        )

    def drop_repeated(self) -> None:
        if not self.collection:
            return
        findings = self._findings("exact", "near", "twins")
        groups = [it.paths for it in findings.duplicates] + [it.paths for it in findings.twins]
        groups += self._other_names({path for group in groups for path in group})
        self._note_conflicts(_joined(groups))
        self.repeated = self._drop(
            self.collection.rows_of(it for group in groups for it in group[1:])
        )

    def require_complete(self, spell: Spell = os.fspath) -> None:
        require_complete(self.unchecked, spell)

    def _other_names(self, named: Container[Path]) -> Iterator[list[Path]]:
        """Each file with its links, which no finding names."""
        rows = self.collection.by_name(self.collection.rows)
        digests = self.collection.files["digest"][rows]
        _, contents, counts = np.unique(digests, return_inverse=True, return_counts=True)
        is_repeated, names = counts[contents] > 1, defaultdict(list)
        paths = map(Path, self.collection.paths(rows[is_repeated]))
        for content, path in zip(contents[is_repeated].tolist(), paths, strict=True):
            names[content].append(path)
        for same in names.values():
            same.sort(key=lambda it: (it not in named, it.resolve() != it))
            yield [same[0], *(it for it in same[1:] if it not in named)]

    def _findings(self, *kinds: str) -> Findings:
        findings = self.check(self.collection, kinds)
        self.unchecked += [it for it in findings.unchecked if it not in self.unchecked]
        return findings

    def _note_conflicts(self, groups: Iterable[Sequence[Path]]) -> None:
        layout = Layout()
        for group in groups:
            if len(names := sorted(set(filter(None, map(layout.label_of, group))))) > 1:
                self.conflicts[tuple(names)] += 1

    def _drop(self, rows: Rows) -> int:
        before, alive = len(self.collection), self.collection.alive.copy()
        alive[rows[rows != ABSENT]] = False
        self.collection = replace(self.collection, alive=alive)
        return before - len(self.collection)


def _joined(groups: Sequence[Sequence[Path]]) -> Iterator[list[Path]]:
    """The leader of one group may be a member of the next: copies of a crop of a photo."""
    better = {path: group[0] for group in groups for path in group[1:]}
    families = defaultdict(list)
    for path, best in better.items():
        while best in better:
            best = better[best]
        families[best].append(path)
    return ([best, *paths] for best, paths in families.items())
