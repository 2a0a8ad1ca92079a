"""The Check view's list of the kinds of findings."""

from functools import partial

from rich.text import Text
from textual import events

from tui_nav.browsing.moves import navigate
from tui_nav.browsing.sight import Sight
from tui_nav.browsing.state import Pane
from tui_nav.tui.canvas import Label
from tui_nav.tui.panel import Panel, Scene, Wanted, shortened


class Kinds(Panel):
    def draw(self, sight: Sight) -> Scene:
        active = sight.state.pane is Pane.KINDS
        labels = [self.heading("findings", active=active)]
        for place, (title, count) in enumerate(sight.kinds):
            is_cursor = place == min(sight.state.kind, len(sight.kinds) - 1)
            number = f" {count:,}"
            room = self.size.width - len(number)
            line = f"{shortened(('▸' if is_cursor else ' ') + title, room):{max(room, 0)}}{number}"
            ink = self.ink("cursor" if active else "idle") if is_cursor else ""
            labels.append(Label(0, 1 + place, Text(line, ink)))
        return [], labels

    def on_click(self, event: events.Click) -> None:
        self.post_message(Wanted(partial(navigate.choose_kind, event.y - 1)))
