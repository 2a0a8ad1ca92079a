"""Choose the way of drawing from what a terminal says of itself."""

import os
import re
from dataclasses import replace
from typing import NamedTuple, cast

from tui_nav.graphics.terminal import PROTOCOL_NAMES, Cell, Protocol, Terminal
from tui_nav.graphics.tmux import Pane

FEWEST_SIXEL_COLORS = 64  # with fewer, blocks look better
HONEST_ZELLIJ = 4500  # versions before 0.45 claim Sixel whatever terminal they run in
MOSH_CLIPBOARD = (16 * 1024 - len("52;c;")) // 4 * 3  # bytes; it cuts the sequence off

# No query reveals these. Konsole and WezTerm accept Kitty pictures, but not in text cells.
_KITTY_PLACEHOLDERS = ("kitty", "ghostty", "xterm-kitty", "xterm-ghostty")
_INLINE_IMAGES = ("iterm2", "wezterm", "mintty")
_INLINE_IMAGES_WITH_SIXEL = ("xterm.js", "konsole", "mlterm")  # they gain or lose both together

# The model numbers of those that tell no name.
_MODELS = {
    "0;276;0": "xterm.js",
    "1;10;0": "mosh",
    "1;95;0": "Terminal.app",
    r"6[15];\d{4};1": "VTE",
}

_ANOTHER_TERMINAL = (
    "For sharp pictures, use a terminal with Kitty graphics, inline images or Sixel.",
)


class _Choice(NamedTuple):
    protocol: Protocol
    reason: str
    advice: tuple[str, ...] = ()


def identify(terminal: Terminal, measured_cell: Cell | None) -> Terminal:
    """Fill in all that follows from `replies`, `pane` and the user's `choice`."""
    replies, pane = terminal.replies, terminal.pane
    name = _name(replies, pane)
    cell = told_cell(replies, name) or measured_cell
    features = _find(r"\[\?([\d;]*)c", replies).split(";")[1:]
    terminal = replace(
        terminal,
        name=name,
        cell=cell or Terminal.cell,
        truecolor=_has_truecolor(name, replies, pane),
        sixel_colors=min(int(_find(r"\[\?1;0;([1-9]\d*)S", replies) or 256), 256),
        clipboard=None if "52" in features else _clipboard(name),
        tmux=terminal.tmux or name.startswith("tmux"),
    )
    has_sixel = "4" in features or bool(pane and not replies and "sixel" in pane.client.features)
    protocol, reason, advice = _obstacle(terminal) or _best(terminal, has_sixel, cell is not None)
    if terminal.choice == "iterm2" and terminal.tmux and not pane:
        reason = "inline images need the place of the pane, which this tmux does not tell"
    elif terminal.choice != "auto":
        reason = f"you chose it; left to itself, tui-nav would use {protocol}"
        protocol = cast(Protocol, terminal.choice)
    elif advice and advice != _ANOTHER_TERMINAL:
        terminal = replace(terminal, remedy=advice[0])
    return replace(terminal, protocol=protocol, reason=reason, advice=advice + _settings(terminal))


def told_cell(replies: str, name: str) -> Cell | None:
    """Return the size of a cell, if the terminal told it."""
    sizes = {
        kind: (int(width), int(height))
        for kind, height, width in re.findall(r"\[([468]);([1-9]\d*);([1-9]\d*)t", replies)
    }
    if name.startswith("xterm.js") and "4" in sizes and "8" in sizes:  # it rounds its cells
        (width, height), (columns, rows) = sizes["4"], sizes["8"]
        return width / columns, height / rows
    return sizes.get("6")


def shows_placeholders(name: str) -> bool:
    """Tell whether the terminal of this name draws Kitty pictures in text cells."""
    return name.lower().startswith(_KITTY_PLACEHOLDERS)


def _find(pattern: str, replies: str) -> str:
    match = re.search(pattern, replies)
    return match[1] if match else ""


def _name(replies: str, pane: Pane | None) -> str:
    told = pane.client.name if pane else _find(r"P>\|([ -~]*)", replies)
    models = (name for model, name in _MODELS.items() if re.search(rf"\[>{model}c", replies))
    return told or next(models, pane.client.term if pane else "")


def _obstacle(terminal: Terminal) -> _Choice | None:
    """Return what stands between us and the terminal's pixels."""
    pane, zellij = terminal.pane, re.match(r"Zellij\((\d+)", terminal.name)
    if terminal.round_trip is None:
        return _Choice("blocks", "the terminal did not answer")
    if pane and not pane.passes_through:
        advice = _in_tmux_conf("For sharp pictures", "set -g allow-passthrough on")
        return _Choice("blocks", "tmux does not pass pictures on", (advice,))
    if terminal.name.startswith("tmux"):
        advice = "Run one tmux, on this machine, or name a protocol with --graphics."
        return _Choice("blocks", "tmux runs elsewhere and hides the terminal", (advice,))
    if terminal.tmux and not pane:
        return _Choice("blocks", "tmux did not say which terminal it runs in")
    if "STY" in os.environ and not pane:
        return _Choice("blocks", "GNU Screen passes no pictures on")
    if terminal.name == "mosh":
        advice = "With mosh 1.4 at both ends, set TEXTUAL_COLOR_SYSTEM=truecolor."
        return _Choice("blocks", "mosh passes no pictures on", () if pane else (advice,))
    if zellij and int(zellij[1]) < HONEST_ZELLIJ:
        advice = "If the terminal outside has Sixel, set TUI_NAV_GRAPHICS=sixel."
        return _Choice("blocks", "this zellij claims Sixel in any terminal", (advice,))
    return None


def _best(terminal: Terminal, has_sixel: bool, knows_cell: bool) -> _Choice:
    name = terminal.name.lower()
    protocol: Protocol = "sixel"
    if shows_placeholders(name):
        protocol = "kitty"
    elif name.startswith(_INLINE_IMAGES + (_INLINE_IMAGES_WITH_SIXEL if has_sixel else ())):
        protocol = "iterm2"
    elif not has_sixel:
        return _Choice("blocks", "the terminal offers no pixels", _sixel_advice(terminal.name))
    elif terminal.sixel_colors < FEWEST_SIXEL_COLORS:
        reason = f"the terminal's Sixel has only {terminal.sixel_colors} colors"
        return _Choice("blocks", reason, _sixel_advice(terminal.name))
    elif not knows_cell:
        return _Choice("blocks", "the terminal has Sixel, but does not tell its cell size")
    return _Choice(protocol, f"the terminal draws {PROTOCOL_NAMES[protocol]}")


def _has_truecolor(name: str, replies: str, pane: Pane | None) -> bool:
    """SSH drops COLORTERM, so assume 24 bits unless something speaks against them."""
    if (chosen := os.environ.get("TEXTUAL_COLOR_SYSTEM")) in ("256", "truecolor"):
        return chosen == "truecolor"
    if name == "mosh":  # it garbles them before 1.4, and tells no version
        return False
    if pane:
        return pane.client.truecolor and not name.startswith("mlterm")  # it only imitates them
    if os.environ.get("COLORTERM") in ("truecolor", "24bit") and "STY" not in os.environ:
        return True
    if kept := _find(r"P1\$r([\d:;]*48[\d:;]*)m", replies):
        return re.search(r"48[:;]2[:;]", kept) is not None
    limited = os.environ.get("TERM", "").startswith(("linux", "screen", "rxvt"))
    return not limited and name != "Terminal.app"


def _clipboard(name: str) -> int | None:
    if name.startswith(("VTE", "Terminal.app")):
        return 0
    return MOSH_CLIPBOARD if name == "mosh" else None


def _sixel_advice(name: str) -> tuple[str, ...]:
    if name.startswith("xterm.js") or os.environ.get("TERM_PROGRAM") == "vscode":
        return ("For sharp pictures, turn on VS Code's terminal.integrated.enableImages.",)
    if name.startswith("XTerm"):
        return ("For sharp pictures, start: xterm -ti vt340 -xrm '*numColorRegisters: 256'",)
    return _ANOTHER_TERMINAL


def _settings(terminal: Terminal) -> tuple[str, ...]:
    advice = []
    if terminal.pane and not terminal.pane.client.truecolor:
        advice.append(_in_tmux_conf("For 24-bit color", "set -as terminal-features ',*:RGB'"))
    if terminal.pane and not terminal.pane.copies:
        advice.append(_in_tmux_conf("To copy", "set -g set-clipboard on"))
    return tuple(advice)


def _in_tmux_conf(purpose: str, line: str) -> str:
    return f"{purpose}, add to ~/.tmux.conf: {line}"
