"""The keys that matter now, for the footer. Each hint is a key, a space and its meaning."""

from tui_nav.browsing.sight import Sight
from tui_nav.browsing.state import Pane, View

FILTER_HINTS = (
    "Enter apply",
    "e.g. beach *.png !thumbs date:2019-06..2019-08 width:2000..",
    "Esc cancel",
)
COLOR_HINTS = (
    "Enter search",
    "Tab complete",
    "e.g. red  or  #ff8800 navy:30  or  warm",
    "Esc cancel",
)


def hints(sight: Sight) -> list[str]:
    """The most useful come first, since a narrow terminal shows only some."""
    state, mark = sight.state, "Space mark"
    enter = "Enter choose" if sight.is_picking else "Enter view"
    spares = ["d mark spares", "D mark all exact spares"] if sight.images.is_grouped else []
    if sight.state.anchor:
        return ["arrows extend the range", "v mark it", "Esc cancel"]
    if sight.state.zoom:
        arrows = ["arrows pan", "PgDn next"] if sight.state.zoom.doublings else ["arrows next"]
        return [
            *([enter] if sight.is_picking else []),
            "Esc close",
            *arrows,
            "+/- zoom",
            mark,
            *spares,
            "s similar",
            "f like",
        ]
    if state.listed_marks:
        return ["Space unmark", "u unmark all", "y copy", "Esc back", enter]
    if sight.state.pane is Pane.KINDS:
        return ["arrows kind", "Enter images", *spares]
    if state.view is View.CHECK:
        return [enter, *spares, mark, "Tab kinds"]
    if state.view is View.HUNT:
        if sight.state.pane is Pane.TRAY:
            return [enter, mark, "s similar", "Tab images"]
        return [
            "Enter closest",
            "x none",
            "i view",
            mark,
            "Esc undo",
            "Tab picks",
            "c colors",
            "r restart",
        ]
    again = ["r search again"] if state.relevance and state.relevance != state.searched else []
    return [*again, *_while_searching(sight, enter, mark)]


def _while_searching(sight: Sight, enter: str, mark: str) -> list[str]:
    if sight.state.pane is Pane.DIAGRAM:
        other = "a mostly" if sight.state.contains else "a contains"
        return [
            "arrows color",
            "Enter images",
            "[] level",
            "c colors",
            "/ filter",
            other,
            "Shift+arrows next region",
        ]
    if sight.state.pane is Pane.TRAY:
        return ["f/n take out", "F mark liked", enter, "Tab next pane", "s similar", "t region"]
    if sight.images.seats:
        return ["Enter down", "[ up", "p list", "f like", "n unlike", mark, "i view", "s similar"]
    if sight.state.view is View.SIMILAR:
        return [
            "f like",
            "n unlike",
            mark,
            enter,
            "p pyramid",
            "s similar",
            "F mark liked",
            "v range",
            "o order",
            "Esc back",
        ]
    return ["s similar", "f like", mark, enter, "Tab next pane", "/ filter", "v range", "o order"]
