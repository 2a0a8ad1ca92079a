"""The methods: ways to tell how alike two pictures are."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from tui_nav.descriptor import Floats
from tui_nav.errors import QueryError
from tui_nav.library.collection import Collection, Mask
from tui_nav.parts import PARTS, Part
from tui_nav.search.histograms import histogram_scores, histogram_vectors
from tui_nav.search.look import look_scores
from tui_nav.search.pyramid import VectorsOf

Array = NDArray[Any]

_PIXELS = next(part for part in PARTS if part.name == "pixels")


@dataclass(frozen=True)
class Method:
    name: str
    compares: str  # in words, for the screens
    column: str  # the array of the collection that it reads
    # From the column and its liked, unliked and passed-over rows, a score for each row.
    score: Callable[[Array, Array, Array, Array], Floats]
    vectors: Callable[[Array], VectorsOf]  # from the column, unit vectors for any of its rows
    part: Part = _PIXELS  # the stored part that the column comes from, with its version

    def mask(self, collection: Collection) -> Mask:
        """The rows that it can compare. An outdated part of the descriptor still serves."""
        has: Mask = collection.has[self.part.name] if self.part.on_demand else collection.alive
        return has


_TABLE = (
    Method("look", "color, layout and texture", "vectors", look_scores, lambda it: it.__getitem__),
    Method("lab", "the palette alone", "lab", histogram_scores, histogram_vectors),
    Method("rgb", "the palette alone", "rgb", histogram_scores, histogram_vectors),
)

METHODS = {it.name: it for it in _TABLE}
DEFAULT_METHOD = "look"


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise QueryError(f"unknown method {name!r}: use {', '.join(METHODS)}")
    return METHODS[name]
