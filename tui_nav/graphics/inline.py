"""Print pictures into the scrolling terminal, outside any app."""

import shutil
from collections.abc import Iterable
from itertools import islice
from typing import TextIO

from PIL.Image import Image
from rich.text import Text

from tui_nav.graphics import kitty
from tui_nav.graphics.fitted import FittedPicture
from tui_nav.graphics.painter import RESET
from tui_nav.graphics.terminal import Terminal

COLUMNS, ROWS, GAP = 24, 8, 2


def print_pictures(terminal: Terminal, pictures: Iterable[tuple[Image, str]], file: TextIO) -> None:
    """Print RGB images in rows as wide as the window, each above its caption."""
    window = shutil.get_terminal_size()
    columns = max(min(COLUMNS, window.columns - 1), 1)
    rows = max(min(ROWS, window.lines - 2), 1)
    pitch = columns + GAP
    remaining = iter(pictures)
    store = kitty.ImageStore(terminal.tmux)
    while batch := list(islice(remaining, max((window.columns + 1) // pitch, 1))):
        placed = [
            (index * pitch, FittedPicture(image, columns, rows, terminal))
            for index, (image, _) in enumerate(batch)
        ]
        if terminal.protocol == "sixel":
            file.write(_sixel_row(placed, rows))
        else:
            file.write(_text_row(placed, rows, store))
        captions = "".join(_cut(caption, columns) + " " * GAP for _, caption in batch)
        file.write(captions.rstrip() + "\n\n")
        file.flush()


def _text_row(placed: list[tuple[int, FittedPicture]], rows: int, store: kitty.ImageStore) -> str:
    """Blocks and Kitty placeholders are plain lines, which also survive a pager or a file."""
    uploads, lines, ends = "", [""] * rows, [0] * rows
    for left, picture in placed:
        x, y, width, height = picture.box
        cells = [""] * height if picture.patches else picture.blocks.lines
        for patch in picture.patches:
            picture.encode(patch)
            size = patch.box.width, height
            image_id, upload = store.add(object(), patch.data, patch.pixels, size)
            uploads += upload
            for row in range(height):
                cells[row] += kitty.placeholders(image_id, row, 0, patch.box.width)
        for row, text in enumerate(cells, y):
            lines[row] += " " * (left + x - ends[row]) + text + RESET
            ends[row] = left + x + width
    return uploads + "\n".join(lines) + "\n"


def _sixel_row(placed: list[tuple[int, FittedPicture]], rows: int) -> str:
    """Scroll first, then reach up: where a Sixel leaves the cursor differs between terminals."""
    pieces = ["\n" * rows]
    for left, picture in placed:
        for patch in picture.patches:
            picture.encode(patch)
            up, column = rows - patch.box.y, left + patch.box.x + 1
            pieces.append(f"\x1b7\x1b[{up}A\x1b[{column}G{patch.data}\x1b8")
    return "".join(pieces)


def _cut(caption: str, columns: int) -> str:
    text = Text(caption)
    text.truncate(columns, overflow="ellipsis", pad=True)
    return text.plain
