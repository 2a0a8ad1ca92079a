"""Pictures that have been shown to be twins, and the families that those links form."""

from collections import defaultdict
from collections.abc import Container, Iterator

from tui_nav.library.check.matching.verdict import Verdict

Pair = tuple[int, int]


class Families:
    """Disjoint sets of numbers. A family is known by its lowest."""

    def __init__(self) -> None:
        self._parents: dict[int, int] = {}

    def of(self, member: int) -> int:
        parents = self._parents
        while (parent := parents.get(member, member)) != member:
            parents[member] = parents.get(parent, parent)
            member = parents[member]
        return member

    def join(self, first: int, second: int) -> bool:
        """Whether they were apart."""
        low, high = sorted((self.of(first), self.of(second)))
        self._parents[high] = low
        return low != high


class Links:
    def __init__(self) -> None:
        self.families = Families()
        self.twins_of: dict[int, dict[int, Verdict]] = defaultdict(dict)

    def add(self, pair: Pair, verdict: Verdict) -> None:
        first, second = pair
        self.families.join(first, second)
        self.twins_of[first][second], self.twins_of[second][first] = verdict, verdict.reversed()

    def walk(self, start: int, among: Container[int] | None = None) -> Iterator[Pair]:
        """Each picture that links lead to, the nearest first, after the one that leads to it."""
        seen, queue = {start}, [start]
        for picture in queue:
            for twin in list(self.twins_of[picture]):  # links may be added meanwhile
                if twin not in seen and (among is None or twin in among):
                    seen.add(twin)
                    queue.append(twin)
                    yield picture, twin
