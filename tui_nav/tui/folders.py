"""The side pane of Browse: the tree of folders, with their counts."""

from functools import partial

from rich.cells import set_cell_size
from rich.text import Text
from textual import events

from tui_nav.browsing.folders import Folder, FolderTree
from tui_nav.browsing.model import ViewModel
from tui_nav.browsing.moves import navigate
from tui_nav.browsing.state import Pane
from tui_nav.tui.canvas import Label
from tui_nav.tui.panel import Clicked, Panel, Scene, abridged

MARGIN = 3  # lines that stay in view beyond the cursor
NARROW = 30  # columns, below which a level is indented by one
SIGNS = {True: "▾ ", False: "▸ ", None: "  "}


class FolderPane(Panel):
    _top = 0  # the first line of the tree that is shown

    def draw(self, model: ViewModel) -> Scene:
        if not isinstance(tree := model.side, FolderTree):
            return [], []
        height, active = self.size.height - 1, model.state.pane is Pane.SIDE
        margin = min(MARGIN, (height - 1) // 2)
        top = min(max(self._top, tree.cursor + margin + 1 - height), tree.cursor - margin)
        self._top = top = max(min(top, len(tree) - height), 0)
        place = f"{tree.cursor + 1:,}/{len(tree):,}" if len(tree) > height else ""
        labels = [self.heading("folders", place, active=active)]
        shown = [tree[at] for at in range(top, min(top + height, len(tree)))]
        for y, folder in enumerate(shown):
            line = self._line(folder)
            if top + y == tree.cursor:
                line = Text(line.plain, self.ink("cursor" if active else "accent"))
            labels.append(Label(0, 1 + y, line))
        return [], labels

    def _line(self, folder: Folder) -> Text:
        width, count = self.size.width, f" {folder.images:,}"
        indent = min((folder.depth - 1) * (1 if width < NARROW else 2), width // 3)
        lead = " " * indent + SIGNS[folder.is_open] if folder.depth else ""
        room = max(width - len(lead + count), 0)
        name = set_cell_size(abridged(folder.name, room, 0.35), room)
        return Text.assemble((lead, self.ink("muted")), name, (count, self.ink("muted")))

    def on_click(self, event: events.Click) -> None:
        if event.y:
            self.post_message(Clicked(partial(navigate.point_at_side, 0, self._top + event.y - 1)))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(Clicked(partial(navigate.scroll, Pane.SIDE, 1)))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(Clicked(partial(navigate.scroll, Pane.SIDE, -1)))
