"""Small tools for arrays that may have a million rows."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Floats, Rows

# Intermediate results of this many rows stay in the processor's cache.
CHUNK = 2048
SIEVE_BITS = 22
THREADS = min(os.cpu_count() or 1, 4)  # more would only wait for the interpreter
LEAST_SHARED = 4 * CHUNK  # rows

At = slice | Rows


def by_chunks(
    function: Callable[[slice], NDArray[Any]], count: int, size: int = CHUNK, axis: int = 0
) -> NDArray[Any]:
    """`function` over rows 0 to `count`, a chunk at a time, joined."""
    chunks = [function(slice(at, at + size)) for at in range(0, count or 1, size)]
    return np.concatenate(chunks, axis)


def in_parallel(
    function: Callable[[slice], NDArray[Any]], count: int, size: int = CHUNK, axis: int = 0
) -> NDArray[Any]:
    """`by_chunks` on several threads, for a pass that a key waits for.

    NumPy lets go of the interpreter while it works. Unlike those of BLAS, these threads never spin.
    """
    if count < LEAST_SHARED:
        return by_chunks(function, count, size, axis)
    from concurrent.futures import ThreadPoolExecutor

    def run(starts: Rows) -> list[NDArray[Any]]:
        return [function(slice(at, at + size)) for at in starts.tolist()]

    with ThreadPoolExecutor(THREADS) as pool:
        runs = pool.map(run, np.array_split(np.arange(0, count, size), 4 * THREADS))
        return np.concatenate([chunk for chunks in runs for chunk in chunks], axis)


def highest(scores: NDArray[np.floating], count: int) -> Rows:
    """The indexes of the `count` highest scores, ascending. Of equal ones, the first are taken."""
    if not 0 < count < len(scores):
        return np.arange(min(count, len(scores)))
    # A sample's cut-off is never too high, and leaves little to look through.
    sample = scores[:: int((len(scores) / count) ** 0.5)]
    indexes = np.flatnonzero(scores >= np.partition(sample, -count)[-count])
    if len(indexes) <= count:
        return indexes
    left = scores[indexes]
    least = np.partition(left, -count)[-count]
    is_taken = left > least
    is_taken[np.flatnonzero(left == least)[: count - np.count_nonzero(is_taken)]] = True
    return indexes.compress(is_taken)


def best(scores: NDArray[np.floating], count: int | None = None) -> Rows:
    """The `highest`, or all, with the highest first and equal ones in their order."""
    indexes = highest(scores, len(scores) if count is None else count)
    return indexes[np.argsort(-scores[indexes], kind="stable")]


def winners(scores_at: Callable[[At], Floats], rows: Rows, size: int = CHUNK) -> NDArray[np.uint8]:
    """For each row, which of a few scores is its highest. They come shaped (few, rows)."""

    def of_part(part: slice) -> NDArray[np.uint8]:
        some = rows[part]
        first, end = some.min(), some.max() + 1
        is_dense = end - first < 1.5 * len(some)  # scoring those between is quicker than a copy
        scores = scores_at(slice(first, end) if is_dense else some)
        # `argmax` along the short side would take five times as long.
        numbers = np.arange(len(scores), dtype=np.uint8)[:, None]
        found: NDArray[np.uint8] = ((scores == scores.max(axis=0)) * numbers).max(axis=0)
        return found[some - first] if is_dense else found

    return in_parallel(of_part, len(rows), size)


def among(hashes: NDArray[np.uint64], wanted: NDArray[np.uint64]) -> Rows:
    """The indexes of those that are wanted. A sieve spares most of them the search."""
    sieve, shift = np.zeros(1 << SIEVE_BITS, bool), np.uint64(64 - SIEVE_BITS)
    sieve[wanted >> shift] = True
    indexes = np.flatnonzero(sieve[hashes >> shift])
    return indexes[np.isin(hashes[indexes], wanted)]


def refined(rough: Floats, exact: Callable[[Rows], Floats], count: int) -> Floats:
    """Exact scores for the best by the rough ones. The others keep their order, below them."""
    shortlist = highest(rough, count)
    scores = exact(shortlist)
    rough += scores.min() - rough[shortlist].min()
    rough[shortlist] = scores
    return rough


def spread(count: int, most: int) -> Rows:
    """Up to `most` evenly spaced rows among `count`."""
    return np.linspace(0, count - 1, min(count, most)).astype(np.intp)


def lengths(vectors: Floats) -> Floats:
    """Shaped to divide the vectors by, and never zero."""
    squares = np.einsum("...i,...i->...", vectors, vectors)
    return np.asarray(np.maximum(np.sqrt(squares), 1e-12)[..., None])


def normalized(vectors: Floats) -> Floats:
    return np.asarray(vectors / lengths(vectors))


def interleaved(count: int) -> Rows:
    """All indexes up to `count`, ordered so that any first few are spread evenly over them."""
    return np.argsort(np.arange(count) * 0.6180339887498949 % 1, kind="stable")


def members_of(groups: Rows) -> list[Rows]:
    """The places at which each number stands, from 0 on."""
    return np.split(groups.argsort(kind="stable"), np.bincount(groups).cumsum()[:-1])
