"""iTerm2's inline images: a JPEG file, which the terminal scales to a box of cells.

https://iterm2.com/documentation-images.html
"""

import io
from base64 import b64encode

from PIL import Image

THUMBNAIL_QUALITY, FINE_QUALITY = 78, 90
MOST_BYTES = 750_000  # tmux drops a sequence of more than 1 MiB


def encode(image: Image.Image, columns: int, rows: int, *, fine: bool) -> str:
    """Return the sequence that draws an RGB image at the cursor."""
    quality, subsampling = (FINE_QUALITY, "4:4:4") if fine else (THUMBNAIL_QUALITY, "4:2:0")
    for attempt in (quality, quality // 2, quality // 8):
        jpeg = io.BytesIO()
        image.save(jpeg, "JPEG", quality=attempt, subsampling=subsampling)
        if jpeg.tell() <= MOST_BYTES:
            break
    # xterm.js draws nothing without the size.
    header = f"inline=1;size={jpeg.tell()};width={columns};height={rows};preserveAspectRatio=0"
    return f"\x1b]1337;File={header}:{b64encode(jpeg.getvalue()).decode()}\a"
