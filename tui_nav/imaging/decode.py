"""The one way from a file's bytes to pixels."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module

from PIL import Image

from tui_nav.errors import (
    BrokenPictureError,
    MissingExtraError,
    PictureError,
    UnreadableFileError,
    UnsupportedPictureError,
)
from tui_nav.imaging.damage.verdicts import CorruptStreamError
from tui_nav.imaging.formats import missing_extra_for_format
from tui_nav.imaging.picture import Picture
from tui_nav.imaging.raster import Raster, finish
from tui_nav.imaging.signatures import identify
from tui_nav.log import logger

__all__ = ["Picture", "decode", "read_raster"]

_Reader = Callable[[bytes, int | None], Raster]

# The module in `readers` for each format, imported when a file first needs it.
_READERS = {
    "JPEG": "jpeg",
    "PNG": "png",
    "WebP": "webp",
    "GIF": "gif",
    "BMP": "bmp",
    "TIFF": "tiff",
    "AVIF": "avif",
    "HEIC": "heic",
    "PPM": "ppm",
    "JPEG 2000": "jpeg2000",
    "JPEG XL": "jxl",
    "RAW": "raw",
    "TGA": "tga",
    "ICO": "ico",
    "QOI": "qoi",
    "DDS": "dds",
    "PSD": "psd",
}

# Pillow's plugins warn of each flawed tag. Appended, so that a host program's own filters prevail.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.\w+Plugin", append=True)


def decode(data: bytes, edge: int | None) -> Picture:
    """The picture in these bytes, reduced by cheap means to a longer side of `edge` or more.

    An `edge` of None asks for the full size. Safe to call from several threads. Raises only
    kinds of PictureError.
    """
    raster = read_raster(data, edge)
    with _explaining(raster.format):
        return finish(raster, edge)


def read_raster(data: bytes, edge: int | None) -> Raster:
    """The pixels as the file stores them: not yet turned, nor converted to sRGB."""
    name = identify(data)
    if extra := missing_extra_for_format(name):
        raise MissingExtraError(extra)
    with _explaining(name):
        read = _reader(name)
        with suppress(CorruptStreamError):  # Another thread may have held the memory just then.
            return read(data, edge)
        return read(data, edge)


@cache
def _reader(name: str) -> _Reader:
    read: _Reader = import_module(f"{__package__}.readers.{_READERS[name]}").read
    return read


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    """Nothing that is caught here says anything about the file's health."""
    try:
        yield
    except CorruptStreamError as error:
        raise BrokenPictureError(str(error)) from error
    except PictureError:
        raise
    except MemoryError:
        raise UnreadableFileError("not enough memory to decode it") from None
    except ImportError as error:
        raise UnreadableFileError(f"the {name} decoder does not load: {error}") from error
    except Image.DecompressionBombError as error:
        raise UnsupportedPictureError(f"more pixels than the {name} decoder accepts") from error
    except Exception as error:
        logger.exception("Unexpected error in decoding a %s", name)
        reason = f"unexpected {type(error).__name__} in decoding it; see the log"
        raise UnreadableFileError(reason) from error
