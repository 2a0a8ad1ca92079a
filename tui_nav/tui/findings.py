"""A page of findings: each group in a box, and each file with its folder and what is said of it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import PurePath

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size

from tui_nav.browsing.listing import Item, Shape
from tui_nav.browsing.model import Box, Folder, ViewModel
from tui_nav.text import byte_size
from tui_nav.tui.canvas import Label
from tui_nav.tui.cards import LEAST_NAME, box_labels, divided
from tui_nav.tui.panel import Scene, abridged, joined, shortened
from tui_nav.tui.thumbnails import ThumbnailPane

LEAST_LINES = 7  # of a box: its border, and a card with two lines of text
ROOMY_LINES = 10  # of a card that gives its folder a line of its own
CARD_COLUMNS = 1.9  # at the least, for each line of a box
USUAL_ASPECT = 2 / 3  # the height of a picture for its width
SAMPLE = Size(13, 4)  # the least room for one of a folder's pictures


def shape_for_groups(size: Size, extra_lines: int) -> Shape:
    """Copies need a closer look than matches do, and more words."""
    room = max(size.height - 1, 0)
    usual = round(room**0.5 / 2.2)
    lines = max(1, min(usual + extra_lines, room // LEAST_LINES))
    return Shape(max(2, round(size.width / (max(room, 1) / lines * CARD_COLUMNS))), lines)


def findings_scene(pane: ThumbnailPane, boxes: Sequence[Box], model: ViewModel) -> Scene:
    page = model.images
    items = dict(it for line in page.lines for it in line)
    if not boxes:
        room = _used(pane, page.shape, items.values())
        cells = (it for line in divided(room, page.shape) for it in line)
        return joined(
            _file(pane, *it, place, model) for it, place in zip(items.items(), cells, strict=False)
        )
    lines = [range(line[0][0], line[-1][0] + 1) for line in page.lines]
    scenes = list[Scene]()
    room = _used(pane, Shape(min(map(len, lines)), len(lines)), items.values())
    for box, frame, own in _placed(boxes, lines, room):
        scenes.append(([], _border(pane, box, frame, is_current=page.cursor in box.indexes)))
        shape = Shape(max(map(len, own)), len(own))
        for line, places in zip(own, divided(frame.shrink((1, 1, 1, 1)), shape), strict=True):
            for index, place in zip(line, places, strict=False):
                if box.folders:
                    folder = box.folders[index - box.indexes.start]
                    scenes.append(_folder(pane, index, items[index], folder, place, model))
                else:
                    scenes.append(_file(pane, index, items[index], place, model))
    return joined(scenes)


def _used(pane: ThumbnailPane, shape: Shape, items: Iterable[Item]) -> Region:
    """The room, less what would stand empty above the tallest of the pictures."""
    room = pane.room
    aspect = max(it.entry.height / it.entry.width if it.entry else USUAL_ASPECT for it in items)
    tall = room.width / shape.columns * max(aspect, USUAL_ASPECT) * pane.cell[0] / pane.cell[1]
    return room.crop_size((room.width, shape.lines * (int(tall) + LEAST_LINES)))


def _placed(
    boxes: Sequence[Box], lines: list[range], room: Region
) -> Iterator[tuple[Box, Region, list[range]]]:
    """Each box with its frame and its lines of indexes. They share all the room between them."""
    rows = [row for (row,) in divided(room, Shape(1, len(lines)))]
    for box in boxes:
        start, stop = box.indexes.start, box.indexes.stop
        at = [y for y, line in enumerate(lines) if line.start < stop and start < line.stop]
        own = [range(max(lines[y].start, start), min(lines[y].stop, stop)) for y in at]
        line = lines[at[0]]
        left, right = (
            (it - line.start) * room.width // len(line) for it in (own[0].start, own[0].stop)
        )
        top, bottom = rows[at[0]].y, rows[at[-1]].bottom
        yield box, Region(left, top, right - left, bottom - top), own


def _border(pane: ThumbnailPane, box: Box, frame: Region, *, is_current: bool) -> list[Label]:
    ink, words = map(pane.ink, ("accent", "idle") if is_current else ("faint", "muted"))
    return [*box_labels(frame, box.title, ink, words, box.footer, (box.status, pane.ink("mark")))]


def _file(pane: ThumbnailPane, index: int, item: Item, place: Region, model: ViewModel) -> Scene:
    """In a low card the folder comes before the name, since it says more of a copy or a label."""
    path, width, muted = _path_of(pane, item), place.width - 2, pane.ink("muted")
    is_told = item.entry or model.boxes  # otherwise the place of the picture has the reason
    note = Text.assemble((shortened(item.note.text, width) if is_told else "", _ink(pane, item)))

    def folder(room: int) -> str:
        return f"{_ends(path.parent, room - 1)}/"

    def name(room: int) -> str:
        return abridged(path.name, room, 0.6)

    gap = "  " if note else ""
    if path.parent.name and place.height < ROOMY_LINES:
        if (room := width - note.cell_len - len(gap)) >= LEAST_NAME:
            note.append(gap + name(room), muted)
        return pane.card(index, item, place, model, below=[note], name=folder)
    if entry := item.entry:
        for fact in f"{gap}{entry.width}×{entry.height}", f" {byte_size(entry.bytes)}":
            if note.cell_len + len(fact) > width:
                break
            note.append(fact, muted)
    below = [Text(folder(width), muted)] if path.parent.name else []
    return pane.card(index, item, place, model, below=[*below, *filter(None, [note])], name=name)


def _folder(
    pane: ThumbnailPane, index: int, item: Item, folder: Folder, place: Region, model: ViewModel
) -> Scene:
    """A card whose picture is several of the folder's."""
    is_kept = item.note.is_good and index % 2
    note = Text(item.note.text if is_kept else folder.note, _ink(pane, item))
    name = PurePath(folder.name)
    tiles, labels = pane.card(
        index,
        replace(item, entry=None),
        place,
        model,
        below=[note],
        name=lambda it: f"{_ends(name, it - 1)}/",
    )
    if not tiles:
        return tiles, labels
    area = tiles[0].region.grow((0, 1, 0, 0))
    columns = min(max(area.width // SAMPLE.width, 1), 3)
    shape = Shape(
        columns, min(max(area.height // SAMPLE.height, 1), -(-len(folder.samples) // columns))
    )
    places = (it.shrink((0, 1, 0, 0)) for line in divided(area, shape) for it in line)
    return list(map(pane.tile, folder.samples, places)), labels


def _ink(pane: ThumbnailPane, item: Item) -> Style:
    return pane.ink("idle" if item.note.is_good else "warning")


def _path_of(pane: ThumbnailPane, item: Item) -> PurePath:
    """A file of a neighboring folder, such as a test set, is easier to read by way of `..`."""
    return PurePath(min(os.path.relpath(item.path, pane.library.root), pane.name_of(item), key=len))


def _ends(path: PurePath, width: int) -> str:
    """A path within a width. The middle goes first, since the top folder tells copies apart."""
    first, *rest = path.parts or [""]
    tails = list(accumulate(reversed(rest), lambda tail, name: f"{name}/{tail}"))
    for text in str(path), *(f"{first.rstrip('/')}/…/{it}" for it in reversed(tails[:-1])):
        if cell_len(text) <= width:
            return shortened(text, width)
    if not rest:
        return abridged(first, width, 0.6)
    lead = shortened(first, max(width // 3, width - cell_len(rest[-1]) - 1))
    return f"{lead}/{abridged(rest[-1], width - cell_len(lead) - 1, 0.5)}"
