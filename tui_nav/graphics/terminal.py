"""What a terminal can show."""

from dataclasses import dataclass
from typing import Literal

Protocol = Literal["kitty", "sixel", "blocks"]
Choice = Literal["auto", "kitty", "sixel", "blocks"]


@dataclass(frozen=True)
class Terminal:
    """The result of a probe. The defaults describe a truecolor terminal without graphics."""

    protocol: Protocol = "blocks"
    cell: tuple[int, int] = (10, 20)
    """Width and height of a character cell, in pixels."""
    truecolor: bool = True
    tmux: bool = False
    sixel_colors: int = 256
    name: str = ""
    """What the terminal calls itself; inside tmux, the terminal outside."""
    reason: str = ""
    """Why this protocol was chosen."""
    advice: tuple[str, ...] = ()
    """Settings that would make pictures or copying work better."""
    answers: bool = False
    """Whether it answered the probe in time."""
    unread: bytes = b""
    """Input that the probe took but had no use for, such as keys typed ahead."""
