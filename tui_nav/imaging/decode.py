"""The one way from a file's bytes to pixels."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from PIL import Image

from tui_nav.errors import (
    BrokenPictureError,
    MissingExtraError,
    PictureError,
    UnreadableFileError,
    UnsupportedPictureError,
)
from tui_nav.imaging.formats import missing_extra_for_format
from tui_nav.imaging.picture import Picture
from tui_nav.imaging.quiet import no_warnings
from tui_nav.imaging.signatures import identify
from tui_nav.imaging.source import Source, finish

__all__ = ["Picture", "decode", "read_source"]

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
}
_TRUNCATION_WORDS = ("truncated", "not enough image data", "end of file")


def decode(data: bytes, edge: int | None) -> Picture:
    """The picture in these bytes, reduced by cheap means to a longer side of `edge` or more.

    An `edge` of None asks for the full size. Safe to call from several threads. Raises only
    kinds of PictureError.
    """
    source = read_source(data, edge)
    with _explaining(source.format):
        return finish(source, edge)


def read_source(data: bytes, edge: int | None) -> Source:
    """The pixels as the file stores them: not yet turned, nor converted to sRGB."""
    name = identify(data)
    if extra := missing_extra_for_format(name):
        raise MissingExtraError(extra)
    with _explaining(name):
        source: Source = import_module(f"{__package__}.readers.{_READERS[name]}").read(data, edge)
        return source


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    try:
        with no_warnings():
            yield
    except PictureError:
        raise
    except MemoryError:
        raise UnreadableFileError("not enough memory to decode it") from None
    except ImportError as error:
        raise UnreadableFileError(f"the {name} decoder does not load: {error}") from error
    except Image.DecompressionBombError as error:
        raise UnsupportedPictureError(f"more pixels than the {name} decoder accepts") from error
    except Exception as error:  # Decoders meet damage with every kind of exception.
        raise BrokenPictureError(_reason(name, error)) from error


def _reason(name: str, error: Exception) -> str:
    detail = " ".join("".join(filter(str.isprintable, str(error).replace("\n", " "))).split())
    if any(words in detail.lower() for words in _TRUNCATION_WORDS):
        return f"truncated {name}: the file ends before the picture does"
    first_sentence = detail.partition(". ")[0][:80]
    return f"damaged or unsupported {name} ({first_sentence or type(error).__name__})"
