"""What is said of a file that gives no sound picture."""

import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager

from tui_nav.errors import BrokenPictureError, UnsupportedPictureError

_REFUSALS = (OSError, SyntaxError, ValueError, EOFError, NotImplementedError)
_REFUSE_WITH_RUNTIME_ERROR = ("AVIF", "HEIC", "JPEG XL")
# More than any of the decoders needs.
_WORKING_BYTES, _BYTES_A_PIXEL = 64 * 2**20, 40


class CorruptStreamError(BrokenPictureError):
    """Damage on a decoder's word alone, which counts only if a second try agrees."""


def truncated(format: str) -> BrokenPictureError:
    return BrokenPictureError(f"truncated {format}: the file ends before the picture does")


def zeroed(format: str) -> BrokenPictureError:
    return BrokenPictureError(f"damaged {format}: zeros have replaced a part of the picture")


def corrupt(format: str, sign: str) -> BrokenPictureError:
    return BrokenPictureError(f"damaged {format}: {sign}")


def doubtful(format: str, sign: str) -> UnsupportedPictureError:
    """For a sign of damage that a valid file could show too."""
    return UnsupportedPictureError(f"perhaps a damaged {format}: {sign}")


@contextmanager
def decoding(format: str, size: tuple[int, int] = (0, 0), corruption: str = "") -> Iterator[None]:
    """Around a call to a decoder, to tell why it refuses a picture of this size.

    `corruption` is a pattern for the messages that it gives for no valid file, memory allowing.
    """
    try:
        yield
    except (*_REFUSALS, RuntimeError) as error:
        if not isinstance(error, _REFUSALS) and format not in _REFUSE_WITH_RUNTIME_ERROR:
            raise
        message = " ".join("".join(c if c.isprintable() else " " for c in str(error)).split())
        if re.search("memory|alloc", message, re.IGNORECASE) or not _has_memory_for(size):
            raise MemoryError from error
        detail = message.partition(". ")[0][:80] or type(error).__name__
        if corruption and re.search(corruption, message):
            raise CorruptStreamError(f"damaged {format}: {detail}") from error
        raise UnsupportedPictureError(f"unsupported or damaged {format} ({detail})") from error


def _has_memory_for(size: tuple[int, int]) -> bool:
    """Several decoders word a failed allocation as bad data. This one touches no page."""
    try:
        mmap.mmap(-1, _WORKING_BYTES + _BYTES_A_PIXEL * size[0] * size[1], mmap.MAP_PRIVATE).close()
    except OSError:
        return False
    return True
