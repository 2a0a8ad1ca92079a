"""The one search: what can be asked of a library, and the results that answer it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial, reduce
from pathlib import Path

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.errors import QueryError
from tui_nav.frozen import frozen, frozen_unique
from tui_nav.library.collection import ABSENT, Collection, Mask, remembered
from tui_nav.library.copies import Spares, copies_of
from tui_nav.library.entry import Match, matches_at
from tui_nav.library.examples import Examples
from tui_nav.library.filter import parse_filter, passing_filter
from tui_nav.library.methods import (
    AUTO,
    DEFAULT_METHOD,
    LOOK,
    METHODS,
    SUBJECT,
    Judgment,
    require_method,
    resolve_method,
)
from tui_nav.library.orders import ORDERS
from tui_nav.library.pyramid import Node
from tui_nav.library.sample import MATCHES_EACH, sample_of
from tui_nav.library.words import nothing_fits, phrases, word_scores
from tui_nav.model.location import is_installed
from tui_nav.search.arrays import best
from tui_nav.search.diagram import Point, color_distances, gray_distances
from tui_nav.search.palettes import Palette, palette_scores, parse_mood, parse_palette
from tui_nav.search.shuffle import shuffled
from tui_nav.search.tree import LIGHTNESS

MOST_PASSED_OVER = 256
LEAST_SHARE = 0.02  # of a picture, for it to contain a color


@frozen
class Query:
    """The terms of `Library.find`."""

    # These rank together.
    like: tuple[Path, ...] = ()
    unlike: tuple[Path, ...] = ()
    passed_over: tuple[Path, ...] = ()  # seen, and not liked
    words: str = ""  # these two also restrict, to the images that have a subject
    without: str = ""
    colors: tuple[str, ...] = ()
    mood: str | None = None
    contains: str | None = None  # a color; it also restricts
    method: str = DEFAULT_METHOD
    # Each of these ranks alone.
    near: Point | None = None  # by the median color
    gray: int | None = None  # by nearness to this gray, from 0 to 255
    shuffle: int | None = None  # a seed
    # These restrict.
    filter: str = ""
    region: str | None = None
    folder: bytes = b""  # within the library, with a slash at its end
    once: Spares | None = None  # with these, one file stands for its exact copies and spares
    sample: int | None = None  # so many, which cover the rest
    # These arrange the best.
    order: str = "match"
    reverse: bool = False
    unseen_first: bool = False

    def __post_init__(self) -> None:
        """Refuse at once what cannot be understood."""
        require_method(self.method)
        object.__setattr__(self, "words", " ".join(self.words.split()))
        object.__setattr__(self, "without", ", ".join(phrases(self.without)))
        parse_filter(self.filter)
        self.palettes()
        if self.order not in ORDERS:
            raise QueryError(f"unknown order {self.order!r}: use {', '.join(ORDERS)}")
        if self.gray is not None and not 0 <= self.gray <= 255:
            raise QueryError(f"{self.gray} is no gray: give a level from 0 to 255")
        if self.sample is not None and self.sample < 0:
            raise QueryError(f"cannot sample {self.sample} images: ask for 0 or more")
        if self._rankings > 1:
            raise QueryError("near, gray and shuffle each rank alone: give nothing else to rank by")

    def palettes(self) -> list[Sequence[Palette]]:
        """For the colors and for the mood, the palettes of which a picture should fit one."""
        colors = [[parse_palette(self.colors)]] if self.colors else []
        return [*colors, *([] if self.mood is None else [parse_mood(self.mood)])]

    @property
    def color_terms(self) -> list[str]:
        """The colors and the mood, as they were typed."""
        return [*self.colors, self.mood] if self.mood else list(self.colors)

    @property
    def has_words(self) -> bool:
        return bool(self.words or self.without)

    @property
    def needs_subjects(self) -> bool:
        return self.has_words or self.method == SUBJECT

    @property
    def word_terms(self) -> list[str]:
        """For a title."""
        return [
            f"{lead}“{it}”" for lead, it in (("", self.words), ("without ", self.without)) if it
        ]

    @property
    def ranks(self) -> bool:
        return self._rankings > 0

    @property
    def _rankings(self) -> int:
        together = self.like or self.unlike or self.has_words or self.color_terms or self.contains
        return bool(together) + sum(it is not None for it in (self.near, self.gray, self.shuffle))


@frozen_unique
class Results:
    """The images that a query allows. Nothing is computed before it is asked for."""

    collection: Collection
    query: Query
    kept: Mask | None = None  # the rows that a cleaning has left

    def __len__(self) -> int:
        return int(np.count_nonzero(self.mask))

    @cached_property
    def method(self) -> str:
        """The one that compares its pictures. It is never `auto`."""
        query = self.query
        if query.method != AUTO:
            return query.method
        if query.has_words:  # all results have a subject
            return SUBJECT
        if resolve_method(self.collection) == LOOK:
            return LOOK
        can_compare = all(it.have_subjects for it in self._examples) or is_installed()
        return SUBJECT if can_compare else LOOK

    @cached_property
    def mask(self) -> Mask:
        """Which rows are results."""
        return self.allowed & self.collection.subjects.has if self.query.has_words else self.allowed

    @cached_property
    def allowed(self) -> Mask:
        """Which rows would be results if all had a subject. The examples are not."""
        query = self.query
        mask = passing_filter(self.collection, query.filter)
        if self.kept is not None:
            mask = mask & self.kept
        if query.once:
            mask = copies_of(self.collection, query.once).once(mask)
        if query.folder:
            mask = mask & _in_folder(self.collection, query.folder)
        if query.region is not None:
            mask = mask & _in_region(self.collection, query.region, query.gray is not None)
        if query.contains:
            mask = mask & (self._shares >= LEAST_SHARE)
        if query.like or query.unlike:
            mask = mask.copy()
            mask[self.example_rows] = False
        return mask

    def stand_ins(self, rows: Rows) -> Rows:
        """For each row, the copy of it that the query allows, or else itself."""
        once = self.query.once
        return copies_of(self.collection, once).stand_ins(rows, self.allowed) if once else rows

    @property
    def example_rows(self) -> Rows:
        return np.concatenate([examples.rows for examples in self._examples])

    @property
    def unseen(self) -> int:
        """How many of the images that it allows have no subject."""
        return int(np.count_nonzero(self.allowed & ~self.collection.subjects.has))

    @property
    def nothing_fits(self) -> bool:
        """Whether the model takes none of the results for what the words say."""
        words = self.query.words
        return bool(words and len(self)) and nothing_fits(
            self.collection.subjects, words, self.mask
        )

    @property
    def close_count(self) -> int:
        """How many of the best count as close. In a small library, 256 would be mostly poor."""
        return 256 if len(self) >= 1024 else 64 if len(self) >= 128 else 16

    @cached_property
    def scores(self) -> Floats:
        """For each result, in the order of the rows."""
        collection, query, rows = self.collection, self.query, self._rows
        if query.near is not None:
            return 1 - color_distances(collection.medians[rows], query.near)
        if query.gray is not None:
            tints = collection.facts["tint"][rows]
            return 1 - gray_distances(collection.medians[rows], tints, query.gray)
        fits = [_palette_fits(collection)(tuple(map(tuple, it)))[rows] for it in query.palettes()]
        fits += [self._shares[rows]] if query.contains else []
        if query.has_words:
            fits.append(word_scores(collection.subjects, query.words, query.without)[rows])
        fit = reduce(np.multiply, fits) if fits else None
        if query.like or query.unlike:
            likeness = self._likeness()
            # Words and colors only lessen a score, and less than examples do: feedback refines.
            return likeness if fit is None else np.minimum(likeness, likeness * np.sqrt(fit))
        return np.ones(len(rows), np.float32) if fit is None else fit

    def rows(self, limit: int | None = None) -> Rows:
        """The best, in the query's order. With nothing to rank by, the first in that order."""
        if limit is not None and limit < 0:
            raise QueryError(f"cannot find {limit} images: ask for 0 or more")
        collection, query = self.collection, self.query
        if query.sample is not None:
            among = self._best(MATCHES_EACH * query.sample) if query.ranks else self._rows
            rows = sample_of(collection, among, query.sample, self.method)
            rows = ORDERS[query.order](collection, rows)
        elif query.ranks or query.order != "match":
            rows = ORDERS[query.order](collection, self._best(limit) if query.ranks else self._rows)
        else:
            rows = collection.by_name(self._rows)
        return (rows[::-1] if query.reverse else rows)[:limit]

    def matches(self, limit: int | None = None) -> list[Match]:
        return self.matches_at(self.rows(limit))

    def matches_at(self, rows: Rows) -> list[Match]:
        return matches_at(self.collection, rows.tolist(), self.scores_at(rows))

    def scores_at(self, rows: Rows) -> list[float]:
        scores: list[float] = self.scores[self._rows.searchsorted(rows)].tolist()
        return scores

    def pyramid(self) -> Node:
        """Over the close results, the best in its first row, or over all if nothing ranks."""
        rows = self._best(self.close_count) if self.query.ranks else self._rows
        return Node.over(self.collection, rows, self.method)

    def _best(self, limit: int | None) -> Rows:
        collection, query, rows = self.collection, self.query, self._rows
        if query.shuffle is not None:
            return shuffled(rows, collection.files["id"], collection.leaves, query.shuffle, limit)
        if not query.unseen_first:
            return rows[best(self.scores, limit)]
        ranked = rows[best(self.scores, limit and max(limit, self.close_count))]
        close = ranked[: self.close_count]
        is_seen = np.isin(close, collection.rows_of(query.passed_over))
        close[:] = close[np.argsort(is_seen, kind="stable")]
        return ranked[:limit]

    def _likeness(self) -> Floats:
        collection, score = self.collection, METHODS[self.method].score
        liked, unliked = self._examples
        if not len(liked):
            return 1 - score(collection, Judgment(unliked, liked, self._rows[:0]), self._rows)
        passed = collection.rows_of(self.query.passed_over[-MOST_PASSED_OVER:])
        return score(collection, Judgment(liked, unliked, passed[passed != ABSENT]), self._rows)

    @cached_property
    def _rows(self) -> Rows:
        is_all = self.mask is self.collection.alive
        return self.collection.rows if is_all else np.flatnonzero(self.mask)

    @cached_property
    def _examples(self) -> list[Examples]:
        return [Examples(self.collection, it) for it in (self.query.like, self.query.unlike)]

    @cached_property
    def _shares(self) -> Floats:
        """How much of each row's picture has the color that it should contain."""
        palette = parse_palette([self.query.contains or ""])
        return _palette_fits(self.collection)((tuple(palette),))


@remembered
def _palette_fits(collection: Collection) -> Callable[[tuple[Palette, ...]], Floats]:
    """Each letter of a filter, and each step on the diagram, needs the same colors again."""
    return lru_cache(3)(partial(palette_scores, collection.lab))


def _in_folder(collection: Collection, folder: bytes) -> Mask:
    outline, inside = collection.outline, np.zeros_like(collection.alive)
    inside[outline.rows[slice(*outline.span(folder, collection.name))]] = True
    return inside


def _in_region(collection: Collection, key: str, is_for_grays: bool) -> Mask:
    region = collection.tree.region(key)
    if is_for_grays:
        # A faint tint scatters the gray images over a region's neighbors, so go by lightness.
        low, high = collection.tree.bounds(region)
        lightness = collection.medians[:, LIGHTNESS]
        grays = collection.is_gray & (lightness >= low[LIGHTNESS]) & (lightness <= high[LIGHTNESS])
        if grays.any():
            return grays
    return collection.tree.holds(region, collection.leaves)
