"""Whether a lossy WebP was made from another picture.

Its encoder states no bound on what it may change, so the only evidence is to make the file again.
"""

from io import BytesIO

import numpy as np
from PIL import Image
from PIL.WebPImagePlugin import WebPImageFile

from tui_nav.library.check.near.blocks import blocks, waves
from tui_nav.library.check.near.resizing import FILTERS, closest_frame

USUAL_QUALITIES = range(5, 105, 5)
STRONG_WAVE = 24  # the encoder keeps these, and so they show the filter
MOST_TRIED_PIXELS = 400_000  # for all filters together, since each costs several savings


def can_be_remade(copy: Image.Image, length: int, source: Image.Image) -> bool:
    """Whether saving `source` at the copy's size gives its very pixels. Both are RGB."""
    if source.size == copy.size:
        return _is_saved_from(source, copy, length)
    frame = closest_frame(source.convert("L"), copy.convert("L"))
    found = waves(blocks(copy))

    def error(shrunk: Image.Image) -> float:
        expected = waves(blocks(shrunk))
        return float(np.square(expected - found)[np.abs(found) > STRONG_WAVE].sum())

    likeliest = sorted((resize(source, frame, copy.size) for resize in FILTERS), key=error)
    tried = likeliest[: max(2, MOST_TRIED_PIXELS // (copy.width * copy.height))]
    return any(_is_saved_from(it, copy, length) for it in tried)


def _is_saved_from(source: Image.Image, copy: Image.Image, length: int) -> bool:
    """The file's length leads to the quality that it was saved with."""
    qualities, quality = list(USUAL_QUALITIES), 80
    while qualities:
        file = BytesIO()
        source.save(file, "WebP", quality=quality)
        is_longer = file.tell() > length
        file.seek(0)
        if WebPImageFile(file).tobytes() == copy.tobytes():
            return True
        qualities = [it for it in qualities if (it < quality if is_longer else it > quality)]
        quality = qualities[len(qualities) // 2] if qualities else quality
    return False
