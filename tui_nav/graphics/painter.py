"""Fill the holes that the text leaves on the screen, writing only what is not there yet."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tui_nav.graphics import kitty
from tui_nav.graphics.fitted import PATCH_ROWS, Box, FittedPicture, Patch
from tui_nav.graphics.terminal import Terminal

Cell = TypeVar("Cell", bound=np.generic)
Mask = NDArray[np.bool_]
RESET = "\x1b[m"


class Spot(NamedTuple):
    """A area on the screen, and the picture for it if that has been loaded."""

    box: Box
    picture: FittedPicture | None


class Painter:
    """Remembers what each cell shows.

    The methods that paint are generators, and take a piece as drawn only when they yield it. So
    the caller may stop wherever the link is full, and ask again later.
    """

    def __init__(self, terminal: Terminal, columns: int, rows: int) -> None:
        self.size = columns, rows
        self._sixel = terminal.protocol == "sixel"
        self._store = kitty.ImageStore(terminal.tmux)
        self._papers = [""]  # the escape sequences of the backgrounds
        self._holes = np.zeros((rows, columns), np.int64)  # an index of _papers; 0 for text
        # 0 for text or the unknown, the hole's number if it is blank, or a hash of its picture.
        self._shown = np.zeros_like(self._holes)

    def text(self, y: int, start: int, stop: int) -> None:
        """Note that these cells were written over."""
        self._holes[y : y + 1, start:stop] = self._shown[y : y + 1, start:stop] = 0

    def hole(self, y: int, start: int, stop: int, paper: str) -> None:
        """Note that these cells are left to pictures, on the background that `paper` selects."""
        if paper not in self._papers:
            self._papers.append(paper)
        self._holes[y : y + 1, start:stop] = self._papers.index(paper)

    def free(self) -> str:
        """Return the commands that free the terminal's copies of the pictures."""
        return self._store.clear()

    def sketch(self, spots: Sequence[Spot], linger: bool) -> Iterator[str]:
        """Show each picture in the quickest way.

        With `linger`, an old picture stays while its successor loads.
        """
        for box, picture in spots:
            holes = _cut(self._holes, box) > 0
            if picture is not None:
                _cut(holes, picture.box)[:] = False
                pieces = chain([self._blank(box, holes)], self._sketch(box, picture))
                yield from (piece + RESET for piece in pieces if piece)
            elif linger and _cut(self._shown, box)[holes].all():
                continue
            elif piece := self._blank(box, holes):
                yield piece + RESET

    def blurred(self, spots: Sequence[Spot]) -> Iterator[tuple[FittedPicture, Patch, Box]]:
        """Yield the patches that are shown as blocks and could be pixels, with their areas."""
        for box, picture in spots:
            if picture is None:
                continue
            for patch in picture.patches:
                area = patch.box.moved(box.x, box.y)
                if self._can_show(area) and not self._is_sharp(picture, patch, area):
                    yield picture, patch, area

    def sharpen(self, spots: Sequence[Spot]) -> Iterator[str]:
        """Replace blocks by those pixels that have been encoded."""
        for picture, patch, area in self.blurred(spots):
            if not patch.data:
                continue
            if self._sixel:
                yield self._draw_sixel(picture, patch, area) + RESET
            else:
                cells = area.width, area.height
                key = picture.serial, patch.box
                image_id, upload = self._store.add(key, patch.data, patch.pixels, cells)
                yield upload + self._draw_kitty(picture, patch, area, image_id) + RESET

    def _sketch(self, box: Box, picture: FittedPicture) -> Iterator[str]:
        area = picture.box.moved(box.x, box.y)
        mark, shown = hash((picture.serial, area)), _cut(self._shown, area)
        stale = (_cut(self._holes, area) > 0) & (shown != mark)
        for patch in picture.patches:
            part = patch.box.moved(box.x, box.y)
            image_id = self._store.find((picture.serial, patch.box))
            if not self._is_sharp(picture, patch, part):
                if image_id is None:
                    continue
                yield self._draw_kitty(picture, patch, part, image_id)
            _cut(stale, part.moved(-area.x, -area.y))[:] = False
        while stale.any():
            band = stale.copy()
            band[stale.any(axis=1).argmax() + PATCH_ROWS :] = False
            shown[band], stale[band] = mark, False
            yield _write(area, band, picture.blocks.run)

    def _draw_kitty(self, picture: FittedPicture, patch: Patch, area: Box, image_id: int) -> str:
        holes = _cut(self._holes, area)
        _cut(self._shown, area)[holes > 0] = self._sharp_mark(picture, patch, area)
        paper = self._papers[int(holes.max(initial=0))]
        return paper + _write(area, holes > 0, partial(kitty.placeholders, image_id))

    def _draw_sixel(self, picture: FittedPicture, patch: Patch, area: Box) -> str:
        last_row = np.zeros((area.height, area.width), bool)
        last_row[-1] = True  # whole bands may end a little above the row's edge
        blank = self._blank(area, last_row)
        _cut(self._shown, area)[:] = self._sharp_mark(picture, patch, area)
        # Konsole erases a column beside a Sixel, and in mlterm blocks leave a line below it.
        rim = Box(area.x, area.y, area.width + 1, area.height + 1)
        margin = _cut(self._shown, rim) == _cut(self._holes, rim)
        _cut(self._shown, rim)[margin] = 0
        return blank + move_to(area.x, area.y) + patch.data + self._blank(rim, margin)

    def _blank(self, box: Box, cells: Mask) -> str:
        holes, shown = _cut(self._holes, box), _cut(self._shown, box)
        stale = cells & (shown != holes)
        shown[stale] = holes[stale]
        return _write(box, stale, lambda y, a, b: self._papers[holes[y, a]] + " " * (b - a))

    def _can_show(self, area: Box) -> bool:
        holes = _cut(self._holes, area)
        if not self._sixel:
            return bool(holes.any())
        # Sixel cannot be clipped, and on the last row it would scroll the screen.
        whole = np.count_nonzero(holes) == area.width * area.height
        return bool(whole) and area.y + area.height < self.size[1]

    def _is_sharp(self, picture: FittedPicture, patch: Patch, area: Box) -> bool:
        shown = _cut(self._shown, area)[_cut(self._holes, area) > 0]
        return bool((shown == self._sharp_mark(picture, patch, area)).all())

    def _sharp_mark(self, picture: FittedPicture, patch: Patch, area: Box) -> int:
        # Text over a part of a patch may spoil the rest, so what is visible belongs to the mark.
        visible = (_cut(self._holes, area) > 0).tobytes()
        return hash((picture.serial, area, visible, self._store.find((picture.serial, patch.box))))


def _cut(cells: NDArray[Cell], box: Box) -> NDArray[Cell]:
    return cells[box.y : box.y + box.height, box.x : box.x + box.width]


def move_to(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H"


def _write(box: Box, cells: Mask, run: Callable[[int, int, int], str]) -> str:
    """Return `run(row, start, stop)` at its area for each stretch of chosen cells."""
    if not cells.any():
        return ""
    pieces = []
    for row, line in enumerate(cells.tolist()):
        start = 0
        for chosen, stretch in groupby(line):
            stop = start + len(list(stretch))
            if chosen:
                pieces.append(move_to(box.x + start, box.y + row) + run(row, start, stop))
            start = stop
    return "".join(pieces)
