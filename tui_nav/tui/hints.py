"""The keys that matter now, for the footer. Each hint is a key, a space and its meaning."""

from tui_nav.browsing.model import ViewModel

FILTER_HINTS = (
    "Enter apply",
    "e.g. beach *.png !thumbs date:2019-06..2019-08 iso:1600..",
    "Esc cancel",
)
COLOR_HINTS = (
    "Enter search",
    "Tab complete",
    "e.g. red  or  #ff8800 navy:30  or  warm",
    "Esc cancel",
)
WORD_HINTS = ("Enter keep", "Esc cancel", "e.g. a dog on the grass  or  a beach -people")
INSTALL_HINTS = ("yes installs it, while you go on browsing", "Esc cancels")


def hints(model: ViewModel) -> list[str]:
    """The most useful come first, since a narrow terminal shows only some."""
    state, view = model.state, model.state.of(model.state.view)
    if state.anchor:
        return ["arrows extend the range", "v mark it", "Esc cancel"]
    if state.zoom:
        return [
            *([model.enter_hint] if model.is_picking else []),
            "Esc close",
            *(["arrows pan", "PgDn next"] if state.zoom.doublings else ["arrows next"]),
            "+/- zoom",
            "Space mark",
            "T tag",
            *view.viewer_hints(model),
            "s similar",
            "f like",
        ]
    if state.listed_marks:
        return ["Space unmark", "e act on them", "u unmark all", "y copy paths", "Esc back"]
    first, *others = view.hints(model)
    return [first, *(["e act on the marked", "T tag"] if state.marks else []), *others]
