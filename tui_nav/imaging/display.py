"""Decoded pictures made ready to show: opaque, and of the right size."""

from io import BytesIO

from PIL import Image
from PIL.JpegImagePlugin import JpegImageFile

THUMBNAIL_EDGE = 256

_LIGHT_BACKDROP = (232, 232, 232)
_DARK_BACKDROP = (40, 40, 40)


def flatten(image: Image.Image) -> Image.Image:
    """An RGB image: dark art lies on a light backdrop, and light art on a dark one."""
    if image.mode != "RGBA":
        return image
    alpha = image.getchannel("A")
    shown = image.convert("L").histogram(mask=alpha)
    is_light = sum(level * count for level, count in enumerate(shown)) > 150 * sum(shown)
    flat = Image.new("RGB", image.size, _DARK_BACKDROP if is_light else _LIGHT_BACKDROP)
    flat.paste(image, mask=alpha)
    return flat


def fit(image: Image.Image, box: tuple[int, int]) -> Image.Image:
    """The image shrunk to fit the box, in its own proportions. It is never enlarged."""
    scale = min(box[0] / image.width, box[1] / image.height)
    if scale >= 1:
        return image
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    # Hamming is as sharp as bicubic when shrinking, at the cost of bilinear.
    return image.resize(size, Image.Resampling.HAMMING, reducing_gap=2.0)


def thumbnail(image: Image.Image) -> bytes:
    """A small JPEG of the image."""
    stored = BytesIO()
    flatten(fit(image, (THUMBNAIL_EDGE, THUMBNAIL_EDGE))).save(stored, "JPEG", quality=78)
    return stored.getvalue()


def open_thumbnail(data: bytes) -> Image.Image:
    """The pixels of what `thumbnail` gave."""
    image = JpegImageFile(BytesIO(data))
    image.load()
    return image
