"""The Netpbm formats."""

import re
from io import BytesIO

from PIL.PpmImagePlugin import PpmImageFile

from tui_nav.imaging.readers.common import load
from tui_nav.imaging.source import Source


def read(data: bytes, edge: int | None) -> Source:
    image = PpmImageFile(BytesIO(data))
    return load(image, "PPM", _bits(image, header=data[: image.tile[0].offset]))


def _bits(image: PpmImageFile, header: bytes) -> int:
    if image.mode in ("1", "F"):
        return 32 if image.mode == "F" else 1
    return int(re.sub(rb"#.*", b"", header).split()[-1]).bit_length()  # of the highest value
