"""The pixels and the facts that the viewer shows."""

import os
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from tui_nav.browsing.listing import Item
from tui_nav.browsing.zoom import Zoom
from tui_nav.color import to_hex
from tui_nav.imaging.display import flatten
from tui_nav.imaging.shot import read_shot
from tui_nav.library.api import Library

MAIN_COLORS = 5


class Details(NamedTuple):
    text: str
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
    camera = read_shot(picture.exif.block).camera
    taken = f"taken {picture.exif.taken:%Y-%m-%d %H:%M}" if picture.exif.taken else ""
    return image, Details("  ".join(filter(None, [picture.format, camera, taken])), colors)
