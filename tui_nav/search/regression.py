"""Kernel ridge regression over unit vectors: from a few that were judged, a score for any."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import Floats
from tui_nav.search.arrays import by_chunks


class Regression(NamedTuple):
    judged: Floats
    pulls: Floats  # how much nearness to each of them counts
    sharpness: float

    @classmethod
    def fit(cls, judged: Floats, targets: Floats, ridges: Floats, sharpness: float) -> Regression:
        gram = kernel(judged @ judged.T, sharpness) + np.diag(ridges)
        return cls(judged, np.linalg.solve(gram, targets).astype(np.float32), sharpness)

    def __call__(self, vectors: Floats) -> Floats:
        def scores(part: slice) -> Floats:
            return kernel(vectors[part] @ self.judged.T, self.sharpness) @ self.pulls

        return by_chunks(scores, len(vectors))

    @property
    def direction(self) -> Floats:
        """Its product with a vector ranks nearly alike, at a fraction of the cost."""
        return self.pulls @ self.judged


class Feedback(NamedTuple):
    """How far a method trusts what the user said of pictures."""

    sharpness: float
    ridge: float
    passed_over_ridge: float  # not choosing an image says less than rejecting it

    def fit(self, liked: Floats, unliked: Floats, passed: Floats) -> Regression:
        """It scores about 0 to 1, and a copy of a lone example 1."""
        counts = len(liked), len(unliked), len(passed)
        ridges = np.repeat([self.ridge, self.ridge, self.passed_over_ridge], counts)
        targets = np.repeat([1 + self.ridge, 0, 0], counts)
        judged = np.concatenate([liked, unliked, passed])
        return Regression.fit(judged, targets, ridges, self.sharpness)


def kernel(cosines: Floats, sharpness: float) -> Floats:
    return np.asarray(np.exp(sharpness * (cosines - 1)))
