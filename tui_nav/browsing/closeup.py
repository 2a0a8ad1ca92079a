"""The pixels and the facts that the viewer shows."""

import os
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from tui_nav.browsing.listing import Item
from tui_nav.browsing.zoom import Zoom
from tui_nav.color import to_hex
from tui_nav.descriptor import NO_DATE
from tui_nav.imaging.display import flatten
from tui_nav.library.api import FIELDS, Library
from tui_nav.text import byte_size, dotted

MAIN_COLORS = 5
MOMENT = "%Y-%m-%d %H:%M"


class Details(NamedTuple):
    taken: datetime | None
    format: str
    colors: list[str]  # the commonest first


def closeup(
    library: Library, item: Item, zoom: Zoom, box: tuple[int, int]
) -> tuple[Image.Image, Details]:
    """The part of the original that the zoom shows, with no more pixels than the box needs."""
    changed = os.path.exists(item.path) and os.path.getctime(item.path)
    image, details = _decoded(library, item.path, changed, max(box) * zoom.factor)
    left, top, right, bottom = map(round, zoom.window(image.size, box))
    return image.crop((left, top, max(right, left + 1), max(bottom, top + 1))), details


@lru_cache(maxsize=2)
def _decoded(
    library: Library, path: Path, changed: float, edge: int
) -> tuple[Image.Image, Details]:
    picture = library.original(path, edge)
    image = flatten(picture.image)
    reduced = image.resize((48, 48), Image.Resampling.NEAREST).quantize(MAIN_COLORS)
    palette = np.reshape(reduced.getpalette() or [], (-1, 3))
    counts = np.bincount(np.asarray(reduced).ravel())
    colors = [to_hex(palette[index]) for index in np.argsort(-counts) if counts[index]]
    return image, Details(picture.exif.taken, picture.format, colors)


def facts_of(item: Item, details: Details | None) -> tuple[list[str], list[str]]:
    """What the file is, and how the picture was taken. The details come once it is decoded."""
    if not (entry := item.entry):
        if not details:
            return [], []
        return [details.format], [f"{details.taken:{MOMENT}} taken"] if details.taken else []
    file = [f"{entry.width:,} × {entry.height:,}", dotted(entry.format, byte_size(entry.bytes))]
    event = "saved" if entry.collection.dates[entry.row] == NO_DATE else "taken"
    shot = [
        field.detail(value)
        for name, field in FIELDS.items()
        if field.detail and (value := getattr(entry, name))
    ]
    return file, [f"{entry.date:{MOMENT}} {event}", *shot]
