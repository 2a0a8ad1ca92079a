"""The method `look`: histograms become short vectors, and feedback becomes a score."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import LOOK_BLOCKS, Floats
from tui_nav.search.arrays import best, by_chunks, normalized

DIMENSIONS = 96
WHITENING = 0.22  # keeps the first few components from drowning the rest
# A block that hardly varies, such as color in a gray archive, is not blown up into noise.
LEAST_BLOCK_VARIANCE = 4000.0

KERNEL_SHARPNESS = 2.5
RIDGE = 0.2
PASSED_OVER_RIDGE = 6.0  # not choosing an image says less than rejecting it
SHORTLIST = 20_000


@dataclass(frozen=True)
class Projection:
    """A library's principal components: the ways in which its pictures differ most."""

    mean: Floats  # (LOOK_BINS,)
    axes: Floats  # (LOOK_BINS, DIMENSIONS)

    @classmethod
    def fit(cls, histograms: NDArray[np.uint8]) -> Projection:
        """Fit on a sample of packed histograms, shaped (n, LOOK_BINS)."""
        count = max(len(histograms), 1)
        mean = histograms.sum(axis=0, dtype=np.float32) / count
        centered = histograms - mean
        _, bins, weights = zip(*LOOK_BLOCKS, strict=True)
        variances = np.add.reduceat((centered**2).sum(axis=0) / count, np.cumsum((0, *bins[:-1])))
        scales = np.repeat(weights / np.sqrt(np.maximum(variances, LEAST_BLOCK_VARIANCE)), bins)
        scaled = centered * scales.astype(np.float32)
        strengths, axes = np.linalg.eigh(scaled.T @ scaled / count)
        strengths, axes = strengths[-DIMENSIONS:], axes[:, -DIMENSIONS:]
        axes = scales[:, None] * axes / np.maximum(strengths, 1e-3) ** WHITENING
        return cls(mean, axes.astype(np.float32))

    def __call__(self, histograms: NDArray[np.uint8]) -> Floats:
        """Unit vectors, whose dot product is the similarity of two pictures."""
        return normalized((histograms - self.mean) @ self.axes)


def look_scores(vectors: Floats, liked: Floats, unliked: Floats, passed: Floats) -> Floats:
    """How much each vector is what the user wants, by kernel ridge regression: about 0 to 1.

    All four are unit vectors in rows, and `liked` has at least one.
    """
    judged = np.concatenate([liked, unliked, passed])
    counts = len(liked), len(unliked), len(passed)
    ridges = np.repeat([RIDGE, RIDGE, PASSED_OVER_RIDGE], counts)
    targets = np.repeat([1 + RIDGE, 0, 0], counts)  # a copy of a lone example scores 1
    gram = _kernel(judged @ judged.T) + np.diag(ridges)
    pulls = np.linalg.solve(gram, targets).astype(np.float32)

    def exact(candidates: Floats) -> Floats:
        return by_chunks(lambda at: _kernel(candidates[at] @ judged.T) @ pulls, len(candidates))

    if len(judged) == 1:
        return _kernel(vectors @ judged[0])
    if len(vectors) <= SHORTLIST:
        return exact(vectors)
    # One linear pass finds the candidates; the others keep its order, below them.
    scores = vectors @ normalized(pulls @ judged)
    shortlist = best(scores, SHORTLIST)
    refined = exact(vectors[shortlist])
    scores += refined.min() - scores[shortlist[-1]]
    scores[shortlist] = refined
    return np.asarray(scores)


def _kernel(cosines: Floats) -> Floats:
    return np.asarray(np.exp(KERNEL_SHARPNESS * (cosines - 1)))
