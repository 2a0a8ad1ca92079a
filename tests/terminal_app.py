"""A small PictureApp for the tests on a pseudo-terminal: python -m tests.terminal_app."""

import os
from functools import partial
from typing import ClassVar

import numpy as np
from PIL import Image
from rich.text import Text
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.widgets import Static

from tui_nav.graphics.probe import probe
from tui_nav.graphics.tty import on_terminal
from tui_nav.tui.canvas import Canvas, Label, Tile
from tui_nav.tui.pictures.app import PictureApp

TILES, COLUMNS, ROWS = 4, 24, 8
LOADED = set()


def picture(number, size):
    """Noise, which costs many bytes, with red growing from page to page."""
    LOADED.add(number)
    pixels = np.random.default_rng(number).integers(0, 256, (ROWS * 2, COLUMNS, 3), np.uint8)
    pixels[..., 0] = red(number // TILES)
    return Image.fromarray(pixels).resize(size, Image.Resampling.NEAREST)


def red(page):
    return (200 + page) % 256


class Dialog(ModalScreen):
    CSS = "Static { offset: 10 2; width: 30; height: 3; background: blue }"

    def compose(self):
        yield Static("a dialog")


def tiles_of(page):
    return [
        Tile(number, Region(index * (COLUMNS + 1), 1, COLUMNS, ROWS), partial(picture, number))
        for index, number in enumerate(range(page * TILES, (page + 1) * TILES))
    ]


class Page(Canvas):
    def tiles_ahead(self):
        return tiles_of(self.app.page + 1)


class Pages(PictureApp):
    BINDINGS: ClassVar = [("q,ctrl+c", "quit")]
    page, selected, typed = 0, 0, ""

    def compose(self):
        self.canvas = Page()
        yield self.canvas

    def on_mount(self):
        self.draw()

    def on_key(self, event):
        match event.key:
            case "pagedown":
                self.page += 1
            case "pageup":
                self.page -= 1
            case "right":
                self.selected += 1
            case "d":
                self.push_screen(Dialog())
            case "escape":
                self.pop_screen()
            case "y":
                self.typed += self.copy("dusk é.jpg")
            case "l":
                self.typed = f"{len(LOADED)} loaded"
            case "w":
                os.write(2, b"libpng warning")
                self.typed += "w"
            case "exclamation_mark":
                raise RuntimeError("a planted bug")
            case key:
                self.typed += key
        self.draw()

    def draw(self):
        tiles, labels = tiles_of(self.page), []
        for index, tile in enumerate(tiles):
            mark = ">" if index == self.selected else ""
            labels.append(Label(tile.region.x, ROWS + 1, Text(f"{mark}picture {tile.key}.")))
        status = f"[{self.typed}] {self.terminal.protocol} page {self.page}."
        self.canvas.show(tiles, [*labels, Label(0, 0, Text(status))])


if __name__ == "__main__":
    with on_terminal():
        app = Pages(probe())
        app.run()
    print("the result")
    raise SystemExit(app.return_code)
