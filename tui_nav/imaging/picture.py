"""What decoding gives."""

from dataclasses import dataclass

from PIL import Image

from tui_nav.imaging.exif import Exif

LOSSLESS = 101


@dataclass(frozen=True, slots=True)
class Picture:
    """Upright sRGB pixels, perhaps reduced, and facts about the original."""

    image: Image.Image
    """Mode RGB, or RGBA if some pixel is transparent."""
    width: int
    height: int
    format: str
    several_frames: bool
    exif: Exif
    quality: int
    """An estimate from 1 to 100 for a lossy file, and LOSSLESS for any other."""
    mode: tuple[int, int]
    """The values of a MODE record."""
