"""JPEG has no checksums and states no length: the evidence is in how its coded data decodes."""

import re
from itertools import cycle

import numpy as np
import simplejpeg
from numpy.typing import NDArray

from tui_nav.imaging.damage.jpeg_layout import END, Layout, Segment
from tui_nav.imaging.damage.verdicts import corrupt, doubtful, truncated, zeroed

_RESTART = re.compile(rb"\xff([\xd0-\xd7])")
_VIDEO = re.compile(rb"\0\0\0.ftyp", re.DOTALL)
# In libjpeg's words.
_CORRUPTION = re.compile("premature end of data|bad (Huffman|arithmetic) code|instead of RST")
_LEFTOVER = re.compile(r"(\d+) extraneous bytes")

_SLACK = bytes(4)  # Some encoders forget to flush their last bits.
_FEW_BYTES = 32
_LONG_RUN = bytes(2048)
# A share of the picture's width. Foreign data tears it twice: where it starts and where it ends.
_TORN = 0.12


def examine(layout: Layout) -> bytes:
    """Raise if a JPEG that libjpeg complains of is damaged. Otherwise give it without its oddities.

    libjpeg tells only its first warning, so the harmless ones must be out of the way.
    """
    segments, is_closed, _ = scans = layout.scans()
    if not segments:
        raise doubtful("JPEG", "its header makes no sense")
    if video := _VIDEO.search(last := segments[-1].coded):
        segments[-1], is_closed = segments[-1]._replace(coded=last[: video.start()]), False
    stream = layout.bare_header() + b"".join(map(bytes, segments))
    is_judged = layout.is_lossy and _check_coded_data(layout, stream, segments, is_closed)
    scans.check_finished()
    if not is_closed and layout.is_arithmetic:  # Its decoder invents whatever is missing.
        raise doubtful("JPEG", "it has no end marker")
    # Without an end marker, Pillow notices a cut. The padding only feeds its read-ahead.
    return stream + (END if is_closed or is_judged or not layout.is_one_scan else bytes(16))


def _check_coded_data(layout: Layout, stream: bytes, scans: list[Segment], is_closed: bool) -> bool:
    """Raise on damage. False if simplejpeg cannot decode this kind of JPEG."""
    complaint = _complaint(stream)
    if _CORRUPTION.search(complaint):
        raise corrupt("JPEG", "truncated or corrupt data") if is_closed else truncated("JPEG")
    if not (leftover := _LEFTOVER.search(complaint)):
        return not complaint
    if is_closed and not all(map(_restarts_count_up, scans)):
        raise corrupt("JPEG", "a part of its data is missing")
    if int(leftover[1]) > _FEW_BYTES:
        _check_leftover(stream, scans, layout.codes_blank_as_zeros())
    return True


def _restarts_count_up(scan: Segment) -> bool:
    found = b"".join(_RESTART.findall(scan.coded))
    return all(number == expected for number, expected in zip(found, cycle(range(0xD0, 0xD8))))


def _check_leftover(stream: bytes, scans: list[Segment], zeros_are_blank: bool) -> None:
    """Data that the picture does not use may be a camera's padding.

    It may also be the picture's true end, after other data took the place of too many blocks.
    """
    stripped = stream.rstrip(b"\0")
    if len(stream) - len(stripped) > _FEW_BYTES:
        if _CORRUPTION.search(_complaint(stripped)):  # The picture needs some of these zeros.
            raise doubtful("JPEG", "it ends in zeros") if zeros_are_blank else zeroed("JPEG")
        return
    if not zeros_are_blank and any(_LONG_RUN in scan.coded.rstrip(b"\0") for scan in scans):
        raise zeroed("JPEG")
    if _tears(stream)[1] > _TORN:  # only a sign, since drawings and coarse pixels are as abrupt
        raise doubtful("JPEG", "the picture seems to break off, and data is left over")


def _complaint(stream: bytes) -> str:
    try:
        simplejpeg.decode_jpeg(stream + _SLACK + END, "GRAY", min_width=1, min_height=1)
    except ValueError as error:
        if "memory" in str(error).lower():
            raise MemoryError from error
        return str(error)
    return ""


def _tears(stream: bytes) -> list[float]:
    """How much of each border between rows of blocks is an abrupt step, the most first."""
    stream += END
    try:
        height, width, *_ = simplejpeg.decode_jpeg_header(stream, strict=False)
        scale = 1 if width * height < 4_000_000 else 2 if width * height < 64_000_000 else 4
        least = {"min_width": width // scale, "min_height": height // scale}
        pixels = simplejpeg.decode_jpeg(stream, fastupsample=True, strict=False, **least)
    except ValueError:
        return [0, 0]
    block = 8 // scale
    borders = np.arange(2 * block, len(pixels) - block - 1, block)
    if len(borders) < 2:
        return [0, 0]

    def steps(rows: NDArray[np.intp]) -> NDArray[np.int16]:
        return np.asarray(np.abs(pixels[rows].astype(np.int16) - pixels[rows - 1]).max(axis=2))

    across, above, below = steps(borders), steps(borders - 1), steps(borders + 1)
    torn = (across > 3 * np.maximum(above, below) + 16).mean(axis=1)
    # The edge of a caption or a frame is as abrupt, but has a blank side.
    is_textured = np.minimum(above.mean(axis=1), below.mean(axis=1)) > 0.25
    return sorted(((torn - np.median(torn)) * is_textured).tolist(), reverse=True)
