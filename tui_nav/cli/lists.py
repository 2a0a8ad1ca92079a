"""A list of paths on standard input, in place of a folder."""

import os
import sys
from collections.abc import Sequence

from tui_nav.errors import FolderError
from tui_nav.library.api import meant

STANDARD_INPUT = "-"


def require_one_list(folders: Sequence[str]) -> None:
    if folders.count(STANDARD_INPUT) > 1:
        raise FolderError("standard input holds one list only: name folders for the others")


def named_images(folder: str) -> str | list[str]:
    """The folder itself, or the paths on standard input."""
    if folder != STANDARD_INPUT:
        return folder
    if sys.stdin is None or sys.stdin.isatty():
        raise FolderError("- reads a list of paths: pipe one in, as in `find . | tui-nav -`")
    return _parse(os.fsdecode(sys.stdin.buffer.read()))


def _parse(text: str) -> list[str]:
    """Paths that end with zero bytes, or else one a line."""
    text = text.removeprefix("\ufeff")
    if "\0" in text:
        return [meant(path) for path in text.split("\0") if path.strip()]
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return [_as_meant(line) for line in lines if line.strip()]


def _as_meant(line: str) -> str:
    """Spaces and quotes around a path are an editor's doing, unless the file really has them."""
    bare = line.strip().removeprefix('"').removesuffix('"')
    return line if bare != line and os.path.lexists(line) else meant(bare)
