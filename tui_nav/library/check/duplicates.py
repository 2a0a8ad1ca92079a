"""Groups of files with the same bytes, or with the same picture saved again."""

import os
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tui_nav.library.check.check import Check, in_steps
from tui_nav.library.check.files import File, Role, distinct
from tui_nav.library.check.findings import CheckProgress, Duplicates, Steps
from tui_nav.library.check.near.groups import NearGroup
from tui_nav.library.check.near.search import near_groups
from tui_nav.library.check.preference import Preference
from tui_nav.library.check.rule import CONFLICT, RemovalRule, Ruling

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
    staying, ruling = files[:1], Ruling()
    is_conflict = rule.have_conflicting_labels(names)
    for file in files[1:]:
        ruling.add(file.path, CONFLICT if is_conflict else rule.for_spare(file, staying))
        if file.path in ruling.withheld:
            staying.append(file)
    return _finding("exact", files, ruling)


def _near(
    rule: RemovalRule, group: NearGroup, names: Mapping[int, list[File]]
) -> Duplicates | None:
    members = [it for it in group.members if names[it]]
    is_conflict = rule.have_conflicting_labels(file for it in members for file in names[it])
    ruling = Ruling()
    for member in members[1:]:
        file = names[member][0]
        covering = (it for source in group.sources(member) for it in names[source])
        ruling.add(file.path, CONFLICT if is_conflict else rule.for_spare(file, covering))
    return _finding("near", [names[it][0] for it in members], ruling)


def _finding(kind: str, files: list[File], ruling: Ruling) -> Duplicates | None:
    if len(files) < 2 or not any(Role.CHECKED in it.role for it in files):
        return None
    sizes = {it.path: (it.link_status or it.status).st_size for it in files}
    spares = [it.path for it in ruling.removals]
    spare_bytes = sum(map(sizes.__getitem__, spares))
    spans_folders = len({path.parent for path in sizes}) > 1
    return Duplicates(kind, list(sizes), spares, spare_bytes, spans_folders, **ruling.fields)
