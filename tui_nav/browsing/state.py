"""What the user has asked to see. A state is a frozen value, so going back is a list."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

from tui_nav.browsing.zoom import Zoom
from tui_nav.frozen import frozen
from tui_nav.library.api import DEFAULT_METHOD, NO_SPARES, Query, Removal, Spares

if TYPE_CHECKING:
    from tui_nav.browsing.view import View

Marks = Mapping[Path, Removal | None]  # in the order of marking; a spare has what makes it one
V = TypeVar("V", bound="View")


class Pane(Enum):
    SIDE = auto()  # the diagram or a menu
    IMAGES = auto()
    TRAY = auto()


@frozen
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


@frozen
class State:
    """What all views share. What belongs to one of them is in `views`."""

    view: type[View]  # the one that is shown
    pane: Pane
    views: Mapping[type[View], View] = field(default_factory=dict)

    # These lie over the view's own images.
    zoom: Zoom | None = None  # while the viewer is open
    anchor: Path | None = None  # where the range to be marked starts
    listed_marks: tuple[Path, ...] = ()

    marks: Marks = field(default_factory=dict)
    relevance: Relevance = Relevance()
    filter: str = ""
    words: str = ""
    without: str = ""
    colors: tuple[str, ...] = ()
    mood: str | None = None
    method: str = DEFAULT_METHOD
    order: str = "match"
    reverse: bool = False
    ranked: bool = False  # matches come as a list, in place of the pyramid
    seed: int = 0  # of the random sample and the hunt
    spares: Spares = NO_SPARES

    @property
    def query(self) -> Query:
        """The terms of Colors, Similar and the hunt."""
        return Query(words=self.words, without=self.without, filter=self.filter, once=self.spares)

    def of(self, view: type[V]) -> V:
        """A view, with its own state."""
        return cast(V, self.views.get(view) or view())
