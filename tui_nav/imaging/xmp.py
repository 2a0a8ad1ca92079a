"""Single values from an XMP packet. Searching is quicker than parsing, and takes flawed ones."""

import html
import re

# These describe the pictures that were pasted into this one.
_PANTRY = re.compile(rb"<xmpMM:Pantry>.*</xmpMM:Pantry>", re.DOTALL)


def xmp_value(packet: bytes, name: str) -> str:
    """Of an attribute or an element, whatever the prefix of its namespace."""
    if not packet:
        return ""
    pattern = rb":%b(?:\s*=\s*[\"']|(?:\s[^<>]{0,200})?>)\s*([^\"'<]{1,200})" % name.encode()
    match = re.search(pattern, _PANTRY.sub(b"", packet))
    return html.unescape(match[1].decode(errors="ignore")).strip() if match else ""


def capture_dates(packet: bytes) -> list[str]:
    """Those that mean the moment of the shot come first, then those of making the file."""
    names = "DateTimeOriginal", "DateCreated", "DateTimeDigitized", "CreateDate"
    return [xmp_value(packet, it) for it in names]
