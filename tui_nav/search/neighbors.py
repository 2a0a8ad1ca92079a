"""The nearest among many unit vectors, for each of many, without all pairs."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.search.arrays import CHUNK, by_chunks, normalized, spread

NONE = -2  # below any cosine
CELL = 400  # vectors around one center, on average
PROBES = 10  # cells that are searched; with no more cells than this, the search is exact
FITTING_ROUNDS, FITTED_PER_CELL = 4, 40


class Neighbors(NamedTuple):
    """Shaped (queries, count), the nearest first. Where there are too few, the cosine is NONE."""

    places: Rows
    cosines: Floats


def nearest(queries: Floats, base: Floats, count: int) -> Generator[float, None, Neighbors]:
    """Yields the share of the search that is done."""
    centers = _centers(base)
    homes = _nearest_cells(base, centers, 1)
    probed = _nearest_cells(queries, centers, PROBES)
    places = np.zeros((len(queries), count), np.intp)
    cosines = np.full(places.shape, NONE, np.float32)
    cells = zip(_by_cell(homes, len(centers)), _by_cell(probed, len(centers)), strict=True)
    for number, (members, askers) in enumerate(cells):
        # A crowd of like pictures overfills a cell, and any part of it will do for each.
        parts = -(-len(members) // (PROBES * CELL))
        for part in range(parts):
            for start in range(part, len(askers), parts * CHUNK):
                some, others = askers[start::parts][:CHUNK], members[part::parts]
                _improve(Neighbors(places, cosines), some, others, queries[some] @ base[others].T)
                yield number / len(centers)
    order = np.argsort(-cosines, axis=1, kind="stable")
    return Neighbors(np.take_along_axis(places, order, 1), np.take_along_axis(cosines, order, 1))


def _centers(vectors: Floats) -> Floats:
    """By k-means on a sample."""
    sample = vectors[spread(len(vectors), FITTED_PER_CELL * (1 + len(vectors) // CELL))]
    centers = sample[::FITTED_PER_CELL]
    for _ in range(FITTING_ROUNDS):
        sums = centers.copy()
        np.add.at(sums, _nearest_cells(sample, centers, 1)[:, 0], sample)
        centers = normalized(sums)
    return centers


def _nearest_cells(vectors: Floats, centers: Floats, count: int) -> Rows:
    def choose(part: slice) -> Rows:
        cosines = vectors[part] @ centers.T
        if count == 1:
            return np.asarray(cosines.argmax(axis=1)[:, None])
        return cosines.argpartition(-min(count, len(centers)), axis=1)[:, -count:].copy()

    return by_chunks(choose, len(vectors))


def _by_cell(cells: Rows, count: int) -> list[Rows]:
    """For each cell, the rows that name it."""
    order = cells.argsort(axis=None, kind="stable")
    return np.split(order // cells.shape[1], cells.ravel()[order].searchsorted(range(1, count)))


def _improve(found: Neighbors, askers: Rows, others: Rows, cosines: Floats) -> None:
    count = found.places.shape[1]
    gains = cosines.max(axis=1) > found.cosines[askers].min(axis=1)
    askers = askers[gains]
    merged = np.hstack([found.cosines[askers], cosines[gains]])
    top = merged.argpartition(-count, axis=1)[:, -count:]
    kept = np.take_along_axis(found.places[askers], top.clip(max=count - 1), 1)
    found.places[askers] = np.where(top < count, kept, others[(top - count).clip(0)])
    found.cosines[askers] = np.take_along_axis(merged, top, 1)
