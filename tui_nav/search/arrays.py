"""Small tools for arrays that may have a million rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Floats, Rows

# Intermediate results of this many rows stay in the processor's cache.
CHUNK = 2048
SIEVE_BITS = 22


def by_chunks(function: Callable[[slice], NDArray[Any]], count: int) -> NDArray[Any]:
    """`function` over rows 0 to `count`, a chunk at a time, joined."""
    return np.concatenate([function(slice(at, at + CHUNK)) for at in range(0, count or 1, CHUNK)])


def best(scores: NDArray[np.floating], count: int | None = None) -> Rows:
    """The indexes of the `count` highest scores, highest first, and equal ones in their order."""
    if count is None or not 0 < count < len(scores):
        return np.argsort(-scores, kind="stable")[:count]
    # A sample's cut-off is never too high, and leaves little to sort.
    sample = scores[:: max(1, int((len(scores) / count) ** 0.5))]
    indexes = np.flatnonzero(scores >= np.partition(sample, -count)[-count])
    return indexes[np.argsort(-scores[indexes], kind="stable")[:count]]


def among(hashes: NDArray[np.uint64], wanted: NDArray[np.uint64]) -> Rows:
    """The indexes of those that are wanted. A sieve spares most of them the search."""
    sieve, shift = np.zeros(1 << SIEVE_BITS, bool), np.uint64(64 - SIEVE_BITS)
    sieve[wanted >> shift] = True
    indexes = np.flatnonzero(sieve[hashes >> shift])
    return indexes[np.isin(hashes[indexes], wanted)]


def refined(rough: Floats, exact: Callable[[Rows], Floats], count: int) -> Floats:
    """Exact scores for the best by the rough ones. The others keep their order, below them."""
    shortlist = best(rough, count)
    scores = exact(shortlist)
    rough += scores.min() - rough[shortlist[-1]]
    rough[shortlist] = scores
    return rough


def spread(count: int, most: int) -> Rows:
    """Up to `most` evenly spaced rows among `count`."""
    return np.linspace(0, count - 1, min(count, most)).astype(np.intp)


def normalized(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return np.asarray(vectors / np.maximum(lengths, 1e-12))


def interleaved(count: int) -> Rows:
    """All indexes up to `count`, ordered so that any first few are spread evenly over them."""
    return np.argsort(np.arange(count) * 0.6180339887498949 % 1, kind="stable")


def members_of(groups: Rows) -> list[Rows]:
    """The places at which each number stands, from 0 on."""
    return np.split(groups.argsort(kind="stable"), np.bincount(groups).cumsum()[:-1])
