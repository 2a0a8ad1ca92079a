"""The line over a line of cards, which says what day or folder each of them belongs to."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size
from rich.style import Style
from rich.text import Text
from textual.geometry import Region

from tui_nav.browsing.model import Page
from tui_nav.text import counted
from tui_nav.tui.canvas import Label
from tui_nav.tui.panel import Panel, shortened


def headings_over(
    indexes: range, places: Sequence[Region], page: Page, panel: Panel
) -> list[Label]:
    """A section that goes on is named again at the top of a page, and beside another."""
    labels = []
    for title, section in page.headings:
        here = range(max(section.start, indexes.start), min(section.stop, indexes.stop))
        goes_on = here.start > section.start
        if not here or (goes_on and here == indexes and here.start != page.lines[0][0][0]):
            continue
        first, last = (places[it - indexes.start] for it in (here[0], here[-1]))
        width, lead = last.right - first.x - 2, " … " if goes_on else " "
        title = lead + shortened(title, width - len(lead), keep_end=True)
        line = Text(set_cell_size(title, width), panel.ink("band"))
        count = f"{counted(len(section), 'image')} "
        if cell_len(title) + len(count) + 2 <= width:
            line = line[: -len(count)]
            line.append(count, Style(bold=False))
        labels.append(Label(first.x + 1, first.y, line))
    return labels
