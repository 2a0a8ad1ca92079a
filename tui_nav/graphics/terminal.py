"""What a terminal can show."""

from dataclasses import dataclass
from typing import Literal

Protocol = Literal["kitty", "sixel", "blocks"]


@dataclass(frozen=True)
class Terminal:
    """The result of a probe. The defaults describe a truecolor terminal without graphics."""

    protocol: Protocol = "blocks"
    cell: tuple[int, int] = (10, 20)
    """Width and height of a character cell, in pixels."""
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
    tmux: bool = False
    tmux_client: str = ""
    """Changes when pictures sent through tmux may have been lost, as on a reattach."""
    round_trip: float | None = None
    """Seconds that the probe waited for its answer, or None if none came."""
    unread: bytes = b""
    """Input that the probe took but had no use for, such as keys typed ahead."""


def shows_placeholders(name: str) -> bool:
    """Tell whether the terminal of this name draws Kitty pictures in text cells.

    No query reveals this: Konsole and WezTerm accept Kitty pictures, but not in that way.
    """
    return name.lower().removeprefix("xterm-").startswith(("kitty", "ghostty"))
