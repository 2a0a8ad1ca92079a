"""Which list of images a state asks for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from tui_nav.browsing.colors import Containing, Mostly, Sample
from tui_nav.browsing.hunting import Offer
from tui_nav.browsing.listing import Listing
from tui_nav.browsing.similar import Level, Ranked
from tui_nav.browsing.state import State, View
from tui_nav.library.collection import Collection
from tui_nav.library.query import Query


class Subject(Protocol):
    """All that a listing depends on. While it stays equal, nothing is computed again."""

    def listing(self, collection: Collection) -> Listing: ...


@dataclass(frozen=True)
class Named:
    """Images that the user chose."""

    title: str
    paths: tuple[Path, ...]
    advice: str = ""

    def listing(self, collection: Collection) -> Listing:
        return Listing.of_paths(collection, self.title, self.paths, self.advice)


def images_subject(state: State, screen: int, findings: Subject) -> Subject:
    """`screen` is the number of images on a page."""
    if state.listed_marks:
        return Named("marked", state.listed_marks)
    match state.view:
        case View.CHECK:
            return findings
        case View.HUNT:
            start = Query(colors=state.colors, mood=state.mood, filter=state.filter)
            return Offer(start, state.seed, state.rounds, screen)
        case View.SIMILAR if state.ranked:
            return Ranked(state.query, state.order, state.seed)
        case View.SIMILAR:
            return Level(state.query, state.seed, state.trail)
    if state.place is None:
        return Sample(state.seed, state.filter, state.order)
    if state.contains:
        return Containing(state.place.painted(), state.filter, state.order)
    return Mostly(state.place, screen, state.filter, state.order)


def tray_subject(state: State) -> Subject:
    if state.view is View.HUNT:
        picks = tuple(step.picked for step in reversed(state.rounds) if step.picked)
        return Named("picks", picks, "Your picks gather here.")
    examples = (*state.relevance.liked[::-1], *state.relevance.unliked[::-1])
    return Named("relevance set", examples, "f adds an image that you like, n one that you do not.")
