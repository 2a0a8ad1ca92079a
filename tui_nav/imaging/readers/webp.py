"""WebP."""

from PIL.WebPImagePlugin import WebPImageFile

from tui_nav.imaging.damage.webp import check_zeros, riff, streams, whole_chunks
from tui_nav.imaging.limits import check_pixels
from tui_nav.imaging.raster import Raster, guess_quality
from tui_nav.imaging.readers.common import load, open_with


def read(data: bytes, edge: int | None) -> Raster:
    chunks = whole_chunks(data)
    if chunks and int.from_bytes(data[4:8], "little") + 8 != chunks[-1].end:
        data = riff(data[12 : chunks[-1].end])
    check_pixels(size := _size(data))
    image = open_with(WebPImageFile, data, "WebP", size)
    raster = load(image, "WebP", corruption="failed to read next frame")
    frames = list(streams(data, chunks))
    check_zeros(data, frames)
    if any(frame.kind != b"VP8L" for frame in frames):
        raster.quality = guess_quality(len(data), size, usual_bits=0.8 * image.n_frames)
    return raster


def _size(data: bytes) -> tuple[int, int]:
    """Merely opening the file allocates the picture, so its size is needed before that."""

    def number(at: int, bits: int, shift: int = 0) -> int:
        return (int.from_bytes(data[at : at + 4], "little") >> shift) % (1 << bits)

    match data[12:16]:
        case b"VP8X":
            return number(24, 24) + 1, number(27, 24) + 1
        case b"VP8L":
            return number(21, 14) + 1, number(21, 14, shift=14) + 1
        case _:
            return number(26, 14), number(28, 14)
