"""Print pictures into the scrolling terminal."""

from collections.abc import Iterable
from typing import TextIO

from PIL.Image import Image

from tui_nav.graphics.blocks import GLYPHS, to_blocks
from tui_nav.graphics.terminal import Terminal


def print_pictures(terminal: Terminal, pictures: Iterable[tuple[Image, str]], file: TextIO) -> None:
    for image, caption in pictures:
        blocks = to_blocks(image, 24, 8)
        for row in zip(blocks.glyphs, blocks.ink, blocks.paper, strict=True):
            for glyph, ink, paper in zip(*row, strict=True):
                file.write("\x1b[38;2;{};{};{};48;2;{};{};{}m".format(*ink, *paper) + GLYPHS[glyph])
            file.write("\x1b[m\n")
        file.write(caption + "\n")
