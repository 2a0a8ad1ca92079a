"""PNG and animated PNG."""

from io import BytesIO

from PIL.PngImagePlugin import PngImageFile

from tui_nav.imaging.readers.common import load
from tui_nav.imaging.source import Source

_BIT_DEPTH_AT = 24


def read(data: bytes, edge: int | None) -> Source:
    try:
        image = PngImageFile(BytesIO(data))
        source = load(image, "PNG", data[_BIT_DEPTH_AT])
    except (SyntaxError, OSError):
        if b"IEND" not in data:
            raise EOFError("truncated") from None
        raise
    # Pillow scales the pixels to 8 bits, but not the color that stands for "transparent".
    key, depth = image.info.get("transparency"), data[_BIT_DEPTH_AT]
    if key and image.mode == "RGB" and depth == 16:
        image.info["transparency"] = tuple(level >> 8 for level in key)
    elif key and image.mode == "L" and key < 2**depth:
        image.info["transparency"] = key * 255 // (2**depth - 1)
    return source
