"""The apps that benchmarks.graphics measures: pages of 24 thumbnails, turned with n and p."""

import sys
from functools import partial
from pathlib import Path

from PIL import Image
from textual.app import App
from textual.containers import Grid
from textual.geometry import Region

from tui_nav.graphics.probe import probe
from tui_nav.tui.canvas import Canvas, Tile
from tui_nav.tui.pictures.app import PictureApp

PAGE, ACROSS, COLUMNS, ROWS = 24, 6, 24, 8
TURNS = [("n", "turn(1)"), ("p", "turn(-1)")]


def load(file: Path, _box: tuple[int, int]) -> Image.Image:
    return Image.open(file).convert("RGB")


def with_canvas(protocol: str, files: list[Path]) -> App[None]:
    def tiles_from(start: int) -> list[Tile]:
        tiles = []
        for index, file in enumerate(files[start : start + PAGE]):
            row, column = divmod(index, ACROSS)
            region = Region(column * (COLUMNS + 2), row * (ROWS + 2), COLUMNS, ROWS)
            tiles.append(Tile(file, region, partial(load, file)))
        return tiles

    class Page(Canvas):
        def tiles_ahead(self) -> list[Tile]:
            return tiles_from(self.app.start + PAGE)

    class Pages(PictureApp[None]):
        BINDINGS = TURNS
        start = -PAGE

        def compose(self):
            yield Page()

        def action_turn(self, step: int) -> None:
            self.start += step * PAGE
            self.query_one(Page).show(tiles_from(self.start), [])

    return Pages(probe(protocol))


def with_widgets(protocol: str, files: list[Path]) -> App[None]:
    from textual_image import widget  # probes the terminal

    kinds = {"kitty": widget.TGPImage, "sixel": widget.SixelImage, "blocks": widget.HalfcellImage}

    class Pages(App[None]):
        BINDINGS = TURNS
        CSS = f"""
            Grid {{ grid-size: {ACROSS}; grid-rows: {ROWS + 2}; grid-columns: {COLUMNS + 2} }}
            Grid > * {{ width: {COLUMNS}; height: {ROWS} }}
        """
        start = -PAGE

        def compose(self):
            yield Grid(*(kinds[protocol]() for _ in range(PAGE)))

        def action_turn(self, step: int) -> None:
            self.start += step * PAGE
            for child, file in zip(
                self.query_one(Grid).children, files[self.start :], strict=False
            ):
                child.image = file

    return Pages()


if __name__ == "__main__":
    renderer, protocol, folder = sys.argv[1:]
    build = with_canvas if renderer == "tui-nav" else with_widgets
    build(protocol, sorted(Path(folder).iterdir())).run()
