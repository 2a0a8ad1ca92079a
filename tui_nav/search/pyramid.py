"""The relevance pyramid: a quad-tree whose groups hold similar images."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Floats, Rows
from tui_nav.frozen import frozen_unique
from tui_nav.search.arrays import normalized, spread, winners

MOST_LINKED = 1024  # linkage needs all pairs, so larger groups are divided by way of a sample
SAMPLE = 256

VectorsOf = Callable[[Rows], Floats]

# Corners in a 2×2 are numbered in reading order. These are the pairs that share an edge.
_TOUCHING = ((0, 1), (2, 3), (0, 2), (1, 3))


class Space(Protocol):
    """How a method sees the pictures of a library."""

    def vectors(self, rows: Rows) -> Floats:
        """Unit vectors, whose dot product is the similarity of two pictures."""

    def nearest(self, rows: Rows, centers: Floats) -> NDArray[np.uint8]:
        """For each row, which of a few such vectors is nearest. It is quick for a million."""


@frozen_unique
class StoredSpace:
    """One whose vectors need no computing."""

    stored: Floats

    def vectors(self, rows: Rows) -> Floats:
        return self.stored[rows]

    def nearest(self, rows: Rows, centers: Floats) -> NDArray[np.uint8]:
        return winners(lambda at: centers @ self.stored[at].T, rows)


@dataclass(eq=False)
class Group:
    """Similar images. The groups inside are worked out when they are first asked for."""

    rows: Rows
    space: Space = field(repr=False)
    parts: Sequence[Group] = field(default=(), repr=False)  # where linkage already found them
    # The center of each group that this one touches, with the two corners that lie next to it.
    neighbors: list[tuple[Floats, list[int]]] = field(default_factory=list, repr=False)

    @cached_property
    def sketch(self) -> Group:
        """A sample that is divided as the whole is, but without a look at every image."""
        if len(self.rows) <= MOST_LINKED:
            return self
        sample = self.rows[spread(len(self.rows), SAMPLE)]
        return Group(sample, self.space, neighbors=self.neighbors)

    @cached_property
    def center(self) -> Floats:
        return normalized(self.space.vectors(self.sketch.rows).mean(axis=0))

    @cached_property
    def medoid(self) -> int:
        """The row nearest to all the others, which for unit vectors is nearest to their mean."""
        sample = self.sketch.rows
        return int(sample[(self.space.vectors(sample) @ self.center).argmax()])

    @cached_property
    def children(self) -> Sequence[Group]:
        """Up to four groups, in reading order of a 2×2 in which similar ones touch."""
        if len(self.rows) < 2:
            return ()
        if self.sketch is self:
            children = self._placed(self.parts or _link(self.rows, self.space))
        else:
            children = self._divided()
        for first, second in _TOUCHING:
            if second < len(children):
                near, far = ([1, 3], [0, 2]) if second - first == 1 else ([2, 3], [0, 1])
                children[first].neighbors.append((children[second].center, near))
                children[second].neighbors.append((children[first].center, far))
        return children

    def _placed(self, parts: Sequence[Group]) -> list[Group]:
        centers = np.stack([part.center for part in parts])
        among = (centers @ centers.T).tolist()
        outward = np.zeros((4, len(parts)))
        for center, corners in self.neighbors:
            outward[corners] += centers @ center
        pulls = outward.tolist()

        def harmony(order: tuple[int, ...]) -> float:
            inner = sum(among[order[a]][order[b]] for a, b in _TOUCHING if b < len(order))
            return float(round(inner + sum(pulls[at][part] for at, part in enumerate(order)), 5))

        return [parts[part] for part in max(permutations(range(len(parts))), key=harmony)]

    def _divided(self) -> list[Group]:
        """Each image joins the nearest of the sketch's groups."""
        rows, centers = self.rows, np.stack([group.center for group in self.sketch.children])
        nearest = self.space.nearest(rows, centers)
        parts = [rows.compress(nearest == corner) for corner in range(4)]
        if max(map(len, parts)) > 0.9 * len(rows):  # mostly copies of one picture
            parts = np.array_split(rows[np.argsort(nearest, kind="stable")], 4)
        return [Group(part, self.space) for part in parts if len(part)]


def _link(rows: Rows, space: Space) -> Sequence[Group]:
    """Balanced complete linkage: two rounds of pairing make a level, until four groups remain."""
    vectors = space.vectors(rows)
    distances = -(vectors @ vectors.T)
    distances = np.maximum(distances, distances.T)  # rounding must not make it lopsided
    groups = [Group(rows[at : at + 1], space) for at in range(len(rows))]
    while len(groups) > 4:
        clusters = [[group] for group in groups]
        # An odd round is spent on the lowest level, which keeps the upper screens full.
        rounds_left = (len(groups) - 1).bit_length() - 2
        for _ in range(2 - rounds_left % 2):
            first, second = _pairs(distances)
            distances = np.maximum(distances[first], distances[second])
            distances = np.maximum(distances[:, first], distances[:, second])
            clusters = [
                clusters[a] + (clusters[b] if b != a else [])
                for a, b in zip(first, second, strict=True)
            ]
        groups = [_joined(cluster) for cluster in clusters]
    return groups


def _joined(parts: list[Group]) -> Group:
    if len(parts) == 1:
        return parts[0]
    return Group(np.concatenate([part.rows for part in parts]), parts[0].space, parts)


def _pairs(distances: Floats) -> tuple[Rows, Rows]:
    """Pair the closest two, then the closest of the rest, and so on. An odd one pairs with itself.

    Two that are each other's nearest would be paired in the end anyway, so all such go at once.
    """
    partners = np.arange(len(distances))
    single = partners.copy()
    remaining = distances.copy()
    np.fill_diagonal(remaining, np.inf)
    while len(single) > 1:
        nearest = remaining.argmin(axis=1)
        mutual = nearest[nearest] == np.arange(len(single))
        partners[single[mutual]] = single[nearest[mutual]]
        single, remaining = single[~mutual], remaining[~mutual][:, ~mutual]
    first = np.flatnonzero(partners >= np.arange(len(partners)))
    return first, partners[first]
