"""The fields: facts about an image that can be shown, filtered and ordered by."""

import time
from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_nav.color import to_hex
from tui_nav.descriptor import NO_DATE, Rows
from tui_nav.imaging.formats import FORMATS
from tui_nav.library.collection import Collection
from tui_nav.library.ranges import ColumnTest, date_range, number_range, to_datetime
from tui_nav.text import byte_size

At = int | slice | Rows
Column = Callable[[Collection, At], Any]  # one cell for a row, and an array for several

WEEK = 7 * 24 * 3600


@dataclass(frozen=True)
class Field:
    name: str  # in `Match` and in JSON
    column: Column
    value: Callable[[Any], Any]  # from a cell to what Python gets
    json: Callable[[Any], object] = lambda value: value
    show: Callable[[Any], str] | None = None  # on the status line
    word: str = ""  # in the filter and as an order
    parse: Callable[[str], ColumnTest] | None = None  # a whole term of the filter
    orders: bool = False  # the highest first

    def of(self, collection: Collection, row: int) -> Any:
        return self.value(self.column(collection, row))


def _fact(name: str) -> Column:
    return lambda collection, at: collection.facts[name][at]


def _sizes(collection: Collection, at: At) -> Any:
    return collection.files["size"][at]


def _keys(collection: Collection, at: At) -> Any:
    leaves, key = collection.leaves[at], collection.tree.key
    return np.array(list(map(key, leaves.tolist()))) if leaves.ndim else key(int(leaves))


def _dates(collection: Collection, at: At) -> Any:
    """When taken, or else when modified: in seconds since 1970, as a local clock read then."""
    taken, modified = collection.facts["taken"][at], collection.files["mtime"][at] // 10**9
    return np.where(taken == NO_DATE, modified + _utc_offsets(modified), taken)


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


_TABLE = (
    Field("width", _fact("width"), int, word="width", parse=number_range),
    Field("height", _fact("height"), int, word="height", parse=number_range),
    Field("format", _fact("format"), lambda number: FORMATS[number]),
    Field("bytes", _sizes, int, show=byte_size, word="size", parse=number_range, orders=True),
    Field(
        "date",
        _dates,
        to_datetime,
        json=lambda date: date.isoformat(),
        show="{:%Y-%m-%d}".format,
        word="date",
        parse=date_range,
        orders=True,
    ),
    Field("color", _fact("color"), to_hex),
    Field("key", _keys, str),
)

FIELDS = {it.name: it for it in _TABLE}
FILTER_FIELDS = {it.word: (it.column, it.parse) for it in _TABLE if it.parse}
_ORDER_COLUMNS = {it.word: it.column for it in _TABLE if it.orders}
ORDERS = ("match", "name", *sorted(_ORDER_COLUMNS))


def ordered(collection: Collection, rows: Rows, order: str) -> Rows:
    """The rows by name, or by a field. They come in order of match."""
    if order == "match":
        return rows
    if order == "name":
        return collection.by_name(rows)
    return np.asarray(rows[np.argsort(-_ORDER_COLUMNS[order](collection, rows), kind="stable")])
