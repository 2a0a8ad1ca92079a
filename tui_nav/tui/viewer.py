"""One image as large as the terminal allows, decoded from the original."""

from collections.abc import Hashable
from functools import partial

from PIL.Image import Image
from rich.text import Text
from textual.geometry import Region
from textual.message import Message

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.closeup import Details, closeup
from tui_nav.browsing.listing import Item
from tui_nav.browsing.model import ViewModel
from tui_nav.browsing.moves import navigate
from tui_nav.browsing.zoom import Zoom
from tui_nav.library.api import Library
from tui_nav.text import dotted
from tui_nav.tui.canvas import Label, Tile, TrueColors
from tui_nav.tui.panel import Clicked, PicturePanel, Scene, shortened


class Viewer(PicturePanel, TrueColors):
    class Decoded(Message):
        pass

    def __init__(self, library: Library) -> None:
        super().__init__(library)
        self._details: dict[Hashable, Details] = {}

    def draw(self, model: ViewModel) -> Scene:
        if not (item := model.item) or not (zoom := model.state.zoom):
            return [], []
        page, (width, height) = model.page, self.size
        area = Region(0, 0, width, height - 1)
        key = self.tile(item, area).key
        factor = f"{zoom.factor}×" if zoom.doublings else ""
        right = dotted(
            item.note.text if item.entry else "", factor, f"{page.cursor + 1:,}/{page.count:,}"
        )
        line = self.badges(item, model)
        if details := self._details.get(key):
            for color in details.colors:
                line.append("██", color)
            line.append(
                f"  {shortened(details.text, width - line.cell_len - len(right) - 4)}",
                self.ink("muted"),
            )
        labels = [
            Label(0, height - 1, line),
            Label(width - len(right), height - 1, Text(right, self.ink("muted"))),
        ]
        return [Tile((key, zoom), area, partial(self._load, key, item, zoom))], labels

    def _load(self, key: Hashable, item: Item, zoom: Zoom, box: tuple[int, int]) -> Image:
        image, self._details[key] = closeup(self.library, item, zoom, box)
        self.post_message(self.Decoded())
        return image

    def on_viewer_decoded(self) -> None:
        self.redraw()

    def on_click(self) -> None:
        self.post_message(Clicked(Browser.toggle_viewer))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(Clicked(partial(navigate.page, 1)))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(Clicked(partial(navigate.page, -1)))
