"""What decoding gives."""

from dataclasses import dataclass
from datetime import datetime

from PIL import Image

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
    taken: datetime | None
    camera: str
    quality: int
    """An estimate from 1 to 100 for a lossy file, and LOSSLESS for any other."""
