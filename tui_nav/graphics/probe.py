"""Ask the terminal what it can show, once, before anything else reads from it."""

import os
import re
import select
import termios
import time
import tty
from dataclasses import replace
from typing import cast

from tui_nav.errors import TerminalError
from tui_nav.graphics import tmux
from tui_nav.graphics.replies import ROLL_CALL, ReplyFilter, answers_roll_call
from tui_nav.graphics.terminal import Protocol, Terminal, shows_placeholders
from tui_nav.graphics.tty import measure_cell, open_terminal

PATIENCE = 2.0  # seconds; only a terminal that never answers takes them all
FEWEST_SIXEL_COLORS = 64  # with fewer, blocks look better

_QUESTIONS = (
    "\x1b[>q"  # name and version
    "\x1b[>c"  # model number
    "\x1b[16t"  # cell size
    "\x1b[?1;1;0S"  # number of Sixel colors
    # Whether a color next to black is kept. mlterm, which only imitates 24 bits, rounds it.
    "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[m"
    "\x1b_Gi=1,s=1,v=1,a=q,f=24;AAAA\x1b\\"  # Kitty graphics
    "\r\x1b[K"  # some terminals print what they do not understand
)
_APPLE_TERMINAL = "\x1b[>1;95;0c"


def probe(choice: str = "auto") -> Terminal:
    """Describe the controlling terminal. A `choice` other than "auto" sets the protocol."""
    try:
        descriptor = open_terminal()
    except TerminalError:
        return _overruled(Terminal(reason="there is no terminal to ask"), choice)
    try:
        # tmux answers for itself, whatever is outside, and so does GNU Screen.
        multiplexed = "TMUX" in os.environ or "STY" in os.environ
        replies, asked = _ask(descriptor, "" if multiplexed else _QUESTIONS)
        cell = _reported_cell(replies) or measure_cell(descriptor)
    finally:
        os.close(descriptor)
    asked = replace(asked, cell=cell or asked.cell)
    if "TMUX" in os.environ:
        return probe_tmux(replace(asked, choice=choice))
    return _overruled(_interpret(asked, replies, knows_cell=cell is not None), choice)


def probe_tmux(terminal: Terminal) -> Terminal:
    """Describe whichever terminal is attached to tmux now, without touching the input."""
    return _overruled(tmux.describe(terminal), terminal.choice)


def _overruled(terminal: Terminal, choice: str) -> Terminal:
    if os.environ.get("TEXTUAL_COLOR_SYSTEM") in ("256", "truecolor"):
        terminal = replace(terminal, truecolor=os.environ["TEXTUAL_COLOR_SYSTEM"] != "256")
    if choice == "auto":
        return terminal
    reason = f"you chose it; left to itself, tui-nav would use {terminal.protocol}"
    return replace(terminal, protocol=cast(Protocol, choice), choice=choice, reason=reason)


def _ask(descriptor: int, questions: str) -> tuple[str, Terminal]:
    """Return the replies, and a terminal with the time they took and the keys between them."""
    reply_filter, unread, replies = ReplyFilter(), b"", list[bytes]()
    round_trip = None
    before = termios.tcgetattr(descriptor)
    try:
        tty.setcbreak(descriptor, termios.TCSANOW)  # the default would discard typed keys
        os.write(descriptor, (questions + ROLL_CALL).encode())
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
    asked = Terminal(round_trip=round_trip, unread=unread + reply_filter.release())
    return b"".join(replies).decode("ascii", "replace"), asked


def _reported_cell(replies: str) -> tuple[int, int] | None:
    match = re.search(r"\[6;([1-9]\d*);([1-9]\d*)t", replies)
    return (int(match[2]), int(match[1])) if match else None


def _interpret(terminal: Terminal, replies: str, knows_cell: bool) -> Terminal:
    def find(pattern: str) -> str:
        match = re.search(pattern, replies)
        return match[1] if match else ""

    terminal = replace(
        terminal,
        name=find(r"P>\|([ -~]*)"),
        truecolor=_has_truecolor(replies),
        sixel_colors=min(int(find(r"\[\?1;0;([1-9]\d*)S") or 256), 256),
    )
    if terminal.round_trip is None:
        return replace(terminal, reason=f"the terminal did not answer in {PATIENCE:g} seconds")
    if "STY" in os.environ:
        return replace(terminal, reason="GNU Screen passes no pictures on")
    if terminal.name.startswith("tmux"):
        advice = "Run tmux on this machine instead, or name a protocol with --graphics."
        return replace(
            terminal,
            tmux=True,
            reason="tmux runs elsewhere and hides the terminal",
            advice=(advice,),
        )
    if shows_placeholders(terminal.name) and "_Gi=1;OK" in replies:
        return replace(terminal, protocol="kitty", reason="the terminal draws Kitty graphics")
    if "4" not in find(r"\[\?([\d;]*)c").split(";")[1:]:
        reason = "the terminal offers neither Kitty graphics nor Sixel"
        return replace(terminal, reason=reason, advice=_sixel_advice(terminal.name))
    if terminal.sixel_colors < FEWEST_SIXEL_COLORS:
        reason = f"the terminal's Sixel has only {terminal.sixel_colors} colors"
        return replace(terminal, reason=reason, advice=_sixel_advice(terminal.name))
    if not knows_cell:
        return replace(terminal, reason="the terminal has Sixel, but does not tell its cell size")
    return replace(terminal, protocol="sixel", reason="the terminal draws Sixel")


def _has_truecolor(replies: str) -> bool:
    """SSH drops COLORTERM, so assume 24 bits unless something speaks against them."""
    if os.environ.get("COLORTERM") in ("truecolor", "24bit") and "STY" not in os.environ:
        return True
    if kept := re.search(r"P1\$r([\d:;]*48[\d:;]*)m", replies):
        return re.search(r"48[:;]2[:;]", kept[1]) is not None
    limited = os.environ.get("TERM", "").startswith(("linux", "screen", "rxvt"))
    return not (limited or _APPLE_TERMINAL in replies)


def _sixel_advice(name: str) -> tuple[str, ...]:
    if name.startswith("xterm.js") or os.environ.get("TERM_PROGRAM") == "vscode":
        return ("In VS Code, turn on terminal.integrated.enableImages.",)
    if name.startswith("XTerm"):
        return ("Start xterm with: xterm -ti vt340 -xrm '*numColorRegisters: 256'",)
    return ("For sharp pictures, use a terminal with Kitty graphics or Sixel.",)
