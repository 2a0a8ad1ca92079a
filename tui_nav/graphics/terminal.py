"""What a terminal can show."""

from dataclasses import field
from typing import Literal

from tui_nav.frozen import frozen
from tui_nav.graphics.tmux import Pane

Protocol = Literal["kitty", "iterm2", "sixel", "blocks"]
Cell = tuple[float, float]

PROTOCOL_NAMES = {
    "kitty": "Kitty graphics",
    "iterm2": "iTerm2's inline images",
    "sixel": "Sixel",
    "blocks": "block characters",
}


@frozen
class Terminal:
    """The result of a probe. The defaults describe a truecolor terminal without graphics."""

    protocol: Protocol = "blocks"
    cell: Cell = (10, 20)
    """Width and height of a character cell, in pixels. In a browser they have fractions."""
    truecolor: bool = True
    sixel_colors: int = 256
    name: str = ""
    """What the terminal calls itself; inside tmux, the terminal outside."""
    choice: str = "auto"
    """What the user asked for."""
    reason: str = ""
    """Why `protocol` is what it is."""
    advice: tuple[str, ...] = ()
    """Settings that would make pictures or copying work better."""
    remedy: str = ""
    """The one that stands between blocks and better pictures, unless the user chose blocks."""
    clipboard: int | None = None
    """The most bytes that it copies, where a limit is known."""
    tmux: bool = False
    pane: Pane | None = field(default=None, compare=False)
    """Known if tmux runs on this machine."""
    replies: str = field(default="", compare=False)
    """What the terminal said of itself."""
    round_trip: float | None = None
    """Seconds that the probe waited for its answer, or None if none came."""
    unread: bytes = b""
    """Input that the probe took but had no use for, such as keys typed ahead."""

    @property
    def overlays(self) -> bool:
        """Whether pixels are laid over the text at the cursor, with no name to recall them by."""
        return self.protocol in ("iterm2", "sixel")

    @property
    def is_konsole(self) -> bool:
        """Whether pixels go to Konsole, which has ways of its own.

        It enlarges a picture without smoothing, erases the column to its right, and shows it
        again through any cell that is erased later.
        """
        return self.overlays and self.name.startswith("Konsole")

    def pixels(self, columns: int, rows: int) -> tuple[int, int]:
        """Return the size of the largest picture that stays within these cells."""
        return int(columns * self.cell[0]), int(rows * self.cell[1])
