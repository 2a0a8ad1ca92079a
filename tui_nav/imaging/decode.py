"""The one way from a file's bytes to pixels."""

from io import BytesIO

from PIL import Image, ImageOps

from tui_nav.errors import BrokenPictureError
from tui_nav.imaging.picture import LOSSLESS, Picture

__all__ = ["Picture", "decode"]


def decode(data: bytes, edge: int | None) -> Picture:
    """Upright sRGB pixels whose longer side is at least `edge`; None asks for the full size."""
    try:
        image = Image.open(BytesIO(data), formats=["JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP"])
        name = {"WEBP": "WebP"}.get(str(image.format), str(image.format))
        upright = ImageOps.exif_transpose(image).convert("RGB")
    except Exception as error:
        raise BrokenPictureError(str(error)) from error
    small = upright.reduce(max(1, max(upright.size) // edge)) if edge else upright
    return Picture(small, *upright.size, name, False, None, "", LOSSLESS)
