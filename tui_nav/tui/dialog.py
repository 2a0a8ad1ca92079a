"""A box over the screen that gives an account, and may take a line of text."""

from collections.abc import Sequence
from textwrap import wrap

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from tui_nav.browsing.acting.accounts import Account, Row
from tui_nav.text import printable
from tui_nav.tui.inks import INKS
from tui_nav.tui.panel import shortened
from tui_nav.tui.prompt import Line

KEY, MUTED, WARNING = INKS["accent"], INKS["muted"], f"bold {INKS['warning']}"
LEAST_ROOM, MOST_WIDTH = 16, 100
MOST_ROWS = 16
FRAME = 4  # columns that the border and its padding take
CHROME = 13  # lines of the terminal that are not for rows, notes or warnings


class Dialog(ModalScreen[None], inherit_bindings=False):
    AUTO_FOCUS = ""

    def __init__(self) -> None:
        super().__init__()
        self.line = Line()
        self.line.display = False
        self._body, self._keys = Static(), Static(classes="keys")
        self._box = Vertical(self.line, self._body, self._keys, classes="box")
        self._shown: Account | Content = Content()
        self._top = 0  # the first row in sight

    def compose(self) -> ComposeResult:
        yield self._box

    def on_resize(self) -> None:
        self._draw()

    @property
    def room(self) -> int:
        return max(min(self.app.size.width, MOST_WIDTH) - FRAME, LEAST_ROOM)

    def name_it(self, title: str) -> None:
        self._box.border_title = Content(printable(title))

    def show(self, shown: Account | Content, *hints: str) -> None:
        """Each hint is a key, a space and its meaning."""
        self._shown, self._top = shown, 0
        parts = (hint.partition(" ") for hint in hints)
        keys = (Content.assemble((key, KEY), (f" {it}", MUTED)) for key, _, it in parts)
        self._keys.update(Content("  ").join(keys))
        self._draw()

    def action_scroll(self, rows: int) -> None:
        if isinstance(self._shown, Account):
            last = len(self._shown.rows) - self._row_count(self._shown)
            self._top = max(min(self._top + rows, last), 0)
            self._draw()

    def _row_count(self, account: Account) -> int:
        """The rows give way, so that no warning is cut off."""
        remarks = (*account.notes, *account.warnings, account.command)
        taken = sum(len(wrap(printable(it), self.room - 2)) for it in remarks)
        return max(min(self.app.size.height - CHROME - taken, MOST_ROWS), 1)

    def _draw(self) -> None:
        # Its top holds still while its height changes.
        self._box.styles.margin = max((self.app.size.height - CHROME - MOST_ROWS) // 3, 1), 0, 0, 0
        self._box.styles.width = self.room + FRAME
        if not isinstance(account := self._shown, Account):
            self._body.update(account)
            return
        rows = account.rows[self._top : self._top + self._row_count(account)]
        table = _table(rows, self.room)
        if len(rows) < len(account.rows):
            place = f"  {self._top + 1:,}–{self._top + len(rows):,} of {len(account.rows):,}"
            table.append(Content.styled(f"{place} · arrows scroll", MUTED))
        remarks = [
            *(Content.styled(printable(it), MUTED) for it in account.notes),
            *([Content.styled(printable(account.command), "bold")] if account.command else []),
            *(Content.styled(f"! {printable(it)}", WARNING) for it in account.warnings),
        ]
        blocks = [Content.styled(printable(account.headline), "bold")], table, remarks
        self._body.update(Content("\n\n").join(Content("\n").join(it) for it in blocks if it))


def _table(rows: Sequence[Row], width: int) -> list[Content]:
    """The names take what the fates leave, and at least half."""
    width -= 5
    names = max((cell_len(printable(it.name)) for it in rows), default=0)
    fates = max((cell_len(printable(it.fate)) for it in rows), default=0)
    left = min(names, max(width - fates, width // 2))
    lines = []
    for row in rows:
        name = shortened(row.name, left, keep_end=True)
        fate = shortened(row.fate, width - left, keep_end=True)
        tail = [(fate and f" · {fate}", MUTED)] if row.stays else [(" → ", KEY), (fate, "")]
        lines.append(Content.assemble("  ", name, " " * (left - cell_len(name)), *tail))
    return lines
