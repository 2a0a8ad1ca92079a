"""AVIF. Pillow reports the container's rotation as the EXIF orientation."""

from PIL import AvifImagePlugin

from tui_nav.imaging.damage.boxes import check_heif, primary_properties
from tui_nav.imaging.raster import Raster, guess_quality
from tui_nav.imaging.readers.common import load, open_with

# Files are decoded side by side, one to a core. Pillow has no such setting for a single call.
AvifImagePlugin.DEFAULT_MAX_THREADS = 1


def read(data: bytes, edge: int | None) -> Raster:
    check_heif(data, "AVIF")
    image = open_with(AvifImagePlugin.AvifImageFile, data, "AVIF")
    raster = load(image, "AVIF", _bits(data))
    for kind, content in primary_properties(data):
        if kind == b"colr" and content.startswith(b"nclx"):
            raster.cicp = int.from_bytes(content[4:6]), int.from_bytes(content[6:8])
    raster.quality = guess_quality(len(data), raster.size, usual_bits=0.6 * image.n_frames)
    return raster


def _bits(data: bytes) -> int:
    flags = data[data.index(b"av1C") + 6]  # the third byte of the codec's configuration
    return 12 if flags & 0x20 else 10 if flags & 0x40 else 8
