"""The panes between the bars: which of them a view shows, and how much room each has."""

from textual.containers import Horizontal, Vertical
from textual.geometry import Size

from tui_nav.browsing.browser import Capacity
from tui_nav.browsing.folders import FolderTree
from tui_nav.browsing.model import DiagramModel, Menu, ViewModel
from tui_nav.browsing.state import Pane, State
from tui_nav.browsing.view import View
from tui_nav.library.api import Library
from tui_nav.tui.diagram import DiagramPane, diagram_for, size_for
from tui_nav.tui.findings import shape_for_groups
from tui_nav.tui.folders import FolderPane
from tui_nav.tui.grid import Grid
from tui_nav.tui.menu import MenuPane
from tui_nav.tui.panel import Panel
from tui_nav.tui.thumbnails import TRAY_WIDTH, Tray

BARS = 3  # lines
LIST_WIDTH = 30  # columns at most, for a side pane of text
WIDE_ENOUGH = 120  # columns, for a tray that is not in use to take some from the images


class Panes(Horizontal):
    def __init__(self, library: Library) -> None:
        self.grid, self.tray, self.diagram = Grid(library), Tray(library), DiagramPane()
        self._sides: dict[type, Panel] = {
            DiagramModel: self.diagram,
            Menu: MenuPane(),
            FolderTree: FolderPane(),
        }
        self._side = Vertical(*self._sides.values(), self.tray, id="side")
        super().__init__(self._side, self.grid)

    def capacity(self, view: type[View]) -> Capacity:
        """From the terminal's size alone, so that a tray that comes or goes reflows no images."""
        side, whole = size_for(self.app.size), self.app.size - (0, BARS)
        beside = whole - (side.width + 1, 0)
        wide = whole - (TRAY_WIDTH if whole.width >= WIDE_ENOUGH else 0, 0)
        below = Size(side.width, whole.height - side.height)
        return Capacity(
            page=self.grid.shape_in(beside),
            wide=self.grid.shape_in(wide),
            groups=shape_for_groups(beside, self.grid.extra_lines),
            tray=self.tray.shape_in(below if view.side_kind else whole.with_width(TRAY_WIDTH)),
            diagram=diagram_for(self.app.size),
        )

    def lay_out(self, state: State, model: ViewModel | None) -> None:
        view, side = state.view, size_for(self.app.size)
        side_kind = view.side_kind if model is None or model.side is not None else None
        for kind, pane in self._sides.items():
            pane.display = kind is side_kind
        has_room = side_kind or self.app.size.width >= WIDE_ENOUGH or state.pane is Pane.TRAY
        self.tray.display = bool(
            Pane.TRAY in view.panes and model and model.tray.count and has_room
        )
        self._side.display = bool(side_kind or self.tray.display)
        self._side.set_class(not side_kind, "tray-alone")
        widths: dict[type | None, int] = {DiagramModel: side.width, None: TRAY_WIDTH}
        self._side.styles.width = widths.get(side_kind, min(side.width, LIST_WIDTH))
        self.diagram.styles.height = side.height if self.tray.display else "1fr"

    def present(self, model: ViewModel) -> None:
        for pane in (*self._sides.values(), self.tray, self.grid):
            pane.present(model if pane.display and self.display else None)
