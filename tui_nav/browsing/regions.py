"""Where the user stands on the diagram, and the steps from there."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tui_nav.library.api import Collection
from tui_nav.search.diagram import Cell, Diagram, Point, paint
from tui_nav.search.tree import BY, LIGHTNESS, RG

MIDDLE_GRAY = Point(0, 0)


class ColorCursor(NamedTuple):
    """A color, and how wide a region around it is wanted.

    The width is a number of images, not a depth, since the tree is deeper where it is crowded.
    """

    point: Point = MIDDLE_GRAY
    size: int | None = None  # None: a page_size or two
    on_grays: bool = False  # on the strip from black to white, below the diagram's last row

    def cell(self, diagram: Diagram) -> Cell:
        if self.on_grays:
            return Cell(self.point.lightness * diagram.columns // 256, diagram.rows)
        return diagram.cell(self.point)

    def painted(self) -> tuple[int, int, int]:
        """The color that the user sees here."""
        if self.on_grays:
            return self.point.color()
        red, green, blue = paint(self.point.rg, self.point.doubled_by).tolist()
        return red, green, blue

    def at(self, cell: Cell, diagram: Diagram) -> ColorCursor:
        column = min(max(cell.column, 0), diagram.columns - 1)
        if cell.row >= diagram.rows:
            return ColorCursor(
                Point(0, 0, int((column + 0.5) * 256 / diagram.columns)), self.size, True
            )
        return ColorCursor(diagram.center(Cell(column, max(cell.row, 0))), self.size)

    def stepped(self, across: int, down: int, diagram: Diagram) -> ColorCursor:
        here = self.cell(diagram)
        # Near gray a cell can be narrower than one level of color; such cells are stepped over.
        for reach in (1, 2, 3):
            there = self.at(Cell(here.column + across * reach, here.row + down * reach), diagram)
            if there.cell(diagram) != here:
                return there
        return self


class Regions(NamedTuple):
    """The regions of one collection, as they are walked on screens of one size."""

    collection: Collection
    page_size: int

    def region(self, cursor: ColorCursor) -> int:
        way = self.collection.tree.way_at(cursor.point)
        sizes = np.maximum(self.collection.region_sizes[way], 0.5)
        return way[int(np.abs(np.log(sizes / (cursor.size or 1.5 * self.page_size))).argmin())]

    def start(self) -> ColorCursor:
        """The middle of the diagram, or of the strip if the library is mostly gray."""
        return ColorCursor(
            on_grays=2 * int(np.count_nonzero(self.collection.is_gray)) > len(self.collection)
        )

    def outline(self, cursor: ColorCursor, diagram: Diagram) -> tuple[Cell, Cell]:
        """The top left and the bottom right cell of the region at the cursor."""
        low, high = self.collection.tree.bounds(self.region(cursor))
        if cursor.on_grays:
            darkest, lightest = (
                ColorCursor(Point(0, 0, end[LIGHTNESS]), None, True) for end in (low, high)
            )
            return darkest.cell(diagram), lightest.cell(diagram)
        return diagram.cell(Point(low[RG], high[BY])), diagram.cell(Point(high[RG], low[BY]))

    def wider(self, cursor: ColorCursor) -> ColorCursor:
        now = self._size(cursor)
        return cursor._replace(size=min((n for n in self._sizes(cursor) if n > now), default=now))

    def narrower(self, cursor: ColorCursor, diagram: Diagram) -> ColorCursor:
        """One level down. From a leaf, on to the next leaf that shares its cell."""
        now = self._size(cursor)
        if smaller := [size for size in self._sizes(cursor) if 0 < size < now]:
            return cursor._replace(size=max(smaller))
        tree, cell = self.collection.tree, diagram.cell(cursor.point)
        shares_cell = (
            diagram.cell_numbers(self.collection.medians)
            == cell.row * diagram.columns + cell.column
        )
        here = np.flatnonzero(shares_cell & self.collection.alive)
        leaves, firsts = np.unique(self.collection.leaves[here], return_index=True)
        own = tree.way_at(cursor.point)[-1]
        if not (leaves != own).any():
            return cursor
        following = here[firsts[leaves.searchsorted(own, side="right") % len(leaves)]]
        there = self.of(Point(*self.collection.medians[following].tolist()))
        return there._replace(on_grays=cursor.on_grays and there.point[:LIGHTNESS] == (0, 0))

    def beyond(self, cursor: ColorCursor, across: int, down: int) -> ColorCursor:
        """Just over the region's border. Grays that were split by lightness lie side by side."""
        low, high = self.collection.tree.bounds(self.region(cursor))
        widest = self.collection.tree.bounds(0)
        step = across or -down
        for channel in (BY,) if down else (LIGHTNESS,) if cursor.on_grays else (LIGHTNESS, RG):
            value = high[channel] + 1 if step > 0 else low[channel] - 1
            if widest[0][channel] <= value <= widest[1][channel]:
                point = cursor.point._replace(**{Point._fields[channel]: value})
                return ColorCursor(point, cursor.size, cursor.on_grays and channel == LIGHTNESS)
        return cursor

    def of(self, point: Point) -> ColorCursor:
        """The leaf that holds a color."""
        return ColorCursor(point, max(self._sizes(ColorCursor(point))[-1], 1))

    def _size(self, cursor: ColorCursor) -> int:
        return int(self.collection.region_sizes[self.region(cursor)])

    def _sizes(self, cursor: ColorCursor) -> list[int]:
        way = self.collection.tree.way_at(cursor.point)
        return [int(size) for size in self.collection.region_sizes[way]]
