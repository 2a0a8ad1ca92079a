"""Fill the holes that the text leaves on the screen, writing only what is not there yet."""

from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tui_nav.graphics import kitty, tmux
from tui_nav.graphics.fitted import PATCH_ROWS, Box, FittedPicture, Patch
from tui_nav.graphics.terminal import Terminal

Cell = TypeVar("Cell", bound=np.generic)
Mask = NDArray[np.bool_]
RESET = "\x1b[m"


class Spot(NamedTuple):
    """An area on the screen, and the picture for it if that has been loaded."""

    box: Box
    picture: FittedPicture | None


class Placed(NamedTuple):
    """A patch on the screen."""

    picture: FittedPicture
    patch: Patch
    spot: Box

    @property
    def area(self) -> Box:
        return self.patch.box.moved(self.spot.x, self.spot.y)

    @property
    def key(self) -> Hashable:
        return self.picture.serial, self.patch.box


class Painter:
    """Remembers what each cell shows.

    `sketch` is a generator, and takes a piece as drawn only when it yields it. So the caller may
    stop wherever the link is full, and ask again later.
    """

    def __init__(self, terminal: Terminal, columns: int, rows: int) -> None:
        self.size = columns, rows
        self.terminal = terminal
        self._store = kitty.ImageStore(terminal.tmux)
        self._papers = [""]  # the escape sequences of the backgrounds
        self._holes = np.zeros((rows, columns), np.int64)  # an index of _papers; 0 for text
        # 0 for text or the unknown, the hole's number if it is blank, or a hash of its picture.
        self._shown = np.zeros_like(self._holes)
        self._sharp = np.zeros_like(self._holes)  # 0, or a hash of the pixels on it
        self.edges: dict[tuple[int, int], str] = {}
        """For Konsole: the first character of each stretch of text, in its style, by its cell."""

    @property
    def sharp_cells(self) -> int:
        return int(np.count_nonzero(self._sharp))

    def text(self, y: int, start: int, stop: int) -> None:
        """Note that these cells were written over."""
        for cells in (self._holes, self._shown, self._sharp):
            cells[y : y + 1, start:stop] = 0

    def hole(self, y: int, start: int, stop: int, paper: str) -> None:
        """Note that these cells are left to pictures, on the background that `paper` selects."""
        if paper not in self._papers:
            self._papers.append(paper)
        self._holes[y : y + 1, start:stop] = self._papers.index(paper)

    def forget_pixels(self) -> str:
        """Take all pixels as lost, and return the commands that free the terminal's copies."""
        self._sharp[:] = 0
        return self._store.clear()

    def sketch(
        self, spots: Sequence[Spot], coming: Container[Patch], *, linger: bool, blank: bool
    ) -> Iterator[str]:
        """Show each picture in the quickest way.

        The patches that are `coming` as pixels get no blocks, and with `blank` lose what they show.
        With `linger`, an old picture stays while its successor loads.
        """
        for box, picture in spots:
            holes = _cut(self._holes, box) > 0
            if picture is not None:
                _cut(holes, picture.box)[:] = False
                pieces = chain([self._blank(box, holes)], self._sketch(box, picture, coming, blank))
                yield from (piece + RESET for piece in pieces if piece)
            elif linger and _cut(self._shown, box)[holes].all():
                continue
            elif piece := self._blank(box, holes):
                yield piece + RESET

    def blurred(self, spots: Sequence[Spot]) -> Iterator[Placed]:
        """Yield the patches whose pixels the terminal lacks."""
        for box, picture in spots:
            if picture is None:
                continue
            for patch in picture.patches:
                placed = Placed(picture, patch, box)
                is_held = self._store.find(placed.key) is not None
                if not is_held and not self._is_sharp(placed) and self._can_show(placed.area):
                    yield placed

    def sharpen(self, placed: Placed, origin: tuple[int, int] | None) -> str:
        """Draw a patch that has been encoded. `origin` is that of our pane, inside tmux."""
        if self.terminal.overlays:
            return self._draw_overlay(placed, origin) + RESET
        patch, cells = placed.patch, (placed.area.width, placed.area.height)
        image_id, upload = self._store.add(placed.key, patch.data, patch.pixels, cells)
        return upload + self._draw_kitty(placed, image_id) + RESET

    def _sketch(
        self, box: Box, picture: FittedPicture, coming: Container[Patch], blank: bool
    ) -> Iterator[str]:
        area = picture.box.moved(box.x, box.y)
        shown, sharp = _cut(self._shown, area), _cut(self._sharp, area)
        stale = (_cut(self._holes, area) > 0) & ((shown != _mark(picture, box)) | (sharp != 0))
        for patch in picture.patches:
            placed = Placed(picture, patch, box)
            if patch in coming:
                if blank:
                    yield self._blank(placed.area, _cut(self._holes, placed.area) > 0)
            elif not self._is_sharp(placed):
                if (image_id := self._store.find(placed.key)) is None:
                    continue
                yield self._draw_kitty(placed, image_id)
            _cut(stale, placed.area.moved(-area.x, -area.y))[:] = False
        while stale.any():
            band = stale.copy()
            band[stale.any(axis=1).argmax() + PATCH_ROWS :] = False
            shown[band], sharp[band], stale[band] = _mark(picture, box), 0, False
            yield _write(area, band, picture.blocks().run)

    def _draw_kitty(self, placed: Placed, image_id: int) -> str:
        holes = _cut(self._holes, placed.area)
        self._note_sharp(placed)
        paper = self._papers[int(holes.max(initial=0))]
        return paper + _write(placed.area, holes > 0, partial(kitty.placeholders, image_id))

    def _draw_overlay(self, placed: Placed, origin: tuple[int, int] | None) -> str:
        patch, area = placed.patch, placed.area
        # What lies below may show at the edges, and some terminals keep a picture below another.
        below = _cut(self._shown, area) != _mark(placed.picture, placed.spot)
        if self.terminal.protocol == "sixel":
            below[-1] = True  # whole bands may end a little above the row's edge
        if self.terminal.name.startswith("xterm.js"):
            below[-1] = below[:, -1] = True  # its cells end between pixels
        blank = self._blank(area, below)
        self._note_sharp(placed)
        # Konsole erases a column beside a picture, and in mlterm blocks leave a line below it.
        rim = Box(area.x, area.y, area.width + 1, area.height + 1)
        margin = _cut(self._shown, rim) == _cut(self._holes, rim)
        _cut(self._shown, rim)[margin] = 0
        if origin is None:
            pixels = move_to(area.x, area.y) + patch.data
        else:
            pixels = tmux.drawn_at(origin[0] + area.x, origin[1] + area.y, patch.data)
        return blank + pixels + self._blank(rim, margin) + self._mend_edge(area)

    def _mend_edge(self, area: Box) -> str:
        """Write the text right of a picture again. Without the space, tmux would skip it."""
        x = area.x + area.width
        return "".join(
            f"{RESET}{move_to(x, y)} {move_to(x, y)}{self.edges[x, y]}"
            for y in range(area.y, area.y + area.height)
            if (x, y) in self.edges and not self._holes[y : y + 1, x : x + 1].any()
        )

    def _blank(self, box: Box, cells: Mask) -> str:
        holes, shown = _cut(self._holes, box), _cut(self._shown, box)
        stale = cells & (shown != holes)
        if not stale.any():
            return ""
        shown[stale], _cut(self._sharp, box)[stale] = holes[stale], 0
        return _write(box, stale, lambda y, a, b: self._papers[holes[y, a]] + " " * (b - a))

    def _can_show(self, area: Box) -> bool:
        holes = _cut(self._holes, area)
        if not self.terminal.overlays:
            return bool(holes.any())
        # Such pixels cannot be clipped, and on the last row they would scroll the screen.
        whole = np.count_nonzero(holes) == area.width * area.height
        return bool(whole) and area.y + area.height < self.size[1]

    def _is_sharp(self, placed: Placed) -> bool:
        area = placed.area
        visible = _cut(self._holes, area) > 0
        return bool((_cut(self._sharp, area)[visible] == self._sharp_mark(placed, visible)).all())

    def _note_sharp(self, placed: Placed) -> None:
        area = placed.area
        visible = _cut(self._holes, area) > 0
        _cut(self._shown, area)[visible] = _mark(placed.picture, placed.spot)
        _cut(self._sharp, area)[visible] = self._sharp_mark(placed, visible)

    def _sharp_mark(self, placed: Placed, visible: Mask) -> int:
        # Text over a part of a patch may spoil the rest, so what is visible belongs to the mark.
        return hash((placed.key, placed.spot, visible.tobytes(), self._store.find(placed.key)))


def _mark(picture: FittedPicture, spot: Box) -> int:
    return hash((picture.serial, spot))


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
