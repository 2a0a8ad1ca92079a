"""Ask the terminal what it can show, before anything else reads from it."""

import os
import select
import termios
import time
import tty
from dataclasses import replace

from tui_nav.errors import TerminalError
from tui_nav.graphics import tmux
from tui_nav.graphics.identify import identify, shows_placeholders
from tui_nav.graphics.replies import ROLL_CALL, ReplyFilter, answers_roll_call
from tui_nav.graphics.terminal import Terminal
from tui_nav.graphics.tty import measure_cell, open_terminal

PATIENCE = 2.0  # seconds; only a terminal that never answers takes them all

SIZES = "\x1b[16t\x1b[14t\x1b[18t"  # of a cell, and of the window in pixels and in cells
_ABILITIES = SIZES + "\x1b[>c\x1b[?1;1;0S"  # the model number, and how many Sixel colors
THROUGH_TMUX = tmux.passed_through(_ABILITIES + ROLL_CALL)
# The query for Kitty graphics is not among these, since tmux would make it the pane's title.
_QUESTIONS = (
    f"\x1b[>q{_ABILITIES}"  # name and version
    # Whether a color next to black is kept. mlterm, which only imitates 24 bits, rounds it.
    "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m"
    "\r\x1b[K"  # some terminals print what they do not understand
)


def probe(choice: str = "auto") -> Terminal:
    """Describe the controlling terminal. A `choice` other than "auto" sets the protocol."""
    try:
        descriptor = open_terminal()
    except TerminalError:
        return identify(Terminal(choice=choice), None)
    try:
        if "TMUX" in os.environ:
            pane = tmux.look()
            asked = _ask(descriptor, THROUGH_TMUX) if pane and may_ask(pane) else Terminal()
            asked = replace(asked, tmux=True, pane=pane, round_trip=0)
            cell = pane.client.cell if pane else None
        else:
            # GNU Screen answers for itself, whatever is outside.
            asked = _ask(descriptor, ROLL_CALL if "STY" in os.environ else _QUESTIONS + ROLL_CALL)
            cell = measure_cell(descriptor)
    finally:
        os.close(descriptor)
    return identify(replace(asked, choice=choice), cell)


def wait_for_terminal() -> None:
    """Return once all that was written has been taken in."""
    descriptor = open_terminal()
    try:
        _ask(descriptor, ROLL_CALL)
    finally:
        os.close(descriptor)


def may_ask(pane: tmux.Pane) -> bool:
    """Tell whether to ask the terminal behind tmux. Its answer is typed into the active pane."""
    is_known = shows_placeholders(pane.client.name)
    return pane.passes_through and pane.origin is not None and pane.is_active and not is_known


def _ask(descriptor: int, questions: str) -> Terminal:
    """Return a terminal with the replies, the time they took and the keys between them."""
    reply_filter, unread, replies = ReplyFilter(), b"", list[bytes]()
    round_trip = None
    before = termios.tcgetattr(descriptor)
    try:
        tty.setcbreak(descriptor, termios.TCSANOW)  # the default would discard typed keys
        os.write(descriptor, questions.encode())
        start = time.monotonic()
        while round_trip is None:
            left = max(start + PATIENCE - time.monotonic(), 0)
            if not (left and select.select([descriptor], [], [], left)[0]):
                break
            keys, new = reply_filter.feed(os.read(descriptor, 4096))
            unread += keys.replace(b"\n", b"\r")  # Enter was translated on its way in
            replies += new
            if any(map(answers_roll_call, new)):
                round_trip = time.monotonic() - start
    finally:
        termios.tcsetattr(descriptor, termios.TCSANOW, before)
    return Terminal(
        replies=b"".join(replies).decode("ascii", "replace"),
        round_trip=round_trip,
        unread=unread + reply_filter.release(),
    )
