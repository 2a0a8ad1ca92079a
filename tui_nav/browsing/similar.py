"""What the Similar view lists: the matches of a query, ranked or as a level of the pyramid."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from tui_nav.browsing.colors import MOST_RANKED
from tui_nav.browsing.listing import Listing, Seat, ordered
from tui_nav.browsing.state import Order
from tui_nav.descriptor import Rows
from tui_nav.library.collection import Collection
from tui_nav.library.query import Query, rank, vectors_for
from tui_nav.search.pyramid import Group
from tui_nav.text import counted, dotted


@dataclass(frozen=True)
class Ranked:
    query: Query
    order: Order
    seed: int

    def listing(self, collection: Collection) -> Listing:
        ranking = rank(collection, self.query)
        if not self.query.ranks:
            rows = collection.by_name(ranking.rows())
        else:
            # In any other order, the far matches would bury the near ones.
            rows = ranking.rows(MOST_RANKED if self.order == "match" else nearest(ranking.count))
            rows = _unseen_first(rows, collection.rows_of(self.query.passed_over))
        title = f"{describe(self.query)} · {counted(len(rows), 'image')}"
        return Listing(collection, title, ordered(collection, rows, self.order))


@dataclass(frozen=True)
class Level:
    """One node of the pyramid: its groups, each shown by its own groups' representatives."""

    query: Query
    seed: int
    trail: tuple[int, ...]

    def is_beside(self, other: object) -> bool:
        """Whether both are levels of one pyramid."""
        return isinstance(other, Level) and (other.query, other.seed) == (self.query, self.seed)

    def listing(self, collection: Collection) -> Listing:
        way = [_pyramid(collection, self.query)]
        for turn in self.trail:
            way += way[-1].children[turn : turn + 1]
        if not len(way[-1].rows):
            return Listing(collection, describe(self.query))
        seats, parts, rows = [], [], []
        for place, group in enumerate(way[-1].children or [way[-1]]):
            for corner, part in enumerate(group.children or [group]):
                seats.append(Seat(place, corner if group.children else None, len(part.rows)))
                parts.append(part)
                # A picture that was shown further up goes on standing for its part.
                faces = (it.medoid for it in [*way, group][2:] if it.medoid in part.rows)
                rows.append(next(faces, part.medoid))
        best_match = way[0].rows[0] if self.query.ranks else -1
        first = next((at for at, part in enumerate(parts) if best_match in part.rows), 0)
        trail = " › ".join(f"{len(group.rows):,}" for group in way)
        title = dotted(describe(self.query), trail)
        return Listing(collection, title, np.array(rows), seats=seats, first=first)


def nearest(count: int) -> int:
    """How many matches a pyramid takes. In a small library, 256 would be mostly poor ones."""
    return 256 if count >= 1024 else 64 if count >= 128 else 16


def _unseen_first(rows: Rows, passed_over: Rows) -> Rows:
    """Among the near matches, those that were already looked at make way for new ones."""
    near, far = np.split(rows, [nearest(len(rows))])
    return np.concatenate([near[np.argsort(np.isin(near, passed_over), kind="stable")], far])


def describe(query: Query) -> str:
    terms = [
        f"{word} {_named(paths)}"
        for word, paths in (("like", query.like), ("not", query.unlike))
        if paths
    ]
    terms += query.color_terms
    method = "" if query.method == "look" else f"by {query.method}"
    return dotted(*(terms or ["all that pass" if query.filter else "the whole library"]), method)


def _named(paths: tuple[Path, ...]) -> str:
    return paths[0].name if len(paths) == 1 else counted(len(paths), "image")


@lru_cache(maxsize=2)
def _pyramid(collection: Collection, query: Query) -> Group:
    ranking = rank(collection, query)
    rows = ranking.rows(nearest(ranking.count) if query.ranks else None)
    return Group(rows, vectors_for(collection, query.method))
