"""A screen of the pyramid: the best matches of one group, and the groups inside it."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tui_nav.browsing.listing import PyramidFrame, PyramidSlot, Shape
from tui_nav.descriptor import Rows
from tui_nav.search.pyramid import Group
from tui_nav.text import counted, dotted


class Layout(NamedTuple):
    """In cards: the frame of the best matches, each group's, and where the groups lie."""

    best: Shape
    group: Shape
    left: int = 0
    top: int = 0
    across: int = 2  # groups side by side


_NONE = Shape(0, 0)
# By whether the terminal has room for four lines of cards, and whether best matches are shown.
LAYOUTS = {
    (True, True): Layout(Shape(2, 4), Shape(2, 2), left=2),
    (True, False): Layout(_NONE, Shape(2, 2)),
    (False, True): Layout(Shape(4, 1), Shape(1, 1), top=1, across=4),
    (False, False): Layout(_NONE, Shape(2, 1)),
}


def screen_of(
    way: Sequence[Group],
    *,
    ranked: bool,
    roomy: bool,
    name_of: Callable[[Rows], str] = lambda _: "",
) -> list[tuple[int, PyramidSlot]]:
    """The row and the slot of each picture, at the end of a way down from the top.

    If `ranked`, the rows of the top are in order of match. A picture that was shown further up
    stays on the screen.
    """
    top, node = way[0], way[-1]
    groups = node.children or [node]
    shows_all = len(node.rows) <= 4 * LAYOUTS[roomy, False].group.size
    layout = LAYOUTS[roomy, ranked and not shows_all]
    ranking = top.rows[np.isin(top.rows, node.rows)].tolist() if ranked else []
    best = ranking[: layout.best.size]
    above = screen_of(way[:-1], ranked=ranked, roomy=roomy) if len(way) > 1 else []
    favored = [row for row, _ in above] + ranking[:1]

    screen, frame = [], PyramidFrame("best matches", 0, 0, layout.best)
    for place, row in enumerate(best):
        number, group = next(it for it in enumerate(groups) if row in it[1].rows)
        screen.append((row, PyramidSlot(frame, place, number, len(group.rows), is_best=True)))
    for number, group in enumerate(groups):
        count, name = len(group.rows), name_of(group.rows)
        title = dotted(f"{count:,}", name) if name else counted(count, "image")
        frame = PyramidFrame(title, *_place(number, groups, layout))
        parts = _parts(group.sketch, frame.shape.size)
        faces = [_face(part, favored, best) for part in parts]
        # A part whose every image is among the best is not shown twice, unless none would be left.
        places = [at for at, face in enumerate(faces) if face not in best] or [0]
        for at in places:
            screen.append((faces[at], PyramidSlot(frame, at, number, _size(parts[at]))))
    return screen


def _place(number: int, groups: Sequence[Group], layout: Layout) -> tuple[int, int, Shape]:
    """A frame's left, top and shape. A group with no neighbor takes its line, if it can fill it."""
    (columns, lines), count = layout.group, len(groups)
    can_widen = layout.across == 2 and min(len(it.rows) for it in groups) >= 2 * layout.group.size
    down, across = divmod(number, 1 if can_widen and count == 2 else layout.across)
    is_alone = can_widen and (count == 2 or (count, number) == (3, 2))
    shape = Shape(2 * columns, lines) if is_alone else layout.group
    return layout.left + across * columns, layout.top + down * lines, shape


def _parts(group: Group, count: int) -> list[Sequence[Group]]:
    """The group in `count` parts if it is large enough, each of one or more groups inside it."""
    parts = _cut([group], count)
    while len(parts) < count and _size(largest := max(parts, key=_size)) > 1:
        at = parts.index(largest)
        parts[at : at + 1] = _cut(largest, 2)
    return parts


def _cut(part: Sequence[Group], most: int) -> list[Sequence[Group]]:
    inside = (part[0].children or part) if len(part) == 1 and most > 1 else part
    step = -(-len(inside) // most)
    return [inside[start : start + step] for start in range(0, len(inside), step)]


def _size(part: Sequence[Group]) -> int:
    return sum(len(it.rows) for it in part)


def _face(part: Sequence[Group], favored: Sequence[int], taken: Sequence[int]) -> int:
    """The image that stands for a part."""
    rows: Rows = np.concatenate([it.rows for it in part])
    known = (row for row in favored if row in rows)
    choices = chain(known, (it.medoid for it in part), map(int, rows))
    return next((row for row in choices if row not in taken), int(rows[0]))
