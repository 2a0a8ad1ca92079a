"""From families to groups. In a large family, small steps may lead through a whole video."""

from collections import defaultdict
from collections.abc import Generator
from itertools import islice
from typing import NamedTuple

from tui_nav.library.check.matching.links import Links, Pair
from tui_nav.library.check.matching.search import Search
from tui_nav.library.check.steps import Steps

FIRST_REACH = 8


class Member(NamedTuple):
    picture: int
    score: float  # of its link to the group
    lead: float  # over the center


def groups_of(search: Search) -> Steps[list[list[Member]]]:
    families = defaultdict(list)
    for picture in sorted(search.links.twins_of):
        families[search.links.families.of(picture)].append(picture)
    groups = []
    growing = [_split(search.links, it) for it in families.values()]
    # All families advance together, so that the workers get many pairs at once.
    while growing:
        pairs, still_growing = [], []
        for steps in growing:
            try:
                pairs += next(steps)
                still_growing.append(steps)
            except StopIteration as end:
                groups += end.value
        yield from search.match(pairs)
        growing = still_growing
    return [_members(search.links, it) for it in groups]


def _split(links: Links, family: list[int]) -> Generator[list[Pair], None, list[list[int]]]:
    """Yields the pairs that it needs to have matched.

    A group is a center, what lies within two links of it, and what lies further but is its twin.
    """
    twins_of, free, groups = links.twins_of, set(family), []
    for center in sorted(family, key=lambda it: -sum(len(twins_of[twin]) for twin in twins_of[it])):
        if center not in free:
            continue
        group = free.intersection(twins_of[center])
        group |= {it for twin in group for it in twins_of[twin] if it in free} - {center}
        further, reach = (it for _, it in links.walk(center, free) if it not in group), FIRST_REACH
        while some := list(islice(further, reach)):
            yield [(min(center, it), max(center, it)) for it in some]
            if not (reached := [it for it in some if it in twins_of[center]]):
                break
            group.update(reached)
            reach *= 2
        if group:
            groups.append([center, *sorted(group)])
            free.difference_update(groups[-1])
    homes = {picture: group for group in groups for picture in group}
    for picture in sorted(free):  # its twins are all taken
        homes[next(it for it in twins_of[picture] if it in homes)].append(picture)
    return groups


def _members(links: Links, group: list[int]) -> list[Member]:
    members = {group[0]: Member(group[0], 1, 0)}
    for known, picture in links.walk(group[0], set(group)):
        step = links.twins_of[picture][known]
        members[picture] = Member(picture, step.score, members[known].lead + step.lead)
    return list(members.values())
