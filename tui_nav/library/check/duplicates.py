"""Groups of files with the same bytes, or with the same picture saved again."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from tui_nav.library.check.check import Check
from tui_nav.library.check.files import File, Role, distinct
from tui_nav.library.check.finding import Duplicates
from tui_nav.library.check.near.groups import NearGroup
from tui_nav.library.check.near.search import near_groups
from tui_nav.library.check.preference import Preference
from tui_nav.library.check.reasons import CONFLICT
from tui_nav.library.check.removal import bytes_of
from tui_nav.library.check.rule import MOST_TRIED, RemovalRule, Ruling
from tui_nav.library.check.steps import CheckProgress, Steps, in_steps

OURS = Role.CHECKED, Role.CHECKED | Role.AGAINST


def find(check: Check, kinds: Sequence[str]) -> Steps[list[Duplicates]]:
    near = (yield from check.once(near_duplicates)) if "near" in kinds else []
    repeated = yield from check.once(identical_files)
    single = {it for group in near for it in group.members}.difference(repeated)
    names = repeated | (yield from _names(check, single))
    progress = CheckProgress(0, len(names), verb="checking")
    found = []
    for content in repeated if "exact" in kinds else ():
        found.append(_exact(check.rule, names[content]))
        yield progress  # the bytes of its files may have been read
    for group in near:
        found.append(_near(check.rule, group, names))
        yield progress
    return sorted(filter(None, found), key=lambda it: (it.kind, os.fspath(it.paths[0])))


def near_duplicates(check: Check) -> Steps[list[NearGroup]]:
    """The groups depend on the contents alone, and the Check view asks for them after each `K`."""
    memory = check.collection.memory if check.is_alone else {}
    if near_duplicates in memory:
        return list(memory[near_duplicates])
    ours, kept = check.contents.counts(*OURS), check.contents.counts(Role.KEEP)
    outside = np.flatnonzero((ours == 0) & (kept > 0))
    groups = yield from near_groups(check.judge, outside, np.flatnonzero(ours))
    if not check.judge.unanswered:
        memory[near_duplicates] = groups
    return groups


def identical_files(check: Check) -> Steps[dict[int, list[File]]]:
    """Those of each repeated content, the best first. That one leads in every kind of finding."""
    ours, kept = check.contents.counts(*OURS), check.contents.counts(Role.KEEP)
    names = yield from _names(check, np.flatnonzero((ours > 0) & (ours + kept > 1)).tolist())
    preference = Preference(check.rule, (file for files in names.values() for file in files))
    for part, progress in in_steps(list(names)):
        names |= {it: preference.best_first(names[it]) for it in part}
        yield progress
    return names


def _names(check: Check, contents: Iterable[int]) -> Steps[dict[int, list[File]]]:
    names = yield from check.files_of(contents)
    return {content: _each_once(files) for content, files in names.items()}


def _each_once(files: Iterable[File]) -> list[File]:
    """Those of the library, and those to be kept that lie outside it."""
    by_role = sorted((it for it in files if it.role != Role.AGAINST), key=lambda it: -it.role)
    return list({it.path: it for it in by_role}.values())


def _exact(rule: RemovalRule, names: list[File]) -> Duplicates | None:
    files = distinct(names)
    staying, group = files[:1], _Group(rule, files[:1], rule.have_conflicting_labels(names))
    for file in files[1:]:
        if not group.add(file, names, staying):
            staying.append(file)
    return group.finding("exact")


def _near(rule: RemovalRule, near: NearGroup, names: Mapping[int, list[File]]) -> Duplicates | None:
    members = [it for it in near.members if names[it]]
    is_conflict = rule.have_conflicting_labels(file for it in members for file in names[it])
    group = _Group(rule, [names[it][0] for it in members[:1]], is_conflict)
    for member in members[1:]:
        covering = (it for source in near.sources(member) for it in names[source])
        group.add(names[member][0], names[member], list(islice(covering, MOST_TRIED)))
    return group.finding("near")


@dataclass
class _Group:
    rule: RemovalRule
    files: list[File]  # the best first
    is_conflict: bool
    ruling: Ruling = field(default_factory=Ruling)

    def add(self, file: File, names: list[File], covering: list[File]) -> bool:
        """Whether it is a spare. Its hard links then follow, or its room would not be freed."""
        is_spare = self._judge(file, covering)
        for name in names if is_spare and file.status.st_nlink > 1 else ():
            if name is not file and name.footprint == file.footprint and name.place == name.path:
                self._judge(name, covering)
        return is_spare

    def finding(self, kind: str) -> Duplicates | None:
        if len(self.files) < 2 or not any(Role.CHECKED in it.role for it in self.files):
            return None
        paths, removals = [it.path for it in self.files], self.ruling.removals
        spares = [it.path for it in removals]
        spans_folders = len({it.parent for it in paths}) > 1
        return Duplicates(
            kind, paths, spares, bytes_of(removals), spans_folders, **self.ruling.fields
        )

    def _judge(self, file: File, covering: list[File]) -> bool:
        outcome = CONFLICT if self.is_conflict else self.rule.for_spare(file, covering)
        self.files.append(file)
        self.ruling.add(file.path, outcome)
        return not isinstance(outcome, str)
