"""Pictures that are also in another library, or without one, in a later split of the data set."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import Rows
from tui_nav.imaging.formats import SUFFIXES
from tui_nav.imaging.signatures import HEAD_BYTES, is_pointer, starts_like_picture
from tui_nav.library.check.check import Check, Indexed
from tui_nav.library.check.files import File, Role
from tui_nav.library.check.finding import Leak
from tui_nav.library.check.judge import Judge
from tui_nav.library.check.matching.found import twins_across
from tui_nav.library.check.near.relation import Relation
from tui_nav.library.check.near.search import near_copies
from tui_nav.library.check.rule import MOST_TRIED, RemovalRule, Ruling
from tui_nav.library.check.steps import Steps, in_steps
from tui_nav.library.dataset import folders_of, later_splits
from tui_nav.library.refresh.scan import takes_in
from tui_nav.library.report import Failure, failures_of

_Split = dict[Path, Rows]  # the images in each of its folders


class _Source(NamedTuple):
    """The content on the other side that one of ours is like."""

    content: int
    kind: str
    score: float = 1.0
    covers: bool = False  # it has all that ours has


def find(check: Check, _: Sequence[str]) -> Steps[list[Leak]]:
    yield from check.search_links()
    leaks = yield from (_in_other_libraries if check.against else _between_splits)(check)
    return sorted({it.path: it for it in leaks}.values(), key=lambda it: os.fspath(it.path))


def _in_other_libraries(check: Check) -> Steps[list[Leak]]:
    ours, theirs = (
        np.flatnonzero(check.contents.counts(it)) for it in (Role.CHECKED, Role.AGAINST)
    )
    sources = yield from _sources(check.judge, ours, theirs)
    files = yield from check.files_of({*sources, *(it.content for it in sources.values())})
    if not check.collection:
        check.gaps[check.ours.root] = "no images"
    for other in check.against:
        check.gaps |= _gaps(check, other, other.root)
    leaks = []
    for part, progress in in_steps(list(sources)):
        for content in part:
            source = sources[content]
            others = [it for it in files[source.content] if it.role == Role.AGAINST][:MOST_TRIED]
            own = [it for it in files[content] if it.role == Role.CHECKED] if others else []
            leaks += [_leak(check.rule, file, others, source) for file in own]
        yield progress
    return [*_behind_linked_folders(check), *leaks]


def _between_splits(check: Check) -> Steps[list[Leak]]:
    """None is listed: the duplicates of the same check may keep either side for the other."""
    splits, leaks = _splits(check), []
    for split, folders in splits.items():
        if not (later := later_splits(split, splits)):
            continue
        ours = _by_content(check, folders)
        theirs = _by_content(check, {k: v for it in later for k, v in splits[it].items()})
        sides = (np.array(sorted(it), np.intp) for it in (ours, theirs))
        for content, source in (yield from _sources(check.judge, *sides)).items():
            facts = Path(theirs[source.content][0]), source.kind, source.score
            for path in map(Path, ours[content]):
                why = "listed only with --against" if source.covers else _shortfall(source)
                leaks.append(Leak(path, *facts, withheld={path: why}, splits=(split, *later)))
        for other in later:
            check.gaps |= _gaps(check, check.ours, other)
        for link in later_splits(split, check.rule.links.to_nothing):
            check.gaps |= _gaps(check, check.ours, link)
    return leaks


def _splits(check: Check) -> dict[Path, _Split]:
    """A scan names a folder once, but it belongs to every split that links to it."""
    links: dict[Path, list[Path]] = defaultdict(list)
    for link, target in check.rule.links.to_folders.items():
        if not link.is_relative_to(target) and takes_in(check.ours.source, os.fspath(link)):
            links[target].append(link)
    splits: dict[Path, _Split] = defaultdict(dict)
    for folder, rows in folders_of(check.collection).items():
        real = folder.resolve() if links else folder
        above = (it for it in (real, *real.parents) if it in links)
        for name in folder, *(link / real.relative_to(it) for it in above for link in links[it]):
            if split := check.rule.layout.split_of(name):
                splits[split][name] = rows
    return splits


def _by_content(check: Check, folders: _Split) -> dict[int, list[str]]:
    rows = np.concatenate(list(folders.values()))
    homes = (os.fspath(folder) for folder, its in folders.items() for _ in its)
    contents = check.contents.of_rows(check.collection, rows).tolist()
    paths = defaultdict(list)
    for content, home, path in zip(contents, homes, check.collection.paths(rows), strict=True):
        paths[content].append(os.path.join(home, os.path.basename(path)))
    return paths


def _sources(judge: Judge, ours: Rows, theirs: Rows) -> Steps[dict[int, _Source]]:
    shared = np.intersect1d(ours, theirs).tolist()
    sources = {it: _Source(it, "exact", covers=True) for it in shared}
    ours = np.setdiff1d(ours, theirs)
    for content, copy in (yield from near_copies(judge, theirs, ours)).items():
        kind = "near" if Relation.DUPLICATE in copy.relation else "twin"
        sources[content] = _Source(copy.content, kind, covers=copy.covers)
    twins = yield from twins_across(judge, theirs, np.setdiff1d(ours, list(sources)))
    for content, other, score in twins[["content", "other", "score"]].tolist():
        sources[content] = _Source(other, "twin", round(score, 3))
    return sources


def _leak(rule: RemovalRule, file: File, twins: list[File], source: _Source) -> Leak:
    """With the first twin that lets the file go, or else the first of all."""
    outcomes = [rule.for_leak(file, it) if source.covers else _shortfall(source) for it in twins]
    twin, outcome = min(zip(twins, outcomes, strict=True), key=lambda it: isinstance(it[1], str))
    ruling = Ruling().add(file.path, outcome)
    return Leak(file.path, twin.path, source.kind, source.score, **ruling.fields)


def _shortfall(source: _Source) -> str:
    return "only a twin" if source.kind == "twin" else "its twin may lack something"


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
        if is_outer and not link.is_relative_to(target) and takes_in(outer.source, os.fspath(link)):
            paths = map(Path, inner.collection.paths(inner.collection.rows))
            reached = (it for it in paths if it.is_relative_to(target))
            yield from ((link / it.relative_to(target), it) for it in reached)


def _gaps(check: Check, other: Indexed, folder: Path) -> dict[Path, str]:
    """Pictures on the other side that cannot be seen. Any of ours may be one of them."""
    gaps = {it.path: it.reason for it in failures_of(other.collection) if _hides_a_picture(it)}
    for link in sorted(check.rule.links.to_nothing) if other.is_folder else ():
        is_picture_or_folder = not link.suffix or link.suffix.lower() in SUFFIXES
        is_scanned = link.is_relative_to(folder) and takes_in(other.source, os.fspath(link))
        if is_picture_or_folder and is_scanned:
            gaps[link] = "a link to nothing"  # as to a disk that is not mounted
    return {
        path: why
        for path, why in gaps.items()
        if path.is_relative_to(folder) and path not in check.broken
    }


def _hides_a_picture(failure: Failure) -> bool:
    """A cut file or a Git LFS pointer does, unlike an empty file or a server's error page."""
    head = b""
    if failure.path.is_file():
        with suppress(OSError), failure.path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    return starts_like_picture(head) if failure.is_damaged else is_pointer(head)
