"""WebP."""

import re
from io import BytesIO

from PIL.WebPImagePlugin import WebPImageFile

from tui_nav.imaging.readers.common import load
from tui_nav.imaging.source import Source, guess_quality


def read(data: bytes, edge: int | None) -> Source:
    if int.from_bytes(data[4:8], "little") > len(data):
        raise EOFError("truncated")
    image = WebPImageFile(BytesIO(data))
    source = load(image, "WebP")
    first_frame = re.search(rb"VP8[ L]", data)
    if first_frame and first_frame[0] != b"VP8L":
        source.quality = guess_quality(len(data), source.size, usual_bits=0.8 * image.n_frames)
    return source
