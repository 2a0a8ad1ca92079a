"""A canvas in an app without a terminal."""

import threading

from PIL import Image
from rich.text import Text
from textual.geometry import Region

from tests.pilot import browsing
from tui_nav.errors import BrokenPictureError
from tui_nav.graphics import cache
from tui_nav.graphics.terminal import Terminal
from tui_nav.tui.canvas import Canvas, Label, Tile, TrueColors
from tui_nav.tui.pictures.app import PictureApp


class Swatch(TrueColors):
    DEFAULT_CSS = "Swatch { background: #ff0000; height: 1; dock: bottom }"


class Host(PictureApp):
    def __init__(self):
        super().__init__(Terminal())
        self.canvas, self.loaded = Canvas(), []

    def compose(self):
        yield self.canvas
        yield Swatch()

    def tile(self, color, load=None):
        def plain(size):
            self.loaded.append(color)
            return Image.new("RGB", size, color)

        return Tile(color, Region(2, 0, 20, 4), load or plain)

    def color_at(self, x, y):
        return self.screen.get_style_at(x, y).bgcolor.triplet.hex


async def settle(pilot):
    while not pilot.app.canvas.settled:
        await pilot.pause(0.01)
    await pilot.pause()


async def test_no_color_spares_a_swatch_but_not_labels(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with (app := Host()).run_test() as pilot:
        app.canvas.show([app.tile("#0000ff")], [Label(2, 4, Text("[b]sea", "on #00ff00"))])
        await settle(pilot)
        assert app.color_at(0, 23) == "#ff0000"
        assert app.color_at(2, 4) != "#00ff00"
        assert app.canvas.render_line(4).text.startswith("  [b]sea ")


async def test_a_failed_picture_shows_its_reason():
    def fail(_):
        raise BrokenPictureError("cut short\x1b")

    async with (app := Host()).run_test() as pilot:
        app.canvas.show([app.tile("broken", fail)], [])
        await settle(pilot)
        assert app.canvas.render_line(1).text.strip() == "cut short"


async def test_pages_passed_during_a_slow_load_are_never_loaded():
    started, finish = threading.Event(), threading.Event()

    def slow(size):
        started.set()
        finish.wait(30)
        return Image.new("RGB", size, "white")

    async with (app := Host()).run_test() as pilot:
        app.canvas.show([app.tile("slow", slow)], [])
        assert started.wait(30)
        for color in ("red", "green", "blue"):
            app.canvas.show([app.tile(color)], [])
        finish.set()
        await settle(pilot)
        assert app.loaded == ["blue"]
        assert app.color_at(2, 0) == "#0000ff"


async def test_only_recent_pictures_are_kept(monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 20_000)  # two of these
    async with (app := Host()).run_test() as pilot:
        for color in ("red", "green", "red", "blue", "red", "green"):
            app.canvas.show([app.tile(color)], [])
            await settle(pilot)
        assert app.loaded == ["red", "green", "blue", "green"]


async def test_the_pictures_that_are_prepared_are_those_that_page_down_shows(samples):
    async with browsing(samples, size=(100, 30)) as user:
        panes = user.main.panes
        for keys, pane in (("enter", panes.grid), ("i", user.main.viewer)):
            await user.press(keys)
            shown, ahead = pane.draw(user.model)[0], pane.tiles_ahead()
            await user.press("pagedown")
            assert shown != ahead == pane.draw(user.model)[0]
