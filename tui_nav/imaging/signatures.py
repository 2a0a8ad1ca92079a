"""Tell what a file is from its content."""

import re

from tui_nav.errors import BrokenPictureError
from tui_nav.imaging.exif import Directory

# The first that matches decides. These are the only formats that ever reach a decoder.
_PICTURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "WebP": rb"RIFF....WEBP",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM.{12}[\x0c-\x7c]\0\0\0",
    "RAW": rb"II\*\0....(CR\x02|IIII)|IIR[OS]|MMOR|IIU\0|II....HEAPCCDR|\0MRM|FUJIFILMCCD-RAW"
    rb"|....ftypcrx ",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"....ftyp(avi[fs]|m[is]f1(....){1,6}avi[fs])",
    "HEIC": rb"....ftyp(he[iv][cxms]|m[is]f1)",
    "PPM": rb"P[1-6f]\s",
    "JPEG 2000": rb"\0\0\0\x0cjP  \r\n\x87\n|\xff\x4f\xff\x51",
    "JPEG XL": rb"\0\0\0\x0cJXL \r\n\x87\n|\xff\x0a",
}

_IMPOSTORS = {
    "an empty file": rb"\Z",
    "a Git LFS pointer; fetch the picture with 'git lfs pull'": rb"version https://git-lfs",
    "a git-annex pointer; fetch the picture with 'git annex get'": rb"/annex/objects/",
    "an HTML page, not a picture": rb"(?i).{0,200}<(!doctype html|html|head|body)\b",
    "an SVG drawing, which is not a supported format": rb".{0,400}<svg\b",
    "a PDF document, not a picture": rb"%PDF",
    "a video, not a picture": rb"....ftyp(isom|mp4|qt  |M4V|3gp)",
    "starts with nothing but zeros, like an unfinished copy": rb"\0+\Z",
    "text, not a picture": rb"[\t\r\n -~]+\Z",
}

_HEAD_BYTES = 512
_COMPRESSION, _PHOTOMETRIC, _SUBDIRECTORIES, _DNG_VERSION = 259, 262, 330, 50706
_SENSOR_PHOTOMETRICS = {32803, 34892}  # color filter array, linear raw
_SENSOR_COMPRESSIONS = {32767, 32769, 32770, 34713, 65000, 65535}  # the camera makers' own


def identify(data: bytes) -> str:
    """The name of the format. Raises BrokenPictureError, saying what the file is instead."""
    head = data[:_HEAD_BYTES]
    name = _first_match(_PICTURES, head)
    if name is None:
        reason = _first_match(_IMPOSTORS, head)
        raise BrokenPictureError(reason or "not a picture in a supported format")
    return "RAW" if name == "TIFF" and _holds_sensor_data(data) else name


def _first_match(patterns: dict[str, bytes], head: bytes) -> str | None:
    for name, pattern in patterns.items():
        if re.match(pattern, head, re.DOTALL):
            return name
    return None


def _holds_sensor_data(tiff: bytes) -> bool:
    """Most raw files are TIFFs whose first page is only a thumbnail."""
    first = Directory(tiff)
    return _DNG_VERSION in first or any(
        directory.number(_PHOTOMETRIC) in _SENSOR_PHOTOMETRICS
        or directory.number(_COMPRESSION) in _SENSOR_COMPRESSIONS
        for directory in (first, *first.children(_SUBDIRECTORIES))
    )
