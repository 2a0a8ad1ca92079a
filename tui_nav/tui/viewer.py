"""One image as large as the terminal allows, decoded from the original, and what is known of it."""

from collections.abc import Hashable
from functools import partial

from PIL.Image import Image
from rich.text import Text
from textual.message import Message

from tui_nav.browsing.browser import Browser
from tui_nav.browsing.closeup import Details, closeup, facts_of
from tui_nav.browsing.listing import Item
from tui_nav.browsing.model import Menu, ViewModel
from tui_nav.browsing.moves import navigate
from tui_nav.browsing.zoom import Zoom
from tui_nav.library.api import Library
from tui_nav.text import dotted, printable
from tui_nav.tui.canvas import Label, Tile, TrueColors
from tui_nav.tui.panel import Clicked, PicturePanel, Scene, shortened

COLUMN = 22, 32  # the least and the most width of the facts beside the picture
GAP = 2


class Viewer(PicturePanel, TrueColors):
    """The facts stand beside the picture, where a terminal has room to spare, or else below it."""

    class Decoded(Message):
        pass

    def __init__(self, library: Library) -> None:
        super().__init__(library)
        self._details: dict[Hashable, Details] = {}

    def draw(self, model: ViewModel) -> Scene:
        if not (item := model.item) or not (zoom := model.state.zoom):
            return [], []
        page, (width, height) = model.page, self.size
        column = min(max(width // 5, COLUMN[0]), COLUMN[1])
        is_beside = not zoom.doublings and width >= 3.5 * height and width >= 3 * column
        area = self.size.region.shrink((0, column + GAP, 0, 0) if is_beside else (0, 0, 1, 0))
        key = self.tile(item, area).key
        factor = f"{zoom.factor}×" if zoom.doublings else ""
        place = dotted(factor, f"{page.cursor + 1:,} of {page.count:,}")
        details = self._details.get(key)
        if is_beside:
            lines = self._column(item, details, place, column, model)
            labels = [Label(width - column, y, line) for y, line in enumerate(lines)]
        else:
            labels = [Label(0, height - 1, self._line(item, details, place, model))]
        return [Tile((key, zoom), area, partial(self._load, key, item, zoom))], labels

    def _column(
        self, item: Item, details: Details | None, place: str, width: int, model: ViewModel
    ) -> list[Text]:
        muted, note = self.ink("muted"), self.ink("mark" if item.note.is_good else "warning")
        state = self.badges(item, model)
        if item.path in model.state.marks:
            state.append("marked", self.ink("mark"))
        blocks = [
            [Text.assemble((f"{place}  ", self.ink("accent")), state)],
            [
                Text(printable(item.path.name), "bold"),
                Text(printable(self.name_of(item).removesuffix(item.path.name)), muted),
                Text(printable(item.note.text), note),
            ],
            *([Text(printable(it)) for it in some] for some in facts_of(item, details)),
            *([Text(printable(it), muted) for it in some] for some in _remarks_on_group(model)),
            [Text.assemble(*(("████", color) for color in details.colors))] if details else [],
        ]
        lines = list[Text]()
        for block in blocks:
            wrapped = [
                line for text in block if text for line in text.wrap(self.app.console, width)
            ]
            lines += [*wrapped, Text()] if wrapped else []
        return lines

    def _line(self, item: Item, details: Details | None, place: str, model: ViewModel) -> Text:
        line = self.badges(item, model)
        file, *others = facts_of(item, details)
        facts = dotted(item.note.text, *(it for some in (*others, file) for it in some))
        room = self.size.width - line.cell_len - len(place) - GAP
        line.append(shortened(facts, room), self.ink("muted"))
        line.pad_right(self.size.width - line.cell_len - len(place))
        return line.append(place, self.ink("accent"))

    def tiles_ahead(self) -> list[Tile]:
        """Not while zoomed in, when decoding is slow and would hold up the next pan."""
        zoom = self.model and self.model.state.zoom
        return super().tiles_ahead() if zoom and not zoom.doublings else []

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


def _remarks_on_group(model: ViewModel) -> list[list[str]]:
    remarks = model.side.remarks if model.boxes and isinstance(model.side, Menu) else ()
    return [[it.title, *it.lines] for it in remarks if it.lines]
