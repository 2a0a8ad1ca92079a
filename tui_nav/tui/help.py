"""The page of all keys."""

from itertools import groupby
from typing import ClassVar

from rich.columns import Columns
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from tui_nav.tui.keys import SECTIONS, Key

LEGEND = "● marked  ♥ liked  ✗ unliked  Double-click goes in; right-click marks."


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,q,enter", "dismiss"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
    ]

    def compose(self) -> ComposeResult:
        accent = self.app.theme_variables["text-accent"]
        halves = ["Move", "Colors", "Look", "Leave"], ["Search", "Mark"]
        with VerticalScroll() as page:
            page.border_title, page.border_subtitle = "Keys", "arrows scroll · Esc closes"
            yield Static(Columns([_table(half, accent) for half in halves], padding=(1, 1)))
            yield Static(LEGEND, id="legend")

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)

    def on_click(self) -> None:
        self.dismiss()


def _table(titles: list[str], accent: str) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(style=f"bold {accent}", justify="right")
    for title in titles:
        table.add_row("", Text(title, "bold underline"))
        for label, keys in groupby(SECTIONS[title], lambda key: key.label):
            table.add_row(Text(label), Text(_joined(list(keys))))
    return table


def _joined(keys: list[Key]) -> str:
    """Keys that share a line have meanings such as `page: next`."""
    if len(keys) == 1:
        return keys[0].meaning
    topic = keys[0].meaning.partition(": ")[0]
    if len(keys) > 2:
        return topic
    return f"{topic}: {', '.join(key.meaning.partition(': ')[2] for key in keys)}"
