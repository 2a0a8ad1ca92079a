"""One run of the checks over a library, in steps small enough to stop between."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import TypeVar

import numpy as np

from tui_nav.catalog.store import Catalog
from tui_nav.imaging.formats import FORMATS, suffix_fits
from tui_nav.library.check.confirming import Judge
from tui_nav.library.check.contents import Contents, File, distinct
from tui_nav.library.check.copies import Steps, near_copies
from tui_nav.library.check.findings import (
    SUSPECT_KINDS,
    CheckProgress,
    Duplicates,
    Findings,
    Leak,
    Suspect,
)
from tui_nav.library.check.suspects import Norms, suspects
from tui_nav.library.collection import Collection
from tui_nav.library.entry import Entry
from tui_nav.library.report import failures_of

Item = TypeVar("Item")

STEP = 2048


def run_checks(
    catalog: Catalog, collection: Collection, other: Collection | None, kinds: Sequence[str]
) -> Generator[CheckProgress]:
    with closing(Judge(catalog)) as judge:
        duplicates = yield from _duplicates(judge, collection, kinds)
    # A squeezed copy leaks as well as any, but it is no reason to remove the original as spare.
    with closing(Judge(catalog, squared=True)) as judge:
        leaks = (yield from _leaks(judge, collection, other)) if other and "leaks" in kinds else []
    doubted = yield from _suspects(collection, [it for it in SUSPECT_KINDS if it in kinds])
    broken = failures_of(collection) if "broken" in kinds else []
    findings = Findings(len(collection), broken, duplicates, leaks, doubted)
    yield CheckProgress(findings.images, findings.images, verb="checking", findings=findings)


def _duplicates(
    judge: Judge, collection: Collection, kinds: Sequence[str]
) -> Steps[list[Duplicates]]:
    if "exact" not in kinds and "near" not in kinds:
        return []
    contents = Contents(collection, collection.rows)
    leaders = (yield from near_copies(judge, contents)) if "near" in kinds else {}
    repeated = np.flatnonzero(contents.counts > 1).tolist() if "exact" in kinds else []
    names = yield from _files_of(contents, [*{*repeated, *leaders, *leaders.values()}])
    files = {content: distinct(its_names) for content, its_names in names.items()}
    near: dict[int, list[File]] = {}
    for content, leader in leaders.items():
        if files[leader]:
            near.setdefault(leader, files[leader][:1]).extend(files[content][:1])
    groups = [("exact", files[it]) for it in repeated] + [("near", it) for it in near.values()]
    found = [_group(kind, members) for kind, members in groups if len(members) > 1]
    return sorted(found, key=lambda it: (it.kind, os.fspath(it.paths[0])))


def _group(kind: str, files: list[File]) -> Duplicates:
    paths = [it.path for it in files]
    spares = {it.path: it.size for it in files[1:] if not it.has_links}
    folders = set(map(os.path.dirname, paths))
    return Duplicates(kind, paths, list(spares), sum(spares.values()), len(folders) > 1)


def _leaks(judge: Judge, collection: Collection, other: Collection) -> Steps[list[Leak]]:
    ours, theirs = _apart(collection, other)
    twins = yield from near_copies(judge, ours, theirs)
    _, own, same = np.intersect1d(ours.digests, theirs.digests, return_indices=True)
    twins |= dict(zip(own.tolist(), same.tolist(), strict=True))
    own_files = yield from _files_of(ours, list(twins))
    other_files = yield from _files_of(theirs, list(set(twins.values())))
    # What the other library links to is a part of it, and would break it by going.
    linked = {it.identity for files in other_files.values() for it in files if it.is_link}
    # A linked folder shows our own files on the other side, where they would vouch for each other.
    # And it shows theirs on ours, where removing one would remove the twin itself.
    own_places, other_places = (
        {it.place for files in side.values() for it in files} for side in (own_files, other_files)
    )
    for side, opposite in ((own_files, other_places), (other_files, own_places)):
        for files in side.values():
            files[:] = [it for it in files if it.place == it.path or it.place not in opposite]
    leaks = []
    for content, twin in twins.items():
        for file in own_files[content]:
            found = next((it for it in other_files[twin] if it.identity != file.identity), None)
            if found and (file.is_link or file.identity not in linked):
                leaks.append(Leak(file.path, found.path))
    return sorted(leaks, key=lambda it: os.fspath(it.path))


def _apart(collection: Collection, other: Collection) -> tuple[Contents, Contents]:
    """A file that is in both libraries counts for the smaller one alone."""
    small, large = sorted([collection, other], key=len)
    rows = large.rows
    if os.path.commonpath([small.root, large.root]) in (small.root, large.root):
        shared = large.rows_of(Entry(small, row).path for row in small.rows.tolist())
        rows = np.setdiff1d(rows, shared)
    sides = Contents(small, small.rows), Contents(large, rows)
    return sides if small is collection else sides[::-1]


def _files_of(contents: Contents, chosen: list[int]) -> Steps[dict[int, list[File]]]:
    files: dict[int, list[File]] = {}
    for part, progress in _in_steps(chosen):
        files |= {content: contents.files(content) for content in part}
        yield progress
    return files


def _suspects(collection: Collection, kinds: Sequence[str]) -> Steps[list[Suspect]]:
    if not kinds or not len(collection):
        return []
    norms = Norms(collection.facts[collection.rows])
    found: dict[str, list[Suspect]] = {kind: [] for kind in kinds}
    for part, progress in _in_steps(collection.by_name(collection.rows).tolist()):
        facts = collection.facts[part]
        flags = suspects(facts, collection.miniatures[part], norms)
        if "suffix" in kinds:
            suffixes = (os.fsdecode(os.path.splitext(collection.name(row))[1]) for row in part)
            formats = (FORMATS[it] for it in facts["format"].tolist())
            flags["suffix"] = ~np.fromiter(map(suffix_fits, suffixes, formats), bool)
        for kind in kinds:
            rows = np.compress(flags[kind], part).tolist()
            found[kind] += (Suspect(Entry(collection, row).path, kind) for row in rows)
        yield progress
    return [suspect for kind in kinds for suspect in found[kind]]


def _in_steps(items: list[Item]) -> Iterator[tuple[list[Item], CheckProgress]]:
    for start in range(0, len(items), STEP):
        yield items[start : start + STEP], CheckProgress(start, len(items), verb="checking")
