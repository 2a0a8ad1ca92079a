"""A JPEG 2000 codestream is a header, and parts of tiles that state their length."""

from tui_nav.imaging.damage.boxes import boxes
from tui_nav.imaging.damage.verdicts import truncated, zeroed

_START, _TILE, _END = b"\xff\x4f", b"\xff\x90", b"\xff\xd9"


def read_header(data: bytes) -> tuple[dict[int, bytes], int]:
    """The segments of the main header by marker, and where the picture ends in the file.

    Raises if the tiles are cut or end in zeros.
    """
    at, end = 0, len(data)
    if not data.startswith(_START):
        box = next((it for it in boxes(data) if it.kind == b"jp2c"), None)
        if box is None:
            return {}, end
        _, at, end = box
    at, header = at + len(_START), {}
    while data.startswith(b"\xff", at) and not data.startswith(_TILE, at):
        length = int.from_bytes(data[at + 2 : at + 4])
        header[int.from_bytes(data[at : at + 2])] = data[at + 4 : at + 2 + length]
        at += 2 + length
    # A length of zero means "up to the end marker".
    while data.startswith(_TILE, at) and (length := int.from_bytes(data[at + 6 : at + 10])):
        at += length
    if data.find(_END, at) < 0:
        if at > len(data) or end > len(data) + len(_END):
            raise truncated("JPEG 2000")
        if data.endswith(bytes(64), 0, min(at + len(_END), end)) and at < len(data):
            raise zeroed("JPEG 2000")
    return header, end
