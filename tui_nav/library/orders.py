"""The orders in which images can be listed."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Rows
from tui_nav.errors import QueryError
from tui_nav.library.collection import ABSENT, Collection, remembered
from tui_nav.library.dates import all_dates
from tui_nav.library.refresh.files import name_id


def _by_name(collection: Collection, rows: Rows) -> Rows:
    return collection.outline.rows[np.sort(_name_places(collection)[rows])].astype(np.intp)


def _newest_first(collection: Collection, rows: Rows) -> Rows:
    """The frames of a burst may share a second, and their names then tell which came later."""
    return _ascending(_by_name(collection, rows), all_dates(collection))[::-1]


def _largest_first(collection: Collection, rows: Rows) -> Rows:
    return _ascending(_by_name(collection, rows), -collection.files["size"])


def _as_listed(collection: Collection, rows: Rows) -> Rows:
    return _ascending(_by_name(collection, rows), _list_places(collection))


ORDERS: dict[str, Callable[[Collection, Rows], Rows]] = {
    "match": lambda _, rows: rows,  # as they come
    "name": _by_name,
    "date": _newest_first,
    "size": _largest_first,
    "list": _as_listed,
}


def orders_of(collection: Collection) -> list[str]:
    """Those that this library can be listed in."""
    return [it for it in ORDERS if it != "list" or collection.listed is not None]


@remembered
def folder_numbers(collection: Collection) -> NDArray[np.int32]:
    """For each row, a number that the files of its folder share."""
    outline = collection.outline
    return (outline.shared < outline.depths).cumsum(dtype=np.int32)[_name_places(collection)]


def _ascending(rows: Rows, column: NDArray[Any]) -> Rows:
    """Equal ones keep their order. One plain sort is several times as quick as a stable argsort."""
    values, bits = column[rows], len(rows).bit_length()
    if not len(rows) or int(np.ptp(values)).bit_length() + bits > 63:
        return rows[values.argsort(kind="stable")]
    values -= values.min()
    values <<= bits
    values |= np.arange(len(rows))
    values.sort()
    values &= (1 << bits) - 1
    return np.asarray(rows[values])


@remembered
def _name_places(collection: Collection) -> NDArray[np.int32]:
    places = np.empty(len(collection.alive), np.int32)
    places[collection.outline.rows] = np.arange(len(places), dtype=np.int32)
    return places


@remembered
def _list_places(collection: Collection) -> Rows:
    """Where each file was first listed, or else the nearest folder above it."""
    if (listed := collection.listed) is None:
        raise QueryError("only a list of paths has the order 'list': pipe one in, and name it as -")
    places = np.zeros(len(collection.alive), np.intp)
    if folders := {it: at for at, it in reversed([*enumerate(listed)]) if it[-1:] in (b"/", b"")}:
        outline = collection.outline
        for start, stop in pairwise([*outline.folder_starts().tolist(), len(places)]):
            folder = collection.name(outline.rows[start])
            while folder and folder not in folders:
                folder = folder[: folder.rfind(b"/", 0, -1) + 1]
            places[outline.rows[start:stop]] = folders.get(folder, 0)
    rows = collection.rows_of_ids(np.fromiter(map(name_id, listed), np.uint64, len(listed)))
    found = np.flatnonzero(rows != ABSENT)
    places[rows[found]] = len(listed)
    np.minimum.at(places, rows[found], found)
    return places
