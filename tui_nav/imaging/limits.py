"""How large a file and a picture may be."""

from tui_nav.errors import UnsupportedPictureError

MAX_FILE_BYTES = 1_000_000_000
MAX_PIXELS = 250_000_000
# A baseline JPEG is reduced while it is decoded, so it never lies in memory at its full size.
MAX_JPEG_PIXELS = 2_000_000_000
MAX_QOI_PIXELS = 25_000_000  # Pillow decodes it in Python, at a second or two a megapixel


def check_pixels(size: tuple[int, int], limit: int = MAX_PIXELS) -> None:
    """Refuse a picture by the size in its header, before any memory is spent on it."""
    width, height = size
    if width * height > limit:
        raise UnsupportedPictureError(
            f"{width}×{height} pixels, past the limit of {limit // 1_000_000:,} megapixels"
        )
