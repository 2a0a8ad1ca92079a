"""Runs of a list that stand under a heading: the images of a day, or of a folder."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_nav.browsing.folders import parent_of
from tui_nav.descriptor import Rows
from tui_nav.frozen import frozen_unique
from tui_nav.library.api import Collection, Entry, days_of, folder_numbers


class Heading(NamedTuple):
    title: str
    indexes: range


@frozen_unique
class Sections:
    noun: str  # what one is
    bounds: Rows  # where each starts, and the last ends
    title_at: Callable[[int], str]  # of the section that starts at an index

    @classmethod
    def by_day(cls, collection: Collection, rows: Rows) -> Sections:
        def title(index: int) -> str:
            date = Entry(collection, int(rows[index])).date
            return f"{date:%a} {date.day} {date:%b %Y}"

        return cls("day", _bounds(days_of(collection, rows)), title)

    @classmethod
    def by_folder(cls, collection: Collection, rows: Rows, top: bytes) -> Sections | None:
        """Each is named from `top` down. `top` alone needs no heading."""

        def title(index: int) -> str:
            folder = parent_of(collection.name(rows[index]))
            own = os.path.basename((collection.prefix + top)[:-1])
            return os.fsdecode(folder.removeprefix(top)[:-1] or own) + "/"

        bounds = _bounds(folder_numbers(collection)[rows])
        is_alone = len(bounds) == 2 and parent_of(collection.name(rows[0])) == top
        return None if is_alone else cls("folder", bounds, title)

    def breaks(self, columns: int) -> Rows:
        """Where a new line must start. Sections that do not fill a line share theirs."""
        is_long = np.diff(self.bounds) >= columns
        is_long[1:] |= is_long[:-1].copy()
        is_long[:1] = True
        return self.bounds[:-1][is_long]

    def over(self, indexes: range) -> list[Heading]:
        first, last = self.bounds.searchsorted([indexes.start, indexes.stop - 1], side="right")
        bounds = self.bounds[first - 1 : last + 1].tolist()
        return [Heading(self.title_at(it.start), it) for it in map(range, bounds, bounds[1:])]

    def start_near(self, index: int, step: int) -> int:
        """Of the next section, or backwards of this one or else the one before."""
        starts = self.bounds[:-1]
        place = starts.searchsorted(index + 1) if step > 0 else starts.searchsorted(index) - 1
        return int(starts[place]) if 0 <= place < len(starts) else index


def _bounds(values: NDArray[Any]) -> Rows:
    return np.concatenate([[0], np.flatnonzero(values[1:] != values[:-1]) + 1, [len(values)]])
