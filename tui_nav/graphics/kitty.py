"""Kitty graphics, drawn through Unicode placeholders, which tmux and dialogs treat as text.

https://sw.kovidgoyal.net/kitty/graphics-protocol/
"""

import io
import random
from base64 import b64encode
from collections import OrderedDict
from collections.abc import Hashable

from PIL import Image

from tui_nav.graphics.tmux import passed_through

MOST_PIXELS = 16_000_000  # 64 MB in the terminal
MOST_PICTURES = 4_000

_CHUNK = 4096
_PLACEHOLDER = "\U0010eeee"
# The combining marks that stand for the numbers 0 to 255.
_MARK_RANGES = """
305 30D-30E 310 312 33D-33F 346 34A-34C 350-352 357 35B 363-36F 483-487 592-595 597-599 59C-5A1
5A8-5A9 5AB-5AC 5AF 5C4 610-617 657-65B 65D-65E 6D6-6DC 6DF-6E2 6E4 6E7-6E8 6EB-6EC 730 732-733
735-736 73A 73D 73F-741 743 745 747 749-74A 7EB-7F1 7F3 816-819 81B-823 825-827 829-82D 951
953-954 F82-F83 F86-F87 135D-135F 17DD 193A 1A17 1A75-1A7C 1B6B 1B6D-1B73 1CD0-1CD2 1CDA-1CDB
1CE0 1DC0-1DC1 1DC3-1DC9 1DCB-1DCC 1DD1-1DE6 1DFE 20D0-20D1 20D4-20D7 20DB-20DC 20E1 20E7 20E9
20F0 2CEF-2CF1 2DE0-2DFF A66F A67C-A67D A6F0-A6F1 A8E0-A8E5
"""
_MARKS = [
    chr(code)
    for ends in (span.split("-") for span in _MARK_RANGES.split())
    for code in range(int(ends[0], 16), int(ends[-1], 16) + 1)
]
# An id's lowest byte is spelled as a color number and its highest as a mark, so that it needs no
# 24-bit color. Color numbers below 16 may be rewritten on the way.
_LOW_BYTES, _HIGH_BYTES = range(16, 256), range(1, 256)


def encode(image: Image.Image) -> str:
    """Return the image as a PNG in Base64."""
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)  # the default saves 4%, in twice the time
    return b64encode(png.getvalue()).decode()


def placeholders(image_id: int, row: int, start: int, stop: int) -> str:
    """Return the text that shows a part of one row of a picture."""
    first = _PLACEHOLDER + _MARKS[row] + _MARKS[start] + _MARKS[image_id >> 24]
    # A placeholder without marks continues the one on its left.
    return f"\x1b[38;5;{image_id & 255}m{first}{_PLACEHOLDER * (stop - start - 1)}"


class ImageStore:
    """The pictures that the terminal holds for us. The least recently shown make room."""

    def __init__(self, tmux: bool) -> None:
        self._tmux = tmux
        self._held: OrderedDict[Hashable, tuple[int, int]] = OrderedDict()  # id, pixels
        # Other programs in other panes, and pictures in the scrollback, share the ids.
        self._counter = random.randrange(len(_LOW_BYTES) * len(_HIGH_BYTES))

    def find(self, key: Hashable) -> int | None:
        """Return the picture's id if the terminal has it."""
        if key not in self._held:
            return None
        self._held.move_to_end(key)
        return self._held[key][0]

    def add(self, key: Hashable, png: str, pixels: int, cells: tuple[int, int]) -> tuple[int, str]:
        """Return a new id, and the commands that store the picture under it."""
        image_id, commands = self._new_id(), []
        self._held[key] = image_id, pixels
        total = sum(pixels for _, pixels in self._held.values())
        while total > MOST_PIXELS or len(self._held) > MOST_PICTURES:
            _, (old_id, freed) = self._held.popitem(last=False)
            commands.append(self._free(old_id))
            total -= freed
        header = f"a=T,U=1,f=100,i={image_id},c={cells[0]},r={cells[1]},"
        for start in range(0, len(png), _CHUNK):
            more = int(start + _CHUNK < len(png))
            commands.append(self._command(f"{header}q=2,m={more};{png[start : start + _CHUNK]}"))
            header = ""
        return image_id, "".join(commands)

    def clear(self) -> str:
        """Return the commands that free every picture."""
        commands = "".join(self._free(image_id) for image_id, _ in self._held.values())
        self._held.clear()
        return commands

    def _new_id(self) -> int:
        taken = {image_id for image_id, _ in self._held.values()}
        while True:
            self._counter += 1
            high, low = divmod(self._counter, len(_LOW_BYTES))
            image_id = _HIGH_BYTES[high % len(_HIGH_BYTES)] << 24 | _LOW_BYTES[low]
            if image_id not in taken:
                return image_id

    def _free(self, image_id: int) -> str:
        return self._command(f"a=d,d=I,i={image_id},q=2")

    def _command(self, body: str) -> str:
        command = f"\x1b_G{body}\x1b\\"
        return passed_through(command) if self._tmux else command
