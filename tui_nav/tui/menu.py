"""A side pane of rows to choose from, each with a count."""

from collections.abc import Iterator, Sequence
from functools import partial

from rich.text import Text
from textual import events

from tui_nav.browsing.model import Menu, Remark, ViewModel
from tui_nav.browsing.moves import navigate
from tui_nav.browsing.state import Pane
from tui_nav.text import printable
from tui_nav.tui.canvas import Label
from tui_nav.tui.panel import Clicked, Panel, Scene, shortened

REMARK_LINES = 16  # that the remarks on an image may need


class MenuPane(Panel):
    _first = 0  # of the rows that are shown

    def draw(self, model: ViewModel) -> Scene:
        if not isinstance(menu := model.side, Menu):
            return [], []
        active = model.state.pane is Pane.SIDE
        count = len(menu.rows)
        if model.boxes and not active:  # in a low terminal, the other rows give way
            count = min(count, max(self.size.height - REMARK_LINES, 1))
        self._first = min(max(menu.cursor - count // 2, 0), len(menu.rows) - count)
        more = f"+{len(menu.rows) - count}" if count < len(menu.rows) else ""
        labels = [self.heading(menu.title, more, active=active)]
        for row, (title, size) in enumerate(menu.rows[self._first :][:count], self._first):
            is_cursor = row == menu.cursor
            number = f" {size:,}" if isinstance(size, int) else f" {size}"
            width = self.size.width - len(number)
            line = shortened(("▸" if is_cursor else " ") + title, width).ljust(width) + number
            ink = self.ink("cursor" if active else "idle") if is_cursor else ""
            text = Text(line, ink)
            if isinstance(size, str) and not is_cursor:
                text.stylize(self.ink("muted"), -len(number))
            labels.append(Label(0, len(labels), text))
        lines = self._wrapped(menu.remarks)
        return [], labels + [Label(0, y, it) for y, it in enumerate(lines, len(labels))]

    def _wrapped(self, remarks: Sequence[Remark]) -> Iterator[Text]:
        """A line that goes on is indented, so that each statement stands out."""
        console, width = self.app.console, max(self.size.width, 4)
        for title, lines in remarks:
            yield Text()
            yield Text(shortened(title, width, keep_end=True), self.ink("idle"))
            for line in lines:
                first, *rest = Text(printable(line), self.ink("muted")).wrap(console, width - 1)
                yield from (first, *(Text(" ") + it for it in rest))

    def on_click(self, event: events.Click) -> None:
        self.post_message(Clicked(partial(navigate.point_at_side, 0, self._first + event.y - 1)))
