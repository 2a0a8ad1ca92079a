"""A list of images to look at, and a cursor that pages through it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_nav.browsing.sections import Sections
from tui_nav.descriptor import Rows
from tui_nav.frozen import frozen, frozen_unique
from tui_nav.library.api import ABSENT, Entry, Library, Query, content_keys


class Shape(NamedTuple):
    columns: int = 6
    lines: int = 4

    @property
    def size(self) -> int:
        return self.columns * self.lines

    def snug(self, count: int) -> Shape:
        """The shape in which so few images are as large as they can be in the same room."""
        if not 0 < count < self.size:
            return self
        shapes = (Shape(-(-count // lines), lines) for lines in range(1, self.lines + 1))
        return min(shapes, key=lambda it: max(it.columns / self.columns, it.lines / self.lines))


USUAL_SHAPE = Shape()


class PyramidFrame(NamedTuple):
    """A frame on a screen of the pyramid. Its place and its shape are counted in cards."""

    title: str
    left: int
    top: int
    shape: Shape


class PyramidSlot(NamedTuple):
    """Where an image stands on a screen of the pyramid."""

    frame: PyramidFrame
    place: int  # within the frame, in reading order
    group: int  # the one that holds the image
    size: int  # of the part that the image stands for
    is_best: bool = False  # it stands among the best matches, not in its group's frame

    @property
    def position(self) -> tuple[int, int]:
        down, across = divmod(self.place, self.frame.shape.columns)
        return self.frame.left + across, self.frame.top + down


class Note(NamedTuple):
    """What a listing says of one of its files."""

    text: str = ""
    is_good: bool = False


@frozen
class Item:
    path: Path
    entry: Entry | None  # None for a file that is not among the library's images
    note: Note
    lead: str | None = None  # with one, the caption is this and the file's own name
    copies: int = 1  # the files that it stands for


@frozen_unique
class Listing:
    library: Library  # as it was when this was listed
    title: str
    rows: Rows = field(default_factory=lambda: np.zeros(0, np.intp))
    advice: str = ""  # what to do if it is empty
    paths: Sequence[Path] | None = None  # given where some rows may be ABSENT
    notes: Sequence[Note] = ()
    sections: Sections | None = None
    lead: Callable[[Entry], str] | None = None  # of each caption
    slots: Sequence[PyramidSlot] = ()
    first: int = 0  # where the cursor starts
    is_behind: bool = False  # images have arrived that its first pages do not take into account

    @classmethod
    def of_paths(
        cls, library: Library, title: str, paths: Sequence[Path], advice: str = ""
    ) -> Listing:
        return cls(library, title, library.collection.rows_of(paths), advice, paths)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> Item:
        entry = Entry(self.library.collection, int(self.rows[index]))
        path = entry.path if self.paths is None else self.paths[index]
        note = self.notes[index] if self.notes else Note()
        lead = self.lead(entry) if self.lead else None
        return Item(path, None if entry.row == ABSENT else entry, note, lead)

    def find(self, path: Path) -> int | None:
        if self.paths is not None:
            return self.paths.index(path) if path in self.paths else None
        indexes = np.flatnonzero(self.rows == self.library.collection.rows_of([path])[0])
        return int(indexes[0]) if len(indexes) else None

    def after(self, earlier: Listing, count: int) -> Listing:
        """This listing, but starting with the first `count` images of an earlier one."""
        head = earlier._rows_in(self.library, count)
        digests = self.library.collection.files["digest"]  # a copy of one of them must not follow
        is_held = np.isin(content_keys(digests[self.rows]), content_keys(digests[head]))
        return replace(self, rows=np.concatenate([head, self.rows[~is_held]]))

    def remaining_in(self, library: Library) -> Listing:
        """The same images in a later library, less those that have gone."""
        return replace(self, library=library, rows=self._rows_in(library, len(self)), sections=None)

    def line_starts(self, shape: Shape) -> Rows:
        """With the end of the last line."""
        if shape not in self._line_starts:
            breaks = np.zeros(1, np.intp)
            if self.sections and len(self) > shape.size:
                breaks = self.sections.breaks(shape.columns)
            lines = -(-np.diff(breaks, append=len(self)) // shape.columns)
            shifts = np.repeat(breaks - (lines.cumsum() - lines) * shape.columns, lines)
            starts = shifts + np.arange(len(shifts)) * shape.columns
            self._line_starts[shape] = np.append(starts, len(self))
        return self._line_starts[shape]

    @cached_property
    def _line_starts(self) -> dict[Shape, Rows]:
        return {}

    def _rows_in(self, library: Library, count: int) -> Rows:
        ids = self.library.collection.files["id"][self.rows[:count]]
        rows = library.collection.rows_of_ids(ids)
        return np.extract(rows != ABSENT, rows)


@frozen
class Pager:
    listing: Listing
    shape: Shape = USUAL_SHAPE
    index: int = 0

    @property
    def item(self) -> Item | None:
        return self.listing[self.index] if len(self.listing) else None

    @property
    def slot(self) -> PyramidSlot | None:
        return self.listing.slots[self.index] if self.listing.slots else None

    @property
    def page(self) -> int:
        return self._line(self.index) // self.shape.lines

    @property
    def pages(self) -> int:
        return 1 if self.listing.slots else -(-(len(self._line_starts) - 1) // self.shape.lines)

    @property
    def lines(self) -> list[range]:
        """The indexes on each line of the cursor's page."""
        if self.listing.slots:
            return [range(len(self.listing))]
        first = self.page * self.shape.lines
        starts = self._line_starts[first : first + self.shape.lines + 1].tolist()
        return list(map(range, starts, starts[1:]))

    @property
    def shown(self) -> range:
        lines = self.lines
        return range(lines[0].start, lines[-1].stop) if lines else range(0)

    def at(self, index: int) -> Pager:
        return replace(self, index=max(min(index, len(self.listing) - 1), 0))

    def on(self, path: Path | None) -> Pager:
        index = None if path is None else self.listing.find(path)
        return self.at(self.index if index is None else index)

    def showing(self, listing: Listing) -> Pager:
        """Another listing, with the cursor on the same image if that is still there."""
        return replace(self, listing=listing).on(self.item.path if self.item else None)

    def stepped(self, across: int, down: int) -> Pager:
        if self.listing.slots:
            return self._to_slot(across, down)
        if not down or not len(self.listing):
            return self.at(self.index + across)
        starts, line = self._line_starts, self._line(self.index)
        target = min(max(line + down, 0), len(starts) - 2)
        return self.at(int(min(starts[target] + self.index - starts[line], starts[target + 1] - 1)))

    def turned(self, pages: int) -> Pager:
        return self.stepped(0, pages * self.shape.lines)

    def _to_slot(self, across: int, down: int) -> Pager:
        """The nearest slot in a direction; one that is straight ahead comes first."""
        positions = np.array([slot.position for slot in self.listing.slots])
        offsets = positions - positions[self.index]
        direction = np.sign([across, down])
        ahead, aside = offsets @ direction, np.abs(offsets @ direction[::-1])
        costs = np.where(ahead > 0, ahead + 2 * aside, np.inf)
        return self.at(int(costs.argmin())) if np.isfinite(costs).any() else self

    def _line(self, index: int) -> int:
        return max(int(self._line_starts.searchsorted(index, side="right")) - 1, 0)

    @property
    def _line_starts(self) -> Rows:
        return self.listing.line_starts(self.shape)


def by_order(query: Query) -> str:
    """For a title."""
    order = "" if query.order == "match" else f"by {query.order}"
    return f"{order}, reversed".removeprefix(", ") if query.reverse else order
