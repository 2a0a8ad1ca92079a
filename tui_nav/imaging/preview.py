"""The small preview that a camera stores at the head of a JPEG."""

from PIL import Image

from tui_nav.imaging.exif import preview_jpeg, read_exif
from tui_nav.imaging.picture import Picture
from tui_nav.imaging.readers.jpeg import JpegFile
from tui_nav.imaging.source import Source, finish, reduction

HEAD_BYTES = 128 * 1024

_USUAL_EDGE = 160


def embedded_preview(head: bytes) -> Picture | None:
    """A provisional picture from a file's first HEAD_BYTES, or None if they hold no good one."""
    try:
        main = JpegFile(head)
        block = main.info["exif"]
        preview = JpegFile(preview_jpeg(block))
        if (preview.width - preview.height) * (main.width - main.height) < 0:
            return None  # An editor turned the picture and left its preview behind.
        preview.load_reduced(reduction(preview.size, _USUAL_EDGE))
        image = _without_bars(preview, main.width / main.height)
        image.info["icc_profile"] = main.info.get("icc_profile")
        return finish(Source(image, main.size, "JPEG", read_exif(block), main.quality), None)
    except Exception:  # The real decoding follows, and reports what is wrong with the file.
        return None


def _without_bars(preview: Image.Image, aspect: float) -> Image.Image:
    """Cameras pad the preview to 4:3 with black, whatever the picture's shape."""
    width, height = preview.size
    left = max(0, round((width - height * aspect) / 2))
    top = max(0, round((height - width / aspect) / 2))
    return preview.crop((left, top, width - left, height - top)) if left or top else preview
