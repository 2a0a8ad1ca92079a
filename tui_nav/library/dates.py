"""When each picture was taken, or else modified: in seconds since 1970, as a local clock read."""

import time
from bisect import bisect
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import NO_DATE, Rows
from tui_nav.library.collection import At, Collection, remembered

DAY = 24 * 3600
WEEK = 7 * DAY


def dates(collection: Collection, at: At) -> Any:
    taken, modified = collection.dates[at], collection.files["mtime"][at] // 10**9
    return np.where(taken == NO_DATE, modified + _utc_offsets(modified), taken)


@remembered
def all_dates(collection: Collection) -> NDArray[np.int64]:
    moments, undated = collection.dates.copy(), np.flatnonzero(collection.dates == NO_DATE)
    moments[undated] = dates(collection, undated)
    return moments


def days_of(collection: Collection, rows: Rows) -> NDArray[np.int64]:
    return all_dates(collection)[rows] // DAY


def _utc_offsets(moments: NDArray[np.int64]) -> NDArray[np.int64] | int:
    """The local zone's offset at each moment. Asking for each of a million would take a second."""
    if not moments.ndim:
        return _utc_offset(int(moments))
    first, last = (int(moments.min()), int(moments.max())) if len(moments) else (0, 0)
    starts = range(first, last + WEEK + 1, WEEK)
    offsets = np.array([_utc_offset(start) for start in starts])
    if not np.ptp(offsets):
        return int(offsets[0])
    changes = np.array(starts[1:])  # for each week, from when on the next one's offset holds
    for week in np.flatnonzero(np.diff(offsets)).tolist():
        changes[week] = _next_change(starts[week])
    weeks = (moments - first) // WEEK
    return np.asarray(offsets[weeks + (moments >= changes[weeks])])


def _next_change(start: int) -> int:
    """The second at which the clocks change, within a week in which they do."""
    before, week = _utc_offset(start), range(start, start + WEEK)
    return start + bisect(week, False, key=lambda it: _utc_offset(it) != before)


def _utc_offset(moment: int) -> int:
    return time.localtime(moment).tm_gmtoff
