"""Ask the terminal what it can show."""

from tui_nav.graphics.terminal import Terminal


def probe(choice: str = "auto") -> Terminal:
    return Terminal()
