"""The lines around the panes: the views at the top, the status and the keys at the bottom."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

from rich.cells import cell_len
from rich.text import Text
from textual import events

from tui_nav.browsing.listing import Item
from tui_nav.browsing.model import ViewModel
from tui_nav.browsing.moves import navigate
from tui_nav.browsing.views import VIEWS, number_of
from tui_nav.library.api import FIELDS
from tui_nav.text import counted
from tui_nav.tui.canvas import Label
from tui_nav.tui.hints import hints
from tui_nav.tui.panel import Clicked, Panel, PicturePanel, Scene, shortened

TABS = {view: f" {number_of(view)} {view.name} " for view in VIEWS}
LEAST_FOLDER = 12  # cells


class TopBar(PicturePanel):
    def draw(self, model: ViewModel) -> Scene:
        inks = {view: "cursor" if view is model.state.view else "muted" for view in VIEWS}
        tabs = Text.assemble(*((TABS[view], self.ink(inks[view])) for view in VIEWS))
        room = self.size.width - tabs.cell_len
        counts = self._counts(model, room - min(cell_len(self.library.root.name), LEAST_FOLDER))
        room -= counts.cell_len
        name = self._folder if cell_len(self._folder) <= room else self.library.root.name
        left = Text.assemble((shortened(name, room), "bold"), counts)
        return [], [Label(0, 0, left), Label(self.size.width - tabs.cell_len, 0, tabs)]

    @cached_property
    def _folder(self) -> str:
        root, home = self.library.root, Path.home()
        return str(Path("~", root.relative_to(home)) if root.is_relative_to(home) else root)

    def _counts(self, model: ViewModel, room: int) -> Text:
        """In a narrow terminal, those that say least give way."""
        marks, relevance = len(model.state.marks), model.state.relevance
        liked, unliked = relevance.liked, relevance.unliked
        counts = [  # each with its rank
            (2, counted(model.total, "image") + (" so far" if model.is_growing else ""), "muted"),
            (1 if marks else 5, f"{marks:,} marked", "mark" if marks else "muted"),
            *([(3, f"♥ {len(liked)}", "like")] if liked else []),
            *([(4, f"✗ {len(unliked)}", "warning")] if unliked else []),
        ]
        while counts and sum(len(text) + 2 for _, text, _ in counts) >= room:
            counts.remove(max(counts))
        return Text.assemble(*((f"  {text}", self.ink(ink)) for _, text, ink in counts), " ")

    def on_click(self, event: events.Click) -> None:
        start = self.content_region.right
        for view in reversed(VIEWS):
            start -= len(TABS[view])
            if event.screen_x >= start:
                self.post_message(Clicked(partial(navigate.show, view)))
                return


class StatusBar(PicturePanel):
    """The image under the cursor or a notice, and what goes on in the background."""

    question = ""  # the title of the prompt, which lies over the rest of this line

    def draw(self, model: ViewModel) -> Scene:
        if self.question:
            return [], [Label(0, 0, Text(f"{self.question}:", self.ink("accent")))]
        width = self.size.width
        if model.notice:
            return [], [Label(0, 0, Text(shortened(model.notice, width), self.ink("warning")))]
        item = model.item
        name, facts = (self.name_of(item), "  ".join(["", *_facts(item)])) if item else ("", "")
        spare = width - cell_len(name + facts) - 2
        aside = model.activity or (model.left_out if len(model.left_out) <= spare else "")
        while len(aside) > spare and " · " in aside:  # the rate and the time left give way
            aside = aside.rpartition(" · ")[0]
        aside = shortened(aside, width)
        room = width - (cell_len(aside) + 2 if aside else 0)
        facts = shortened(facts, max(room - cell_len(name), room * 2 // 3))
        name = shortened(name, room - cell_len(facts), keep_end=True)
        ink = self.ink("busy" if model.activity else "muted")
        return [], [
            Label(0, 0, Text.assemble(name, (facts, self.ink("muted")))),
            Label(width - cell_len(aside), 0, Text(aside, ink)),
        ]


def _facts(item: Item) -> list[str]:
    if not (entry := item.entry):
        return [item.note.text]
    copies = f"stands for {item.copies:,} files" if item.copies > 1 else ""
    shown = (field.show(getattr(entry, name)) for name, field in FIELDS.items() if field.show)
    return [f"{entry.width}×{entry.height}", *filter(None, [*shown, copies])]


class KeyBar(Panel):
    override: Sequence[str] = ()  # the hints of an open prompt

    def draw(self, model: ViewModel) -> Scene:
        if self.override and model.notice:
            mistake = shortened(model.notice, self.size.width)
            return [], [Label(0, 0, Text(mistake, self.ink("warning")))]
        last = Text() if self.override else self._hint("q quit") + "  " + self._hint("? help")
        line = Text()
        for hint in map(self._hint, self.override or hints(model)):
            if line.cell_len + hint.cell_len + last.cell_len + 2 <= self.size.width:
                line += hint + "  "
        return [], [Label(0, 0, line), Label(self.size.width - last.cell_len, 0, last)]

    def _hint(self, hint: str) -> Text:
        key, _, meaning = hint.partition(" ")
        return Text.assemble((key, self.ink("accent")), (f" {meaning}", self.ink("muted")))
