"""Find a picture by how it looks."""

from importlib import import_module
from typing import TYPE_CHECKING

from tui_nav.errors import TuiNavError

if TYPE_CHECKING:
    from tui_nav.library.check.findings import Findings
    from tui_nav.library.entry import Match
    from tui_nav.library.hunt import Hunt
    from tui_nav.library.library import Library
    from tui_nav.library.pyramid import Node
    from tui_nav.library.refresh.forgetting import forget
    from tui_nav.library.report import Report

__all__ = ["Findings", "Hunt", "Library", "Match", "Node", "Report", "TuiNavError", "forget"]
__version__ = "0.1.0"


def __getattr__(name: str) -> object:
    """Load the library on first use: workers and `--help` import this package and do without."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "refresh.forgetting" if name == "forget" else "library"
    return getattr(import_module(f"tui_nav.library.{module}"), name)
