"""From the relations of pairs of pictures to groups. Pictures are numbers, the best lowest.

The first of a pair is lower than the second, or else it is never the second of any pair.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tui_nav.library.check.near.relation import Relation

Relations = Mapping[tuple[int, int], Relation]  # by the earlier and the later picture

_COVERED = Relation.FIRST_COVERED | Relation.SECOND_COVERED


@dataclass(frozen=True)
class NearGroup:
    members: list[int]  # the best first
    covered_by: Mapping[int, int]  # for a member, another that has all that it has, and more

    def sources(self, member: int) -> Iterator[int]:
        """The one that covers it, the one that covers that, and so on."""
        while member in self.covered_by:
            yield (member := self.covered_by[member])


def groups_of(relations: Relations) -> list[NearGroup]:
    """Each picture joins one earlier duplicate: one that covers it, or else the first it met."""
    parents: dict[int, int] = {}
    for (earlier, later), relation in relations.items():
        is_first = Relation.DUPLICATE in relation and later not in parents
        if is_first or relation & _COVERED == Relation.SECOND_COVERED:
            parents[later] = earlier
    roots = {it: it for it in parents.values() if it not in parents}
    for picture in sorted(parents):
        roots[picture] = roots[parents[picture]]
    within: dict[int, dict[tuple[int, int], Relation]] = defaultdict(dict)
    for pair, relation in relations.items():
        if pair[0] in roots and roots[pair[0]] == roots.get(pair[1]):
            within[roots[pair[0]]][pair] = relation
    return list(map(_group, within.values()))


def _group(relations: Relations) -> NearGroup:
    covered_by = {
        later: earlier
        for (earlier, later), it in relations.items()
        if it & _COVERED == Relation.SECOND_COVERED
    }
    # Those all point to earlier pictures. One that points the other way must not close a ring.
    for (earlier, later), it in relations.items():
        is_covered = it & _COVERED == Relation.FIRST_COVERED and earlier not in covered_by
        if is_covered and earlier not in NearGroup([], covered_by).sources(later):
            covered_by[earlier] = later
    enlarged = {pair[0] for pair, it in relations.items() if Relation.FIRST_ENLARGED in it}
    enlarged -= covered_by.keys()
    members = {picture for pair in relations for picture in pair}
    return NearGroup(
        sorted(members, key=lambda it: (it in covered_by, it in enlarged, it)), covered_by
    )
