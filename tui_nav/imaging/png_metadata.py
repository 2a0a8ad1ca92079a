"""The EXIF and XMP of a PNG. They may follow the pixels, where Pillow gets only by decoding."""

import zlib
from collections.abc import Iterable
from contextlib import suppress

from tui_nav.imaging.damage.png import Chunk
from tui_nav.imaging.exif import LABEL, XMP_LABEL, Exif, read_exif

_RAW_PROFILES = b"Raw profile type exif", b"Raw profile type APP1", b"Raw profile type xmp"
_XMP = b"XML:com.adobe.xmp"
_LONGEST_TEXT = 1 << 22


def png_exif(chunks: Iterable[Chunk]) -> Exif:
    """Viewers turn a picture only by its eXIf chunk, not by the text that ImageMagick writes."""
    own = profile = xmp = b""
    for kind, body, _ in chunks:
        if kind == b"eXIf":
            own = own or bytes(body)
        elif kind in (b"tEXt", b"zTXt", b"iTXt"):
            keyword, _, rest = bytes(body).partition(b"\0")
            with suppress(ValueError, IndexError, zlib.error):
                if keyword == _XMP:
                    xmp = _text(kind, rest)
                elif keyword in _RAW_PROFILES:  # a name, a length, and hexadecimal digits
                    content = bytes.fromhex(_text(kind, rest).split(maxsplit=2)[2].decode())
                    if keyword.endswith(b"xmp") or content.startswith(XMP_LABEL):
                        xmp = content
                    else:
                        profile = content.removeprefix(LABEL)
    exif = read_exif(own, xmp)
    return exif._replace(block=exif.block or profile)


def _text(kind: bytes, rest: bytes) -> bytes:
    if kind == b"tEXt":
        return rest
    text = rest[1:] if kind == b"zTXt" else rest[2:].split(b"\0", 2)[2]
    is_packed = kind == b"zTXt" or rest[0]
    return zlib.decompressobj().decompress(text, _LONGEST_TEXT) if is_packed else text
