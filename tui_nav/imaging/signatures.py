"""Tell what a file is from its content."""

import re

from tui_nav.errors import BrokenPictureError, UnsupportedPictureError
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
    "QOI": rb"qoif.{8}[\x03\x04][\0\x01]",
    "DDS": rb"DDS \x7c\0\0\0",
    "PSD": rb"8BPS\0[\x01\x02]",
    "ICO": rb"\0\0\x01\0[^\0]\0",
    # It has no signature. This is a header that makes sense, without a palette or with one.
    "TGA": rb".(\0[\x02\x03\x0a\x0b]\0{4}.|\x01[\x01\x02\x09\x0a]....[\x0f\x10\x18\x20])"
    rb"....(?!\0\0)..(?!\0\0)..[\x01\x08\x0f\x10\x18\x20][\0-\x3f]",
}

_PROLOG = rb"(?i)(\xef\xbb\xbf)?(\s|<\?xml[^>]*>|<!--.*?-->)*+"
_HTTP_ERROR = (
    rb"(bad request|unauthorized|forbidden|(file |page |image )?not found|access denied"
    rb"|too many requests|internal server error|bad gateway|service unavailable|gateway time-?out)"
)
_ERROR_PAGES = {
    "an HTML page, not a picture": _PROLOG
    + rb"<(!doctype html|html|head|body|title|h1|meta|center)[\s>]",
    "a web server's error message, not a picture": _PROLOG
    + rb"(<(error|errorresponse)[\s>]"
    + rb'|\{[^{]{0,200}"(errors?"\s*:\s*(true|[1-9{]|"[^"]|\[\s*[{"])'
    + rb'|(status|code|status_?code)"\s*:\s*"?[45]\d\d\b|(message|detail)"\s*:\s*"'
    + _HTTP_ERROR
    + rb")|(http/[\d.]+ |error:? |[45]\d\d[\s:.-]*)*+"
    + _HTTP_ERROR
    + rb"[ -~]{0,80}\s*\Z|error code: \d+\s*\Z)",
}

_POINTERS = {
    "a Git LFS pointer; fetch the picture with 'git lfs pull'": rb"version https://git-lfs",
    "a git-annex pointer; fetch the picture with 'git annex get'": rb"[./\w]*/annex/objects/",
}
# These are sound, for all we know.
_OTHER_FILES = {
    **_POINTERS,
    "an SVG drawing, which is not a supported format": rb".{0,400}<svg\b",
    "a PDF document, not a picture": rb"%PDF",
    "a video, not a picture": rb"....ftyp(isom|mp4|qt  |M4V|3gp)",
    "text, not a picture": rb"[\t\r\n -~]+\Z",
}

HEAD_BYTES = 512
_PPM_HEADER = rb"P.(\s+#.*)*\s+\d+\s+\d+\s"
_COMPRESSION, _PHOTOMETRIC, _SUBDIRECTORIES, _DNG_VERSION = 259, 262, 330, 50706
_SENSOR_PHOTOMETRICS = {32803, 34892}  # color filter array, linear raw
_SENSOR_COMPRESSIONS = {32767, 32769, 32770, 34713, 65000, 65535}  # the camera makers' own


def identify(data: bytes) -> str:
    """The name of the format. For any other file, raises an error that says what it is."""
    head = data[:HEAD_BYTES]
    if name := _first_match(_PICTURES, head):
        return "RAW" if name == "TIFF" and _holds_sensor_data(data) else name
    if not data:
        raise BrokenPictureError("an empty file")
    if not any(head) and data.count(0) == len(data):
        raise BrokenPictureError("nothing but zeros, like an unfinished copy")
    if reason := _first_match(_ERROR_PAGES, head):
        raise BrokenPictureError(reason)
    reason = _first_match(_OTHER_FILES, head)
    raise UnsupportedPictureError(reason or "not a picture in a supported format")


def starts_like_picture(head: bytes) -> bool:
    """For a file whose name does not tell. Some signatures are too short to go by."""
    name = _first_match(_PICTURES, head)
    return name not in (None, "TGA", "ICO") and (name != "PPM" or bool(re.match(_PPM_HEADER, head)))


def is_pointer(head: bytes) -> bool:
    """Whether the file stands in for one that has not been fetched."""
    return _first_match(_POINTERS, head) is not None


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
