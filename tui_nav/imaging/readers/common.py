"""Steps that several formats share."""

from PIL.ImageFile import ImageFile

from tui_nav.imaging.exif import read_exif
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.source import Source


def load(image: ImageFile, format: str, bits: int = 8) -> Source:
    """The first frame of an opened file, as a lossless source."""
    check_pixels(image.size)
    several_frames = getattr(image, "is_animated", False)
    image.load()
    exif = read_exif(image.info.get("exif"))
    return Source(image, image.size, format, exif, several_frames=several_frames, bits=max(bits, 8))


def check_boxes(data: bytes) -> None:
    """Refuse an ISO media file that ends before its picture data does."""
    start = 0
    while start + 8 <= len(data):
        length = int.from_bytes(data[start : start + 4])
        if length == 1:
            length = int.from_bytes(data[start + 8 : start + 16])
        if length < 8:  # Zero means "to the end of the file".
            return
        if start + length > len(data) and data[start + 4 : start + 8] in (b"meta", b"mdat"):
            raise EOFError("truncated")
        start += length
