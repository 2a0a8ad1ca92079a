"""Paging through images that belong together in groups, none of which a page may split."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tui_nav.browsing.listing import Pager, Shape
from tui_nav.descriptor import Rows
from tui_nav.frozen import frozen, frozen_unique


class _Layout(NamedTuple):
    line_starts: Rows  # indexes, with the end of the last line
    page_starts: Rows  # lines, with the end of the last page


@frozen_unique
class Groups:
    starts: Rows  # with the end of the last

    @classmethod
    def of_sizes(cls, sizes: Sequence[int]) -> Groups:
        return cls(np.cumsum([0, *sizes]))

    def __getitem__(self, number: int) -> range:
        return range(*self.starts[number : number + 2].tolist())

    def snug(self, shape: Shape) -> Shape:
        """The shape in which groups that do not fill a page are as large as they can be."""
        if self.starts[-1] > shape.size:
            return shape
        shapes = (Shape(it, shape.lines) for it in range(2, shape.columns + 1))
        lines = {it: len(_layout(self, it).line_starts) - 1 for it in shapes}
        fitting = (it for it in lines if lines[it] <= shape.lines)
        return min(
            fitting,
            key=lambda it: max(it.columns / shape.columns, lines[it] / shape.lines),
            default=shape,
        )

    def number_at(self, index: int) -> int:
        return int(self.starts.searchsorted(index, side="right")) - 1


@frozen
class GroupPager(Pager):
    """Small groups share a line. One too large for a page has its own, and scrolls within it."""

    _: KW_ONLY
    groups: Groups

    @property
    def page(self) -> int:
        starts = _layout(self.groups, self.shape).page_starts
        return int(starts.searchsorted(self._line(self.index), side="right")) - 1

    @property
    def pages(self) -> int:
        return len(_layout(self.groups, self.shape).page_starts) - 1

    @property
    def lines(self) -> list[range]:
        line_starts, page_starts = _layout(self.groups, self.shape)
        first, end = page_starts[self.page : self.page + 2].tolist()
        room = self.shape.lines
        first = max(first, min(first + (self._line(self.index) - first) // room * room, end - room))
        starts = line_starts[first : min(first + room, end) + 1].tolist()
        return list(map(range, starts, starts[1:]))

    def turned(self, pages: int) -> Pager:
        line_starts, page_starts = _layout(self.groups, self.shape)
        return self.at(int(line_starts[page_starts[min(max(self.page + pages, 0), self.pages)]]))

    @property
    def _line_starts(self) -> Rows:
        return _layout(self.groups, self.shape).line_starts


@lru_cache(maxsize=2)
def _layout(groups: Groups, shape: Shape) -> _Layout:
    lines, pages, free = list[int](), [0], 0  # `free` counts the places left on the last line
    for start, end in pairwise(groups.starts.tolist()):
        size = end - start
        if size <= free:
            free -= size
            continue
        count = -(-size // shape.columns)
        if lines and len(lines) - pages[-1] + count > shape.lines:
            pages.append(len(lines))
        lines += range(start, end, -(-size // count))
        free = max(shape.columns - size, 0)
    return _Layout(np.array([*lines, groups.starts[-1]]), np.array([*pages, len(lines)]))
