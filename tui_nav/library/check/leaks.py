"""Pictures that are also in another library."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_nav.imaging.formats import SUFFIXES
from tui_nav.library.check.check import Check, Indexed, in_steps
from tui_nav.library.check.files import File, Role
from tui_nav.library.check.findings import Leak, Steps
from tui_nav.library.check.matching.found import twins_across
from tui_nav.library.check.near.relation import Relation
from tui_nav.library.check.near.search import near_copies
from tui_nav.library.check.rule import MOST_TRIED, RemovalRule, Ruling


class _Source(NamedTuple):
    """The content in the other library that one of ours is like."""

    content: int
    kind: str
    score: float = 1.0
    covers: bool = False  # it has all that ours has


def find(check: Check, _: Sequence[str]) -> Steps[list[Leak]]:
    sources = yield from _sources(check)
    files = yield from check.files_of({*sources, *(it.content for it in sources.values())})
    yield from check.search_links()
    check.gaps |= _gaps(check)
    leaks = []
    for part, progress in in_steps(list(sources)):
        for content in part:
            source = sources[content]
            others = [it for it in files[source.content] if it.role == Role.AGAINST][:MOST_TRIED]
            own = [it for it in files[content] if it.role == Role.CHECKED] if others else []
            leaks += [_leak(check.rule, file, others, source) for file in own]
        yield progress
    by_path = {it.path: it for it in [*_behind_linked_folders(check), *leaks]}
    return sorted(by_path.values(), key=lambda it: os.fspath(it.path))


def _sources(check: Check) -> Steps[dict[int, _Source]]:
    is_ours, is_theirs = (check.contents.counts(it) > 0 for it in (Role.CHECKED, Role.AGAINST))
    shared = np.flatnonzero(is_ours & is_theirs).tolist()
    sources = {it: _Source(it, "exact", covers=True) for it in shared}
    theirs, ours = np.flatnonzero(is_theirs), np.flatnonzero(is_ours & ~is_theirs)
    for content, copy in (yield from near_copies(check.judge, theirs, ours)).items():
        kind = "near" if Relation.DUPLICATE in copy.relation else "twin"
        sources[content] = _Source(copy.content, kind, covers=copy.covers)
    twins = yield from twins_across(check.judge, theirs, np.setdiff1d(ours, list(sources)))
    for content, other, score in twins[["content", "other", "score"]].tolist():
        sources[content] = _Source(other, "twin", round(score, 3))
    return sources


def _leak(rule: RemovalRule, file: File, twins: list[File], source: _Source) -> Leak:
    """With the first twin that lets the file go, or else the first of all."""
    reason = "only a twin" if source.kind == "twin" else "its twin may lack something"
    outcomes = [rule.for_leak(file, it) if source.covers else reason for it in twins]
    twin, outcome = min(zip(twins, outcomes, strict=True), key=lambda it: isinstance(it[1], str))
    ruling = Ruling().add(file.path, outcome)
    return Leak(file.path, twin.path, source.kind, source.score, **ruling.fields)


def _behind_linked_folders(check: Check) -> Iterator[Leak]:
    """Where one library holds the other, a scan names a folder that both have only once."""
    ours, withheld = check.ours, "it is shared through a linked folder"
    for other in check.against:
        for here, there in _linked(check, other, ours):
            yield Leak(here, there, "exact", 1.0, withheld={here: withheld})
        for there, here in _linked(check, ours, other):
            yield Leak(here, there, "exact", 1.0, withheld={here: withheld})


def _linked(check: Check, inner: Indexed, outer: Indexed) -> Iterator[tuple[Path, Path]]:
    """The files of `inner` that the rest of `outer` links to, each by that way and by its own."""
    if not inner.lies_inside(outer):
        return
    for link, target in check.rule.links.to_folders.items():
        is_outer = link.is_relative_to(outer.root) and not link.is_relative_to(inner.root)
        if is_outer and not link.is_relative_to(target) and outer.source.takes_in(os.fspath(link)):
            paths = map(Path, inner.collection.paths(inner.collection.rows))
            reached = (it for it in paths if it.is_relative_to(target))
            yield from ((link / it.relative_to(target), it) for it in reached)


def _gaps(check: Check) -> dict[Path, str]:
    """Pictures on a disk that is not mounted may well be leaks."""
    gaps = {} if check.collection else {check.ours.root: "no images"}
    for link in sorted(check.rule.links.to_nothing):
        is_picture_or_folder = not link.suffix or link.suffix.lower() in SUFFIXES
        holders = (it for it in check.against if it.is_folder and link.is_relative_to(it.root))
        if is_picture_or_folder and any(it.source.takes_in(os.fspath(link)) for it in holders):
            gaps[link] = "a link to nothing"
    return gaps
