"""Pillow's pixel limit is lower than ours, and its one setting holds for the whole program."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image

_lock = threading.RLock()


@contextmanager
def allowing(size: tuple[int, int]) -> Iterator[None]:
    """Raise the limit for a while, but only for a picture that is past it, and only so far."""
    pixels = size[0] * size[1]
    with _lock:
        if (limit := Image.MAX_IMAGE_PIXELS) is not None and pixels > limit:
            Image.MAX_IMAGE_PIXELS = pixels
            try:
                yield
            finally:
                Image.MAX_IMAGE_PIXELS = limit
            return
    yield
