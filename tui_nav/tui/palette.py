"""The palette: commands by name, narrowed down as you type, each with its key."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult, SystemCommand
from textual.content import Content
from textual.fuzzy import FuzzySearch
from textual.screen import ModalScreen
from textual.widgets import Static

from tui_nav.tui.inks import INKS

MOST_ROWS = 16
CHROME = 6  # lines of the terminal that are not for rows
STEPS = {"up": -1, "ctrl+p": -1, "shift+tab": -1, "down": 1, "ctrl+n": 1, "tab": 1}
STEPS |= {"pageup": -MOST_ROWS, "pagedown": MOST_ROWS}


class Palette(ModalScreen[None], inherit_bindings=False):
    """It takes the keys itself, so that those typed ahead are handled in their order."""

    def __init__(self, title: str, commands: Iterable[SystemCommand]) -> None:
        super().__init__()
        self._commands = list(commands)
        self._search = FuzzySearch()
        self._typed, self._cursor = "", 0
        self._box = Static(classes="box")
        self._box.border_title = title

    def compose(self) -> ComposeResult:
        yield self._box

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw)

    def on_key(self, event: events.Key) -> None:
        event.stop()
        if event.key == "escape":
            self._close(None)
        elif event.key == "enter":
            self._close(self._cursor)
        elif event.key in STEPS:
            self._cursor = max(min(self._cursor + STEPS[event.key], len(self._found()) - 1), 0)
        elif event.key in ("backspace", "ctrl+u"):
            self._typed, self._cursor = self._typed[:-1] if event.key == "backspace" else "", 0
        elif event.is_printable:
            self._typed, self._cursor = self._typed + (event.character or ""), 0
        self._draw()

    def on_click(self, event: events.Click) -> None:
        if not (offset := event.get_content_offset(self._box)):
            self._close(None)
        elif offset.y >= 2:
            self._close(self._rows.start + offset.y - 2)

    def _close(self, chosen: int | None) -> None:
        found = self._found()
        if self.is_active and (chosen is None or chosen < len(found)):
            self.dismiss()
            if chosen is not None:
                self.app.call_later(found[chosen][0].callback)

    def _found(self) -> list[tuple[SystemCommand, Sequence[int]]]:
        """The best first, each with the places of the letters that match."""
        if not (typed := self._typed.strip()):
            return [(it, ()) for it in self._commands]
        scored = ((it, *self._search.match(typed, it.title)) for it in self._commands)
        return [(it, at) for it, score, at in sorted(scored, key=lambda it: -it[1]) if score]

    @property
    def _rows(self) -> range:
        count = max(min(MOST_ROWS, len(self._commands), self.size.height - CHROME), 1)
        start = max(self._cursor - count + 1, 0)
        return range(start, start + count)

    def _draw(self) -> None:
        found, width = self._found(), self._box.size.width
        prompt = Content.assemble(("> ", INKS["accent"]), self._typed, (" ", "reverse"))
        lines = [prompt, Content.styled("─" * width, INKS["faint"])]
        for row in self._rows:
            lines.append(
                self._row(*found[row], row == self._cursor) if row < len(found) else Content()
            )
        self._box.update(Content("\n").join(lines))
        self._box.border_subtitle = f"{len(found)}/{len(self._commands)} · Enter runs · Esc closes"

    def _row(self, command: SystemCommand, matches: Sequence[int], is_cursor: bool) -> Content:
        title = Content(command.title)
        for at in matches:
            title = title.stylize("bold underline", at, at + 1)
        room = self._box.size.width - cell_len(command.help) - 3
        key = (command.help, "" if is_cursor else INKS["accent"])
        line = Content.assemble(" ", title.truncate(room, ellipsis=True, pad=True), " ", key, " ")
        return line.stylize(INKS["cursor"]) if is_cursor else line
