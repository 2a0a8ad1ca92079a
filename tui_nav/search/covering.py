"""A sample that covers: each next picture is the one least like all that were chosen."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Floats, Rows
from tui_nav.search.arrays import by_chunks, spread
from tui_nav.search.pyramid import VectorsOf

POOL = 3072  # so many candidates are compared with each other
MOST_FROM_POOL = 768
SCOUTS, SCOUTED = 48, 1024  # a first sample, from so many, shows which pictures are rare
PEERS = 2  # a picture with so many like it is of a kind, and no mere oddity
KINSHIP = 0.3  # how much that counts, beside being unlike the chosen
LAST = 10  # a handicap that no difference in cosines makes up for

IsPoor = Callable[[Rows], NDArray[np.bool_]]


def covering(rows: Rows, vectors_of: VectorsOf, count: int, is_poor: IsPoor) -> Rows:
    """`count` of the rows, or all. Any first few of them cover too. Poor pictures come last."""
    count = min(count, len(rows))
    if not count:
        return rows[:0]
    if count > MOST_FROM_POOL and len(rows) > POOL:
        first, second = _halves(rows, vectors_of)
        return merged(
            covering(first, vectors_of, count - count // 2, is_poor),
            covering(second, vectors_of, count // 2, is_poor),
        )
    pool = rows if len(rows) <= POOL else _candidates(rows, vectors_of)
    return pool[_farthest(vectors_of(pool), count, LAST * is_poor(pool))]


def merged(*samples: Rows) -> Rows:
    """One sample, whose first few come from each in proportion."""
    progress = [np.linspace(0, 1, len(it), endpoint=False) for it in samples]
    return np.concatenate(samples)[np.concatenate(progress).argsort(kind="stable")]


def _farthest(vectors: Floats, count: int, handicaps: Rows | int = 0) -> Rows:
    cosines = vectors @ vectors.T
    peers = min(PEERS + 1, len(vectors))  # with the picture itself
    closest = by_chunks(lambda part: np.partition(cosines[part], -peers)[:, -peers:], len(vectors))
    merits = KINSHIP * closest.min(axis=1) - handicaps
    chosen, nearest = (
        [int((cosines.mean(axis=1) - handicaps).argmax())],
        np.full(len(vectors), -1, np.float32),
    )
    while len(chosen) < count:
        np.maximum(nearest, cosines[chosen[-1]], out=nearest)
        nearest[chosen[-1]] = np.inf
        chosen.append(int((merits - nearest).argmax()))
    return np.array(chosen)


def _candidates(rows: Rows, vectors_of: VectorsOf) -> Rows:
    """Half by chance, and half from those that a first sample leaves uncovered."""
    by_chance = np.random.default_rng(0).choice(len(rows), POOL // 2, replace=False)
    scouted = vectors_of(rows[by_chance[:SCOUTED]])
    scouts = scouted[_farthest(scouted, SCOUTS)]
    covered = by_chunks(lambda part: (vectors_of(rows[part]) @ scouts.T).max(axis=1), len(rows))
    covered[by_chance] = -np.inf
    return rows[np.sort(np.argpartition(covered, POOL)[:POOL])]


def _halves(rows: Rows, vectors_of: VectorsOf) -> list[Rows]:
    """Divided along the way in which they differ most. The first is never the smaller."""
    sample = vectors_of(rows[spread(len(rows), SCOUTS)])
    direction = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False).Vh[0]
    along = by_chunks(lambda part: vectors_of(rows[part]) @ direction, len(rows))
    return np.array_split(rows[along.argsort(kind="stable")], 2)
