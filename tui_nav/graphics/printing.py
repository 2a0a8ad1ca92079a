"""Print pictures into the scrolling terminal, outside any app."""

import shutil
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TextIO

from PIL.Image import Image
from rich.text import Text

from tui_nav.graphics import kitty, tmux
from tui_nav.graphics.fitted import FittedPicture
from tui_nav.graphics.painter import RESET
from tui_nav.graphics.probe import wait_for_terminal
from tui_nav.graphics.terminal import Terminal

COLUMNS, ROWS, GAP = 24, 8, 2
SPARE_LINES = 3  # below the pictures in tmux, so that the prompt does not scroll them

Row = list[tuple[int, FittedPicture]]  # each picture with its first column


def print_pictures(terminal: Terminal, pictures: Iterable[tuple[Image, str]], file: TextIO) -> None:
    """Print RGB images in rows as wide as the window, each above its caption."""
    window = shutil.get_terminal_size()
    columns = max(min(COLUMNS, window.columns - 1), 1)
    rows = max(min(ROWS, window.lines - 2), 1)
    pitch = columns + GAP
    remaining = iter(pictures)
    store = kitty.ImageStore(terminal.tmux)
    printed = deque[Row](maxlen=window.lines // (rows + 2) + 1)
    while batch := list(islice(remaining, max((window.columns + 1) // pitch, 1))):
        placed = [
            (index * pitch, FittedPicture(image, columns, rows, terminal))
            for index, (image, _) in enumerate(batch)
        ]
        if terminal.overlays and not terminal.pane:
            file.write(_overlay_row(placed, rows))
        else:
            file.write(_text_row(placed, rows, store if terminal.protocol == "kitty" else None))
        captions = "".join(_cut(caption, columns) + " " * GAP for _, caption in batch)
        file.write(captions.rstrip() + "\n\n")
        file.flush()
        printed.append(placed)
    # In Konsole they would stay on top of the next window, with nobody left to wipe them.
    if terminal.overlays and terminal.pane and not terminal.is_konsole and file.isatty():
        _sharpen_in_tmux(printed, rows, file)


def _text_row(placed: Row, rows: int, store: kitty.ImageStore | None) -> str:
    """Blocks and Kitty placeholders are plain lines, which also survive a pager or a file."""
    uploads, lines, ends = "", [""] * rows, [0] * rows
    for left, picture in placed:
        x, y, width, height = picture.box
        if store is None:
            cells = picture.blocks().lines
        else:
            cells = [""] * height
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


def _overlay_row(placed: Row, rows: int) -> str:
    """Scroll first, then reach up: where a picture leaves the cursor differs between terminals."""
    pieces = ["\n" * rows]
    for left, picture in placed:
        for patch in picture.patches:
            picture.encode(patch)
            up, column = rows - patch.box.y, left + patch.box.x + 1
            pieces.append(f"\x1b7\x1b[{up}A\x1b[{column}G{patch.data}\x1b8")
    return "".join(pieces)


def _sharpen_in_tmux(printed: Sequence[Row], rows: int, file: TextIO) -> None:
    """Lay pixels over the blocks that are still in the pane. tmux would not scroll them."""
    file.write("\n" * SPARE_LINES + f"\x1b[{SPARE_LINES}A")
    file.flush()
    wait_for_terminal()
    if not (pane := tmux.look()) or pane.origin is None or not pane.is_whole:
        return
    for age, placed in enumerate(reversed(printed), 1):
        top = pane.cursor_row - age * (rows + 2)
        for left, picture in placed if top >= 0 else ():
            for patch in picture.patches:
                picture.encode(patch)
                x, y = pane.origin[0] + left + patch.box.x, pane.origin[1] + top + patch.box.y
                file.write(tmux.drawn_at(x, y, patch.data))
    file.flush()


def _cut(caption: str, columns: int) -> str:
    text = Text(caption)
    text.truncate(columns, overflow="ellipsis", pad=True)
    return text.plain
