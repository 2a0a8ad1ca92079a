"""See the terminal behind tmux, and get things through to it."""

import os
import subprocess
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tui_nav.graphics.terminal import Terminal, shows_placeholders

_FORMAT = (
    # Just after an attach only TERM is known.
    "#{?client_termtype,#{client_termtype},#{client_termname}}\t#{client_termfeatures}\t"
    "#{allow-passthrough}\t#{set-clipboard}\t#{client_pid} #{window_active} #{window_zoomed_flag}"
)


def describe(terminal: Terminal) -> Terminal:
    """Fill in what tmux knows of the terminal that is attached to it."""
    pane = os.environ.get("TMUX_PANE", "")
    answer = _run("display-message", "-p", "-t", pane, _FORMAT, ";", "show-messages", "-T")
    first_line, _, terminfo = answer.partition("\n")
    fields = first_line.split("\t")
    terminal = replace(terminal, tmux=True, protocol="blocks")
    if len(fields) != _FORMAT.count("\t") + 1:
        return replace(terminal, reason="tmux did not say which terminal it runs in")
    name, features, passthrough, clipboard, client = fields
    # tmux lists no feature that the terminal's own description already has.
    truecolor = "RGB" in features.split(",") or "setrgbf: (string)" in terminfo
    advice = []
    if not truecolor:
        advice.append(_setting("For 24-bit color", "set -as terminal-features ',*:RGB'"))
    if clipboard == "off":
        advice.append(_setting("To copy", "set -g set-clipboard on"))

    if not shows_placeholders(name):
        reason = "only Kitty graphics, in kitty or Ghostty, survive the redraws of tmux"
    elif passthrough in ("off", "0"):  # before the option existed, it was always on
        reason = "tmux does not pass pictures on"
        advice.insert(0, _setting("For sharp pictures", "set -g allow-passthrough on"))
    else:
        reason = "tmux passes Kitty graphics on to the terminal"
        terminal = replace(terminal, protocol="kitty")
    return replace(
        terminal,
        name=name,
        truecolor=truecolor,
        reason=reason,
        advice=tuple(advice),
        tmux_client=client,
    )


def passed_through(sequence: str) -> str:
    """Wrap an escape sequence so that tmux hands it to the terminal unread."""
    return "\x1bPtmux;" + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\"


def copy(text: str) -> None:
    """Have tmux set the clipboard: by default it ignores the OSC 52 of its programs."""
    _run("load-buffer", "-w", "-", given=text)


def _setting(purpose: str, line: str) -> str:
    return f"{purpose}, add to ~/.tmux.conf: {line}"


def _program() -> str:
    """Prefer the server's own program: a tmux of another version cannot talk to it."""
    with suppress(OSError, IndexError):
        server = Path("/proc", os.environ.get("TMUX", "").split(",")[-2], "exe")
        if server.readlink().name.startswith("tmux"):
            return str(server)
    return "tmux"


def _run(*arguments: str, given: str = "") -> str:
    with suppress(OSError, subprocess.TimeoutExpired):
        # Without -u, tmux turns tabs into underscores outside UTF-8 locales.
        command = [_program(), "-u", *arguments]
        done = subprocess.run(command, input=os.fsencode(given), capture_output=True, timeout=2)
        return done.stdout.decode(errors="replace")
    return ""
