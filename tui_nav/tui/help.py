"""The page of all keys."""

from itertools import groupby
from typing import ClassVar

from rich.console import Group
from rich.table import Column, Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from tui_nav.tui.keys import SECTIONS, Key

LEGEND = (
    "A solid frame is the cursor; a double one, with ●, is marked. ♥ liked, ✗ unliked. "
    "A double click is Enter, and a right click marks."
)
COLUMN_WIDTH = 38  # at least
MOST_COLUMNS = 3


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,q,enter", "dismiss"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
    ]

    def compose(self) -> ComposeResult:
        accent = self.app.theme_variables["text-accent"]
        count = min(max((self.app.size.width - 4) // COLUMN_WIDTH, 1), MOST_COLUMNS)
        columns = Table.grid(*(Column(ratio=1) for _ in range(count)), padding=(0, 1), expand=True)
        columns.add_row(
            *(Group(*(_section(it, accent) for it in titles)) for titles in _balanced(count))
        )
        with VerticalScroll(classes="box") as page:
            page.border_title, page.border_subtitle = "Keys", "arrows scroll · Esc closes"
            yield Static(columns)
            yield Static(LEGEND, id="legend")

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)

    def on_click(self) -> None:
        self.dismiss()


def _balanced(count: int) -> list[list[str]]:
    """The titles of the sections in each column. The longest left goes to the shortest."""
    sizes = {title: len(_lines(title)) + 2 for title in SECTIONS}
    columns: list[list[str]] = [[] for _ in range(count)]
    for title in sorted(sizes, key=sizes.__getitem__, reverse=True):
        min(columns, key=lambda it: sum(sizes[each] for each in it)).append(title)
    titles = list(SECTIONS)
    return [
        [titles[at] for at in it] for it in sorted(sorted(map(titles.index, it)) for it in columns)
    ]


def _section(title: str, accent: str) -> Group:
    table = Table.grid(Column(style=f"bold {accent}", no_wrap=True), padding=(0, 1))
    for line in _lines(title):
        table.add_row(*map(Text, line))
    return Group(Text.assemble((title, "bold underline")), table, "")


def _lines(title: str) -> list[tuple[str, str]]:
    same_label = groupby(SECTIONS[title], lambda key: key.label)
    return [(label, _joined(list(keys))) for label, keys in same_label]


def _joined(keys: list[Key]) -> str:
    """Keys that share a line have meanings such as `page: next`."""
    if len(keys) == 1:
        return keys[0].meaning
    topic = keys[0].meaning.partition(": ")[0]
    if len(keys) > 2:
        return topic
    return f"{topic}: {', '.join(key.meaning.partition(': ')[2] for key in keys)}"
