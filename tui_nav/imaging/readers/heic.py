"""HEIC. libheif applies the container's rotation, and the plugin resets the EXIF orientation."""

import pillow_heif
from pillow_heif.as_plugin import HeifImageFile

from tui_nav.imaging.damage.boxes import check_heif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.raster import Raster, guess_quality, reduction
from tui_nav.imaging.readers.common import load, open_with

# Files are decoded side by side, one to a core. The plugin has no such setting for a single call.
pillow_heif.options.DECODE_THREADS = 1


def read(data: bytes, edge: int | None) -> Raster:
    check_heif(data, "HEIC")
    image = open_with(HeifImageFile, data, "HEIC")
    width, height = size = image.size
    check_pixels(size)
    # The encoder's own scaled copy, where it is large enough, spares decoding every tile.
    factor = reduction(size, edge)
    scaled = factor > 1 and image.draft(None, (width // factor, height // factor))
    raster = load(image, "HEIC", image.info["bit_depth"])
    if nclx := image.info.get("nclx_profile"):
        raster.cicp = nclx["color_primaries"], nclx["transfer_characteristics"]
    if scaled:
        raster.size = size
    raster.quality = guess_quality(len(data), size, usual_bits=0.6 * image.n_frames)
    return raster
