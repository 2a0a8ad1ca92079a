"""GIF."""

from io import BytesIO

from PIL.GifImagePlugin import GifImageFile

from tui_nav.imaging.readers.common import load
from tui_nav.imaging.source import Source

_POSTERIZED_QUALITY = 50


def read(data: bytes, edge: int | None) -> Source:
    source = load(GifImageFile(BytesIO(data)), "GIF")
    # A full palette means that colors were thrown away, so this is not a photo's best copy.
    if source.image.getcolors(200) is None and source.image.mode == "P":
        source.quality = _POSTERIZED_QUALITY
    return source
