"""The lines around the panes: the views at the top, the status and the keys at the bottom."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rich.cells import cell_len
from rich.text import Text
from textual import events

from tui_nav.browsing.moves import navigate
from tui_nav.browsing.sight import Sight
from tui_nav.browsing.state import View
from tui_nav.text import byte_size, counted
from tui_nav.tui.canvas import Label
from tui_nav.tui.hints import hints
from tui_nav.tui.panel import Panel, PicturePanel, Scene, Wanted, shortened

TAB_WIDTHS = {view: len(view.name) + 4 for view in View}


class TopBar(PicturePanel):
    def draw(self, sight: Sight) -> Scene:
        tabs = Text.assemble(
            *(
                (
                    f" {view.value} {view.name.title()} ",
                    self.ink("cursor" if view is sight.state.view else "muted"),
                )
                for view in View
            )
        )
        counts = Text(f"  {counted(sight.total, 'image')}", self.ink("muted"))
        counts.append(
            f"  {len(sight.state.marks):,} marked  ",
            self.ink("mark" if sight.state.marks else "muted"),
        )
        root, home = self.library.root, Path.home()
        folder = Path("~", root.relative_to(home)) if root.is_relative_to(home) else root
        room = self.size.width - tabs.cell_len - counts.cell_len
        left = Text.assemble((shortened(str(folder), room, keep_end=True), "bold"), counts)
        return [], [Label(0, 0, left), Label(self.size.width - tabs.cell_len, 0, tabs)]

    def on_click(self, event: events.Click) -> None:
        start = self.content_region.right
        for view in reversed(View):
            start -= TAB_WIDTHS[view]
            if event.screen_x >= start:
                self.post_message(Wanted(partial(navigate.show, view)))
                return


class StatusBar(PicturePanel):
    """The image under the cursor or a notice, and what goes on in the background."""

    activity = ""
    question = ""  # the title of the prompt, which lies over the rest of this line

    def draw(self, sight: Sight) -> Scene:
        if self.question:
            return [], [Label(0, 0, Text(f"{self.question}:", self.ink("accent")))]
        activity = shortened(self.activity, self.size.width)
        room = self.size.width - (cell_len(activity) + 2 if activity and not sight.notice else 0)
        if sight.notice:
            return [], [Label(0, 0, Text(shortened(sight.notice, room), self.ink("warning")))]
        labels = [
            Label(self.size.width - cell_len(activity), 0, Text(activity, self.ink("accent")))
        ]
        if item := sight.item:
            entry, name = item.entry, self.name_of(item)
            facts = (
                f"  {entry.width}×{entry.height}  {byte_size(entry.bytes)}  {entry.date:%Y-%m-%d}"
                if entry
                else f"  {item.note}"
            )
            facts = shortened(facts, max(room - cell_len(name), room // 2))
            name = shortened(name, room - cell_len(facts), keep_end=True)
            labels.append(Label(0, 0, Text.assemble(name, (facts, self.ink("muted")))))
        return [], labels


class KeyBar(Panel):
    override: Sequence[str] = ()  # the hints of an open prompt

    def draw(self, sight: Sight) -> Scene:
        if self.override and sight.notice:
            mistake = shortened(sight.notice, self.size.width)
            return [], [Label(0, 0, Text(mistake, self.ink("warning")))]
        last = Text() if self.override else self._hint("q quit") + "  " + self._hint("? help")
        line = Text()
        for hint in map(self._hint, self.override or hints(sight)):
            if line.cell_len + hint.cell_len + last.cell_len + 2 <= self.size.width:
                line += hint + "  "
        return [], [Label(0, 0, line), Label(self.size.width - last.cell_len, 0, last)]

    def _hint(self, hint: str) -> Text:
        key, _, meaning = hint.partition(" ")
        return Text.assemble((key, self.ink("accent")), (f" {meaning}", self.ink("muted")))
