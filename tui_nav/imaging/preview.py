"""The small preview that a camera stores at the head of a JPEG."""

from PIL import Image

from tui_nav.errors import PictureError
from tui_nav.imaging.damage.jpeg_layout import START
from tui_nav.imaging.exif import LABEL, preview_jpeg, read_exif, stated_size
from tui_nav.imaging.picture import Picture
from tui_nav.imaging.raster import Raster, finish, reduction
from tui_nav.imaging.readers.jpeg import JpegFile

HEAD_BYTES = 128 * 1024

_USUAL_EDGE = 160


def embedded_preview(head: bytes) -> Picture | None:
    """A provisional picture from a file's first HEAD_BYTES, or None if they hold no good one."""
    try:
        return _read(head)
    except Exception:  # The real decoding follows, and reports what is wrong with the file.
        return None


def _read(head: bytes) -> Picture | None:
    if not head.startswith(START):
        return None
    try:
        main = JpegFile(head)
        block, size, profile = main.info["exif"], main.size, main.info.get("icc_profile")
    except PictureError:  # Some cameras put so much before the picture that the head ends first.
        block = head[head.index(LABEL) :]
        size, profile = stated_size(block), None
    preview = JpegFile(preview_jpeg(block))
    if (preview.width - preview.height) * (size[0] - size[1]) < 0:
        return None  # An editor turned the picture and left its preview behind.
    preview.load_reduced(reduction(preview.size, _USUAL_EDGE))
    image = _without_bars(preview, size[0] / size[1])
    image.info["icc_profile"] = profile
    return finish(Raster(image, size, "JPEG", read_exif(block), preview.quality), None)


def _without_bars(preview: Image.Image, aspect: float) -> Image.Image:
    """Cameras pad the preview to 4:3 with black, whatever the picture's shape."""
    width, height = preview.size
    bars = (width - height * aspect) / 2, (height - width / aspect) / 2
    # One more line goes, since not every camera centers the picture exactly.
    left, top = (round(bar) + 1 if bar >= 1 else 0 for bar in bars)
    return preview.crop((left, top, width - left, height - top)) if left or top else preview
