"""What the user has asked to see. A state is a frozen value, so going back is a list."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any, Literal, get_args

from tui_nav.browsing.place import Place
from tui_nav.browsing.zoom import Zoom
from tui_nav.library.hunt import Round
from tui_nav.library.query import Method, Query

Order = Literal["match", "name", "date", "size"]
ORDERS: tuple[Order, ...] = get_args(Order)


class View(Enum):
    COLORS = 1
    SIMILAR = 2
    HUNT = 3
    CHECK = 4


class Pane(Enum):
    DIAGRAM = auto()
    KINDS = auto()
    IMAGES = auto()
    TRAY = auto()


PANES = {
    View.COLORS: (Pane.DIAGRAM, Pane.IMAGES, Pane.TRAY),
    View.SIMILAR: (Pane.IMAGES, Pane.TRAY),
    View.HUNT: (Pane.IMAGES, Pane.TRAY),
    View.CHECK: (Pane.KINDS, Pane.IMAGES),
}

_WITHIN_A_LIST = {"pane", "zoom", "anchor", "marks", "relevance"}


@dataclass(frozen=True)
class Relevance:
    """The images that the user said are like, or unlike, what they want."""

    liked: tuple[Path, ...] = ()
    unliked: tuple[Path, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.liked or self.unliked)

    def toggled(self, path: Path, *, like: bool) -> Relevance:
        liked, unliked = (
            tuple(it for it in side if it != path) for side in (self.liked, self.unliked)
        )
        if path in (self.liked if like else self.unliked):
            return Relevance(liked, unliked)
        return Relevance((*liked, path), unliked) if like else Relevance(liked, (*unliked, path))


@dataclass(frozen=True)
class State:
    view: View = View.COLORS
    pane: Pane = Pane.DIAGRAM
    zoom: Zoom | None = None  # while the viewer is open
    anchor: Path | None = None  # where the range to be marked starts
    filter: str = ""
    order: Order = "match"
    seed: int = 0  # of the random sample and the hunt
    marks: Mapping[Path, None] = field(default_factory=dict)  # an ordered set
    listed_marks: tuple[Path, ...] = ()  # shown in place of the view's own images

    place: Place | None = None  # None: the random sample
    contains: bool = False  # "contains this color", not "mostly this color"

    relevance: Relevance = Relevance()
    searched: Relevance = Relevance()  # the set as it was at the last search
    passed_over: tuple[Path, ...] = ()
    colors: tuple[str, ...] = ()
    mood: str | None = None
    method: Method = "look"
    ranked: bool = False  # a list in place of the pyramid
    trail: tuple[int, ...] = ()  # the way down the pyramid

    rounds: tuple[Round, ...] = ()
    kind: int = 0  # the place among the kinds of findings

    def changed(self, **fields: Any) -> State:
        """With these fields replaced, and with what belonged to the list on screen put away."""
        after, fresh = replace(self, **fields), dict[str, Any]()
        if after.view is not self.view:
            fresh["pane"] = PANES[after.view][0]
        if fields.keys() - _WITHIN_A_LIST:
            fresh |= {"zoom": None, "anchor": None, "listed_marks": ()}
        return replace(after, **(fresh | fields))

    @property
    def query(self) -> Query:
        examples = self.searched.liked, self.searched.unliked, self.passed_over
        return Query(*examples, self.colors, self.mood, self.filter, method=self.method)
