"""Which pictures may be twins, from what the catalog holds. No file is read.

A pair is promising if the two are much nearer to each other than to their other neighbors: by
`look`, which crops and frames change little, or by their miniatures, which recoloring leaves alone.
Within a crowd of twins none stands out, so the very nearest pairs are promising too.
"""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_nav.catalog.store import Catalog
from tui_nav.descriptor import MINIATURE_EDGE, Floats, Rows
from tui_nav.library.check.near.blocks import cosines
from tui_nav.search.arrays import CHUNK, normalized, spread
from tui_nav.search.look import Projection
from tui_nav.search.neighbors import NONE, Neighbors, nearest

NEIGHBORS, PROPOSED = 11, 6  # the others show how near an ordinary neighbor is
FITTING_SAMPLE = 3000
FREQUENCIES = 9
FAINT = 20.0  # keeps the miniatures of blank pictures from matching by their noise
# Among a few pictures, those that differ are about this far apart.
UNRELATED = 1.0

_WAVES = cosines(FREQUENCIES, MINIATURE_EDGE)
_WEIGHTS = np.hypot(*np.ogrid[:FREQUENCIES, :FREQUENCIES]).ravel()  # as a gradient would give
_TRANSFORM = (np.kron(_WAVES, _WAVES).T * _WEIGHTS).astype(np.float32)


class Ranking(NamedTuple):
    pairs: NDArray[np.int32]  # (n, 2), the most promising first
    ratios: Floats  # of a pair's distance to an ordinary neighbor's


class Vectors(NamedTuple):
    look: Floats
    shape: Floats


def vectors_of(catalog: Catalog, digests: Sequence[bytes]) -> Generator[float, None, Vectors]:
    """Each library has a `look` of its own, so one is fitted to just these pictures."""
    sample = [digests[it] for it in spread(len(digests), FITTING_SAMPLE)]
    projection, looks, shapes = Projection.fit(catalog.descriptors(sample)), [], []
    for start in range(0, len(digests), CHUNK):
        yield start / len(digests)
        descriptors = catalog.descriptors(digests[start : start + CHUNK])
        waves = descriptors["miniature"].reshape(len(descriptors), -1) @ _TRANSFORM
        looks.append(projection(descriptors))
        shapes.append(normalized(waves / np.sqrt(np.abs(waves) + FAINT)))
    return Vectors(np.concatenate(looks), np.concatenate(shapes))


def rankings(vectors: Vectors, ours: Rows, theirs: Rows) -> Generator[float, None, list[Ranking]]:
    """Of pairs with one of `ours` and one of `theirs`. Those are the same places, or disjoint."""
    ranked = []
    for space in vectors:
        pairs, distances, usual = yield from _near_pairs(space, ours, theirs)
        ranked.append(_ranked(pairs, distances / usual))
        if space is vectors.look:
            ranked.append(_ranked(pairs, distances))
    return ranked


def _near_pairs(
    vectors: Floats, ours: Rows, theirs: Rows
) -> Generator[float, None, tuple[NDArray[np.int32], Floats, Floats]]:
    """Each with its distance, and with that of the two's ordinary neighbors."""
    usual = np.full(len(vectors), UNRELATED, np.float32)
    pairs, distances = [], []
    for askers, others in [(ours, theirs)] if ours is theirs else [(ours, theirs), (theirs, ours)]:
        found: Neighbors = yield from nearest(vectors[askers], vectors[others], NEIGHBORS)
        gaps = 1 - found.cosines
        usual[askers] = gaps[:, PROPOSED + 1 :].clip(1e-4, UNRELATED).mean(axis=1)
        asker, rank = np.nonzero(found.cosines[:, :PROPOSED] > NONE)
        pairs.append(np.column_stack([askers[asker], others[found.places[asker, rank]]]))
        distances.append(gaps[asker, rank])
    low, high = np.sort(np.concatenate(pairs), axis=1).T
    _, firsts = np.unique(low * len(vectors) + high, return_index=True)
    firsts = firsts[low[firsts] != high[firsts]]
    once = np.column_stack([low[firsts], high[firsts]]).astype(np.int32)
    return once, np.concatenate(distances)[firsts], np.sqrt(usual[once].prod(axis=1))


def _ranked(pairs: NDArray[np.int32], ratios: Floats) -> Ranking:
    order = ratios.argsort(kind="stable")
    return Ranking(pairs[order], ratios[order])
