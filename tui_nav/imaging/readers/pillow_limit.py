"""Pillow's pixel limit is lower than ours, and its one setting would affect the whole program.

So its check is wrapped: it does as ever, except within `own_limit` on the same thread.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from PIL import Image

from tui_nav.imaging.limits import check_pixels

_limit = ContextVar("limit", default=0)
_pillows_check = Image._decompression_bomb_check


@contextmanager
def own_limit(pixels: int) -> Iterator[None]:
    before = _limit.set(pixels)
    try:
        yield
    finally:
        _limit.reset(before)


def _check(size: tuple[int, int], **options: bool) -> None:
    if limit := _limit.get():
        check_pixels(size, limit)
    else:
        _pillows_check(size, **options)


Image._decompression_bomb_check = _check
