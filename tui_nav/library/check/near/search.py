"""Finding the near duplicates among distinct contents: propose, compare, group."""

from collections.abc import Mapping
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import NO_DATE, Rows
from tui_nav.imaging.formats import FORMATS
from tui_nav.library.check.contents import SAVING, Contents
from tui_nav.library.check.judge import Judge
from tui_nav.library.check.near.candidates import MOST_CANDIDATES, NOBODY, propose
from tui_nav.library.check.near.groups import NearGroup, Relations, groups_of
from tui_nav.library.check.near.relation import Relation
from tui_nav.library.check.near.trials import relate
from tui_nav.library.check.steps import Steps, checking

Choices = Mapping[int, list[int]]  # for a content, those to compare it with, in turn

# A copy whose source is not its first match is compared with more, but a crowd only with its best.
MOST_SOURCES, MOST_IN_A_GROUP = 8, 150


class Copy(NamedTuple):
    content: int
    relation: Relation  # it is the first of the two

    @property
    def covers(self) -> bool:
        return Relation.SECOND_COVERED in self.relation


def near_groups(judge: Judge, outside: Rows, ours: Rows) -> Steps[list[NearGroup]]:
    """Those from `outside` are compared with ours, but not with each other."""
    proposed = yield from _proposed(judge.contents, outside, ours)
    taken = judge.contents.column("facts", np.arange(len(judge.contents)))["taken"]
    choices = {
        content: [
            it for it in others if taken[it] == taken[content] or NO_DATE in taken[[it, content]]
        ]
        for content, others in proposed.items()
    }
    firsts = _one_frame_each(judge.contents, choices)
    relations = yield from _ask_in_turn(judge, firsts, until=Relation.DUPLICATE)
    more = _possible_sources(groups_of(relations), choices, relations)
    relations |= yield from _ask_in_turn(judge, more, until=Relation.SECOND_COVERED)
    return groups_of(relations)


def near_copies(judge: Judge, theirs: Rows, ours: Rows) -> Steps[dict[int, Copy]]:
    """For each of our contents that is like one of theirs, that one."""
    proposed = yield from _proposed(judge.contents, theirs, ours)
    # In a crowd of copies, one may have met only others of ours. It takes over their candidates.
    choices: dict[int, list[int]] = {it: [it] for it in theirs.tolist()}
    for content, others in proposed.items():
        inherited = (it for other in others for it in choices.get(other, ()))
        choices[content] = list(dict.fromkeys(inherited))[:MOST_CANDIDATES]
    choices = _one_frame_each(judge.contents, {it: choices[it] for it in proposed})
    relations = yield from _ask_in_turn(judge, choices, until=Relation.SECOND_COVERED)
    copies: dict[int, Copy] = {}
    for pair, relation in relations.items():
        copy = Copy(pair[0], relation)
        if copy.covers or (Relation.ALIKE in relation and pair[1] not in copies):
            copies[pair[1]] = copy
    return copies


def _proposed(contents: Contents, anchors: Rows, ours: Rows) -> Steps[Choices]:
    """For each of ours, in order, the most alike among the anchors and those of ours before it."""

    def comparable(some: Rows) -> Rows:
        """Only the first frame of an animation is ever seen, and only the preview of a raw file."""
        facts = contents.column("facts", some)
        is_seen_whole = ~facts["several_frames"] & (facts["format"] != FORMATS.index("RAW"))
        return some.compress(is_seen_whole)

    anchors = comparable(anchors)
    everyone = np.concatenate([anchors, comparable(ours)])
    steps = propose(partial(contents.column, "miniatures"), everyone, len(anchors))
    found = yield from checking(steps, len(everyone))
    places = np.flatnonzero((found != NOBODY).any(axis=1))
    return {int(everyone[it]): everyone[found[it][found[it] != NOBODY]].tolist() for it in places}


def _one_frame_each(contents: Contents, choices: Choices) -> dict[int, list[int]]:
    """A picture with a crowd of candidates that are all saved as it is, is a frame among frames.

    If it is a copy of one of them, then of the most alike.
    """
    saving = contents.column("facts", np.arange(len(contents)))[SAVING]

    def is_frame(content: int, others: list[int]) -> bool:
        return len(others) == MOST_CANDIDATES and bool((saving[others] == saving[content]).all())

    return {it: others[:1] if is_frame(it, others) else others for it, others in choices.items()}


def _ask_in_turn(
    judge: Judge, choices: Choices, *, until: Relation
) -> Steps[dict[tuple[int, int], Relation]]:
    """Compare each content with one of its choices after the other, until it has this relation."""
    relations: dict[tuple[int, int], Relation] = {}
    waiting = list(choices)
    for turn in count():
        pairs = [(choices[it][turn], it) for it in waiting if turn < len(choices[it])]
        if not pairs:
            break
        relations |= yield from relate(judge, pairs)
        waiting = [pair[1] for pair in pairs if until not in relations[pair]]
    return relations


def _possible_sources(groups: list[NearGroup], choices: Choices, known: Relations) -> Choices:
    """For each member that nothing covers yet, the other such members, and its other candidates."""
    more = {}
    for group in groups:
        most = min(MOST_SOURCES, max(1, MOST_IN_A_GROUP // len(group.members)))
        uncovered = [it for it in group.members if it not in group.covered_by and it in choices]
        heads = [it for it in group.members if it not in group.covered_by][:most]
        for member in uncovered:
            earlier = (it for it in heads if it < member or it not in choices)
            others = dict.fromkeys([*earlier, *choices[member]])
            more[member] = [it for it in others if (it, member) not in known][:most]
    return more
