"""tui-nav doctor"""

from tui_nav.graphics.terminal import Choice


def doctor(*, graphics: Choice = "auto") -> None:
    """Show what this terminal can draw."""
    from tui_nav.graphics.probe import probe

    print(probe(graphics).protocol)
