"""tui-nav doctor"""

import sys

from tui_nav.cli.options import Graphics
from tui_nav.log import log_path
from tui_nav.text import printable


def doctor(*, graphics: Graphics = "auto") -> None:
    """Show what this terminal can draw, why, and what to change."""
    from tui_nav.graphics.printing import print_pictures
    from tui_nav.graphics.probe import probe
    from tui_nav.graphics.sample_card import sample_card
    from tui_nav.graphics.terminal import PROTOCOL_NAMES

    terminal = probe(graphics)
    facts = {
        "Terminal": (terminal.name or "unnamed") + (", through tmux" if terminal.tmux else ""),
        "Pictures": f"{PROTOCOL_NAMES[terminal.protocol]}: {terminal.reason}",
        "Colors": "24-bit" if terminal.truecolor else "256",
        "Cell": "{:.3g}×{:.3g} pixels".format(*terminal.cell),
        "Copying": _copying(terminal.clipboard),
        "Log": printable(str(log_path())),
    }
    for name, fact in facts.items():
        print(f"{name:10}{fact}")
    for advice in terminal.advice:
        print(f"{'Advice':10}{advice}")
    if sys.stdout.isatty():
        print("\nBelow should be a round color wheel above eight steps of gray.\n")
        print_pictures(terminal, [(sample_card(), "")], sys.stdout)
        print("If not, try --graphics blocks, and set TUI_NAV_GRAPHICS to what works.")


def _copying(limit: int | None) -> str:
    if limit is None:
        return "needs OSC 52, which iTerm2 and xterm allow only in their settings"
    return f"up to {limit:,} bytes" if limit else "not possible: this terminal ignores OSC 52"
