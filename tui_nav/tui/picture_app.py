"""The base of an app that shows pictures."""

from collections.abc import Sequence
from typing import TypeVar

from rich.color import ColorSystem
from textual.app import App
from textual.filter import LineFilter, Monochrome, NoColor
from textual.widget import Widget

from tui_nav.graphics.terminal import Terminal

T = TypeVar("T")


class TrueColors(Widget):
    """A widget whose colors are its content, so NO_COLOR leaves them alone."""

    def get_line_filters(self) -> Sequence[LineFilter]:
        filters = super().get_line_filters()
        return [each for each in filters if not isinstance(each, Monochrome | NoColor)]


class PictureApp(App[T]):
    def __init__(self, terminal: Terminal) -> None:
        super().__init__()
        self.terminal = terminal
        self.console._color_system = (
            ColorSystem.TRUECOLOR if terminal.truecolor else ColorSystem.EIGHT_BIT
        )
