"""Find a picture by how it looks or what it shows."""

from importlib import import_module
from typing import TYPE_CHECKING

from tui_nav.errors import TuiNavError

if TYPE_CHECKING:
    from tui_nav.library.api import Findings, Hunt, Library, Match, Node, Report, forget

__all__ = ["Findings", "Hunt", "Library", "Match", "Node", "Report", "TuiNavError", "forget"]
__version__ = "0.2.0.dev0"


def __getattr__(name: str) -> object:
    """Load the library on first use: workers and `--help` import this package and do without."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("tui_nav.library.api"), name)
