"""What is asked of a library, and the ranking that answers it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.errors import QueryError
from tui_nav.library.collection import ABSENT, Collection, Mask
from tui_nav.library.entry import Match
from tui_nav.library.examples import Examples
from tui_nav.library.filter import parse_filter, passing_filter
from tui_nav.search.arrays import best
from tui_nav.search.histograms import histogram_scores, rarity, weighted
from tui_nav.search.look import look_scores
from tui_nav.search.palettes import Palette, palette_scores, parse_mood, parse_palette
from tui_nav.search.pyramid import VectorsOf

Method = Literal["look", "lab", "rgb"]
METHODS: tuple[Method, ...] = get_args(Method)

MOST_PASSED_OVER = 256


@dataclass(frozen=True)
class Query:
    """Examples, colors and the mood rank; the filter and the region restrict."""

    like: tuple[Path, ...] = ()
    unlike: tuple[Path, ...] = ()
    passed_over: tuple[Path, ...] = ()  # seen, and not liked
    colors: tuple[str, ...] = ()
    mood: str | None = None
    filter: str = ""
    region: str = ""
    method: Method = "look"

    def __post_init__(self) -> None:
        """Refuse at once what cannot be understood."""
        if self.method not in METHODS:
            raise QueryError(f"unknown method {self.method!r}: use {', '.join(METHODS)}")
        parse_palette(self.colors)
        parse_filter(self.filter)
        if self.mood is not None:
            parse_mood(self.mood)

    @property
    def color_terms(self) -> list[str]:
        """The colors and the mood, as they were typed."""
        return [*self.colors, self.mood] if self.mood else list(self.colors)

    @property
    def ranks(self) -> bool:
        return bool(self.like or self.unlike or self.colors or self.mood)


@dataclass(frozen=True)
class Ranking:
    collection: Collection
    scores: Floats  # for every row; −inf for those that are left out
    count: int

    def rows(self, limit: int | None = None) -> Rows:
        """The best rows, best first."""
        return best(self.scores, self.count if limit is None else min(limit, self.count))

    def matches(self, limit: int | None = None) -> list[Match]:
        rows = self.rows(limit)
        scored = zip(rows.tolist(), self.scores[rows].tolist(), strict=True)
        return [Match(self.collection, row, score) for row, score in scored]


def rank(collection: Collection, query: Query) -> Ranking:
    """Score every image that the query allows. Its examples are left out."""
    liked, unliked = Examples(collection, query.like), Examples(collection, query.unlike)
    scores = color_scores(collection, query)
    if query.like or query.unlike:
        passed = collection.rows_of(query.passed_over[-MOST_PASSED_OVER:])
        likeness = _likeness(collection, query.method, liked, unliked, passed[passed != ABSENT])
        # Colors only lessen a score, and less than examples do: feedback refines a mood.
        scores = likeness if scores is None else np.minimum(likeness, likeness * np.sqrt(scores))
    elif scores is None:
        scores = np.ones(len(collection.alive), np.float32)
    wanted = allowed(collection, query).copy()
    wanted[liked.rows] = wanted[unliked.rows] = False
    np.copyto(scores, -np.inf, where=~wanted)
    return Ranking(collection, scores, int(np.count_nonzero(wanted)))


def allowed(collection: Collection, query: Query) -> Mask:
    """Which rows pass the filter and lie in the region."""
    passing = passing_filter(collection, query.filter)
    if not query.region:
        return passing
    return passing & collection.tree.holds(collection.tree.region(query.region), collection.leaves)


def color_scores(collection: Collection, query: Query) -> Floats | None:
    """How well each row fits the query's colors and mood, if it has any."""
    terms: list[Sequence[Palette]] = [[parse_palette(query.colors)]] if query.colors else []
    terms += [parse_mood(query.mood)] if query.mood else []
    scores = [palette_scores(collection.lab, palettes) for palettes in terms]
    return np.prod(scores, axis=0) if scores else None


def vectors_for(collection: Collection, method: Method) -> VectorsOf:
    """The unit vectors by which a method tells how similar two rows are."""
    if method == "look":
        return lambda rows: collection.vectors[rows]
    histograms = getattr(collection, method)
    rarities = rarity(histograms)
    return lambda rows: weighted(histograms[rows], rarities)


def _likeness(
    collection: Collection, method: Method, liked: Examples, unliked: Examples, passed: Rows
) -> Floats:
    if not len(liked):
        return 1 - _likeness(collection, method, unliked, liked, passed[:0])
    if method == "look":
        vectors = collection.vectors
        return look_scores(
            vectors, liked.column("vectors"), unliked.column("vectors"), vectors[passed]
        )
    histograms = getattr(collection, method)
    rarities = rarity(histograms)
    wanted, unwanted = (weighted(it.column(method), rarities) for it in (liked, unliked))
    return histogram_scores(histograms, rarities, wanted, unwanted)
