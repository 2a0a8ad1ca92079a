"""The twins among contents, from the catalog if these very contents have been searched before."""

from collections.abc import Callable

import numpy as np

from tui_nav.descriptor import Records, Rows
from tui_nav.library.check.judge import Judge
from tui_nav.library.check.matching.groups import groups_of
from tui_nav.library.check.matching.search import Search
from tui_nav.library.check.matching.verdict import MATCHING_VERSION
from tui_nav.library.check.steps import Steps
from tui_nav.library.refresh.work import content_digest

# `other` is the same for a group, or else the twin in `theirs`.
TWIN = np.dtype([("content", "<i4"), ("other", "<i4"), ("score", "<f4"), ("lead", "<f4")])

_Found = list[tuple[int, int, float, float]]


def twins_within(judge: Judge, contents: Rows) -> Steps[Records]:
    """A TWIN for each member of a group."""

    def find(search: Search) -> Steps[_Found]:
        yield from search.within()
        groups = yield from groups_of(search)
        return [
            (it, group[0].picture, score, lead) for group in groups for it, score, lead in group
        ]

    return _remembered(judge, contents, 0, find if len(contents) > 1 else None)


def twins_across(judge: Judge, theirs: Rows, ours: Rows) -> Steps[Records]:
    """A TWIN for each of ours that has one among theirs."""

    def find(search: Search) -> Steps[_Found]:
        yield from search.across(len(theirs))
        return [
            (it, other, verdict.score, verdict.lead)
            for it, twins in search.links.twins_of.items()
            for other, verdict in twins.items()
            if it >= len(theirs)
        ]

    contents = np.concatenate([theirs, ours])
    return _remembered(judge, contents, len(theirs), find if len(theirs) and len(ours) else None)


def _remembered(
    judge: Judge, contents: Rows, theirs: int, find: Callable[[Search], Steps[_Found]] | None
) -> Steps[Records]:
    if not find:
        return np.zeros(0, TWIN)
    digests = judge.contents.digests(contents)
    key = content_digest(b"".join([f"{MATCHING_VERSION} {theirs} ".encode(), *digests]))
    stored = judge.catalog.outcome(key)
    if stored is None:
        unanswered = judge.unanswered
        stored = np.array((yield from find(Search(judge, contents))), TWIN).tobytes()
        if judge.unanswered == unanswered:
            judge.catalog.add_outcome(key, stored)
    twins = np.frombuffer(stored, TWIN).copy()
    twins["content"], twins["other"] = contents[twins["content"]], contents[twins["other"]]
    return twins
