"""A random order that starts with varied colors, and that new images disturb little."""

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Rows
from tui_nav.search.arrays import best, interleaved

VARIED = 240  # so many of the first images are taken from all regions in turn
LEAST_DRAWN = 10_000  # every limit up to this gives the start of one and the same order


def shuffled(
    rows: Rows, ids: NDArray[np.uint64], leaves: NDArray[np.int32], seed: int, limit: int | None
) -> Rows:
    """Up to `limit` of the rows. `ids` and `leaves` are whole columns."""
    count = len(rows) if limit is None else limit
    drawn = max(count, LEAST_DRAWN)
    stride = 1 + len(rows) // (2 * drawn)
    rows = rows[seed % stride :: stride]
    # Ids are hashes, so scrambling them shuffles alike however many images arrive.
    scramble = np.uint64((seed * 2 + 1) * 0x9E3779B97F4A7C15 % 2**64)
    rows = rows[best((ids[rows] * scramble).astype(np.float32), drawn)]
    head = rows[:VARIED]
    head[:] = head[np.argsort(leaves[head], kind="stable")][interleaved(len(head))]
    return rows[:count]
