"""GIF."""

from contextlib import suppress

from PIL.GifImagePlugin import GifImageFile

from tui_nav.errors import UnsupportedPictureError
from tui_nav.imaging.damage.gif import walk
from tui_nav.imaging.damage.verdicts import decoding
from tui_nav.imaging.raster import Raster
from tui_nav.imaging.readers.common import load, open_with

_POSTERIZED_QUALITY = 50
_CORRUPTION = "broken data stream|file is truncated"


def read(data: bytes, edge: int | None) -> Raster:
    frames = walk(data)
    if frames.number and not frames.is_closed:
        data = data[: frames.end].ljust(frames.end, b"\0") + b";"
    image = open_with(GifImageFile, data, "GIF")
    image.is_animated = frames.number > 1  # Pillow would parse the second frame to find out.
    raster = load(image, "GIF", corruption=_CORRUPTION)
    if frames.number > 1 and not frames.is_closed:
        # Either the end marker is missing, or damage to the last frame has broken the chain.
        with suppress(UnsupportedPictureError), decoding("GIF", image.size, _CORRUPTION):
            last = open_with(GifImageFile, data, "GIF")
            last.seek(frames.number - 1)
            last.load()
    # A full palette means that colors were thrown away, so this is not a photo's best copy.
    if raster.image.getcolors(200) is None and raster.image.mode == "P":
        raster.quality = _POSTERIZED_QUALITY
    return raster
