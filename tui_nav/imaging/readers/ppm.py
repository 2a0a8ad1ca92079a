"""The Netpbm formats."""

from io import BytesIO

from PIL.PpmImagePlugin import PpmImageFile

from tui_nav.imaging.readers.common import load
from tui_nav.imaging.source import Source


def read(data: bytes, edge: int | None) -> Source:
    return load(PpmImageFile(BytesIO(data)), "PPM")
