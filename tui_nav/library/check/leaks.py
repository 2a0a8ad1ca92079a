"""Pictures that are also in another library."""

import os
from collections.abc import Sequence

import numpy as np

from tui_nav.library.check.check import Check, in_steps
from tui_nav.library.check.files import File, Role
from tui_nav.library.check.findings import Leak, Steps
from tui_nav.library.check.near.search import Twin, near_twins
from tui_nav.library.check.rule import MOST_TRIED, RemovalRule, Ruling


def find(check: Check, _: Sequence[str]) -> Steps[list[Leak]]:
    ours, theirs = (check.contents.counts(it) > 0 for it in (Role.CHECKED, Role.AGAINST))
    twins = yield from near_twins(
        check.judge, np.flatnonzero(theirs), np.flatnonzero(ours & ~theirs)
    )
    twins |= {it: Twin(it, covers=True) for it in np.flatnonzero(ours & theirs).tolist()}
    files = yield from check.files_of({*twins, *(it.content for it in twins.values())})
    leaks = []
    for part, progress in in_steps(list(twins)):
        for content in part:
            twin = twins[content]
            others = [it for it in files[twin.content] if it.role == Role.AGAINST][:MOST_TRIED]
            own = [it for it in files[content] if it.role == Role.CHECKED] if others else []
            leaks += [_leak(check.rule, file, others, covered=twin.covers) for file in own]
        yield progress
    return sorted(leaks, key=lambda it: os.fspath(it.path))


def _leak(rule: RemovalRule, file: File, twins: list[File], *, covered: bool) -> Leak:
    """With the first twin that lets the file go, or else the first of all."""
    outcomes = [
        rule.for_leak(file, it) if covered else "its twin may lack something" for it in twins
    ]
    twin, outcome = min(zip(twins, outcomes, strict=True), key=lambda it: isinstance(it[1], str))
    return Leak(file.path, twin.path, **Ruling().add(file.path, outcome).fields)
