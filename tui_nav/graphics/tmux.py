"""Ask tmux about our pane and the terminal behind it, and get things through to that."""

import os
import select
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from tui_nav.frozen import frozen

_FORMATS = """
    client_pid client_name client_termtype client_termname client_termfeatures client_width
    client_height client_cell_width client_cell_height client_written client_discarded
    allow-passthrough set-clipboard status status-position session_attached window_active
    window_zoomed_flag window_bigger pane_active pane_in_mode pane_left pane_top pane_width
    pane_height pane_floating_flag P:#{pane_floating_flag} cursor_y
""".split()  # noqa: SIM905
# No format tells of a popup. But tmux ignores this faulty menu under one, and else complains.
_POPUP_TEST = ("display-menu", "incomplete")


@frozen
class Client:
    """The terminal that is attached to tmux."""

    id: str
    device: str
    name: str
    """Empty until the terminal has told it, which not all do."""
    term: str
    features: tuple[str, ...]
    truecolor: bool
    size: tuple[int, int]
    cell: tuple[int, int] | None


@frozen
class Pane:
    """Our pane, at one moment."""

    client: Client
    origin: tuple[int, int] | None
    """Its top left cell in the terminal, or None while it is hidden or covered."""
    is_whole: bool
    """False if the window is too large for the terminal, or another pane floats in it."""
    size: tuple[int, int]
    cursor_row: int
    is_active: bool
    passes_through: bool
    copies: bool
    written: int
    """The bytes that tmux has sent to the terminal."""
    discarded: int
    """The bytes that it dropped because the terminal did not keep up."""


def look() -> Pane | None:
    """Describe our pane, unless tmux does not answer."""
    target = "-t", os.environ.get("TMUX_PANE", "")
    wanted = "\t".join(f"#{{{name}}}" for name in _FORMATS)
    answer, complaint = _run(
        "display-message", "-p", *target, wanted, ";", "show-messages", "-T", ";", *_POPUP_TEST
    )
    first_line, _, terminfo = answer.partition("\n")
    if first_line.count("\t") != wanted.count("\t"):
        return None
    says = dict(zip(_FORMATS, first_line.split("\t"), strict=True))

    def number(name: str) -> int:
        return int(says[name]) if says[name].isdecimal() else 0

    features = tuple(says["client_termfeatures"].split(","))
    cell = number("client_cell_width"), number("client_cell_height")
    client = Client(
        id=says["client_pid"],
        device=says["client_name"],
        name=says["client_termtype"],
        term=says["client_termname"],
        features=features,
        # tmux lists no feature that the terminal's own description already has.
        truecolor="RGB" in features or "setrgbf: (string)" in terminfo,
        size=(number("client_width"), number("client_height")),
        cell=cell if all(cell) else None,
    )
    is_shown = (
        number("session_attached")
        and number("window_active")
        and (number("pane_active") or not number("window_zoomed_flag"))
    )
    is_covered = number("pane_in_mode") or not complaint
    floating = says["P:#{pane_floating_flag}"].count("1") - number("pane_floating_flag")
    status_lines = number("status") or int(says["status"] == "on")
    top = number("pane_top") + (status_lines if says["status-position"] == "top" else 0)
    return Pane(
        client=client,
        origin=(number("pane_left"), top) if is_shown and not is_covered else None,
        is_whole=not floating and not number("window_bigger"),
        size=(number("pane_width"), number("pane_height")),
        cursor_row=number("cursor_y"),
        is_active=bool(number("pane_active")),
        # Before the option existed, it was always on.
        passes_through=says["allow-passthrough"] not in ("off", "0"),
        copies=says["set-clipboard"] != "off",
        written=number("client_written"),
        discarded=number("client_discarded"),
    )


def passed_through(sequence: str) -> str:
    """Wrap an escape sequence so that tmux hands it to the terminal unread."""
    return "\x1bPtmux;" + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\"


def drawn_at(x: int, y: int, picture: str) -> str:
    """Return what draws a picture at a cell of the terminal, whatever pane lies there."""
    # Setting the scrolling region makes tmux write the text that it still holds, which would
    # otherwise land on the picture. The terminal's own region may be another pane's.
    return "\x1b7\x1b[r\x1b8" + passed_through(f"\x1b[r\x1b[{y + 1};{x + 1}H{picture}")


def redraw(client: Client, *, clear: bool) -> None:
    """Have tmux draw all its panes again, with `clear` on an emptied screen."""
    if clear:
        # tmux passes nothing on from a pane that it has hidden.
        with suppress(OSError), _opened(client) as terminal:
            terminal.write(b"\x1b[2J")
    _run("refresh-client", "-t", client.device)


def is_behind(client: Client) -> bool:
    """Tell whether the terminal has yet to read what tmux wrote."""
    with suppress(OSError), _opened(client) as terminal:
        return not select.select([], [terminal], [], 0)[1]
    return False


def copy(text: str) -> None:
    """Have tmux set the clipboard: by default it ignores the OSC 52 of its programs."""
    _run("load-buffer", "-w", "-", given=text)


def _opened(client: Client) -> BinaryIO:
    return open(os.open(client.device, os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK), "wb", 0)


def _program() -> str:
    """Prefer the server's own program: a tmux of another version cannot talk to it."""
    with suppress(OSError, IndexError):
        server = Path("/proc", os.environ.get("TMUX", "").split(",")[-2], "exe")
        if server.readlink().name.startswith("tmux"):
            return str(server)
    return "tmux"


def _run(*arguments: str, given: str = "") -> tuple[str, str]:
    """Return the output and the errors."""
    with suppress(OSError, subprocess.TimeoutExpired):
        # Without -u, tmux turns tabs into underscores outside UTF-8 locales.
        command = [_program(), "-u", *arguments]
        done = subprocess.run(command, input=os.fsencode(given), capture_output=True, timeout=2)
        return done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    return "", ""
