"""The method `look`: histograms become short vectors, and feedback becomes a score."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import DESCRIPTOR, LOOK_BLOCKS, OLDER_LOOK_BINS, Floats, Records
from tui_nav.search.arrays import best, by_chunks, normalized

DIMENSIONS = 96
LAYOUT_WEIGHT = 0.7  # beside those of LOOK_BLOCKS
WHITENING = 0.22  # keeps the first few components from drowning the rest
# A block that hardly varies, such as color in a gray archive, is not blown up into noise.
LEAST_BLOCK_VARIANCE = 4000.0
# With more outdated pictures than this share, all are compared by the blocks that those have. It
# exceeds the drift of a snapshot, so describing them anew has the projection fitted again.
MOST_OUTDATED = 0.25
GUESSING_RIDGE = 1e-3

KERNEL_SHARPNESS = 2.5
RIDGE = 0.2
PASSED_OVER_RIDGE = 6.0  # not choosing an image says less than rejecting it
SHORTLIST = 20_000

# From sRGB to gray, rg and by.
_OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [0.5, 0.5, -1]], np.float32).T
_LAYOUT_SIZE = DESCRIPTOR["layout"].itemsize
_BLOCKS = (("layout", _LAYOUT_SIZE, LAYOUT_WEIGHT), *LOOK_BLOCKS)
_OLDER = slice(_LAYOUT_SIZE + OLDER_LOOK_BINS)
_NEWER = slice(_OLDER.stop, None)


@dataclass(frozen=True)
class Projection:
    """A library's principal components: the ways in which its pictures differ most."""

    mean: Floats  # (features,)
    axes: Floats  # (features, DIMENSIONS)
    older_axes: Floats  # for outdated pictures, which have the first features alone

    @classmethod
    def fit(cls, sample: Records) -> Projection:
        """Fit on a sample of descriptors."""
        is_outdated = _is_outdated(sample)
        is_mostly_current = is_outdated.sum() <= MOST_OUTDATED * len(sample)
        features = _features(sample[~is_outdated] if is_mostly_current else sample)
        count = max(len(features), 1)
        mean = features.sum(axis=0) / count
        features -= mean
        _, bins, weights = zip(*_BLOCKS, strict=True)
        covariance = features.T @ features / count
        variances = np.add.reduceat(covariance.diagonal(), np.cumsum((0, *bins[:-1])))
        scales = np.repeat(weights / np.sqrt(np.maximum(variances, LEAST_BLOCK_VARIANCE)), bins)
        scales[_NEWER] *= is_mostly_current
        covariance *= np.outer(scales, scales)
        strengths, axes = np.linalg.eigh(covariance)
        axes = axes[:, -DIMENSIONS:] / np.maximum(strengths[-DIMENSIONS:], 1e-3) ** WHITENING
        # What the newer bins would add is guessed from the older ones, by ridge regression.
        older_axes = axes[_OLDER] + np.linalg.solve(
            covariance[_OLDER, _OLDER] + GUESSING_RIDGE * np.eye(_OLDER.stop),
            covariance[_OLDER, _NEWER] @ axes[_NEWER],
        )
        axes, older_axes = axes * scales[:, None], older_axes * scales[_OLDER, None]
        return cls(mean, axes.astype(np.float32), older_axes.astype(np.float32))

    def __call__(self, descriptors: Records) -> Floats:
        """Unit vectors, whose dot product is the similarity of two pictures."""
        centered, is_outdated = _features(descriptors), _is_outdated(descriptors)
        centered -= self.mean
        vectors = centered @ self.axes
        vectors[is_outdated] = centered[is_outdated, _OLDER] @ self.older_axes
        return normalized(vectors)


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


def _features(descriptors: Records) -> Floats:
    layouts = descriptors["layout"].reshape(-1, 3) @ _OPPONENTS
    return np.hstack([layouts.reshape(-1, _LAYOUT_SIZE), descriptors["look"]])


def _is_outdated(descriptors: Records) -> NDArray[np.bool_]:
    return np.asarray(~descriptors["look"][:, OLDER_LOOK_BINS:].any(axis=1))


def _kernel(cosines: Floats) -> Floats:
    return np.asarray(np.exp(KERNEL_SHARPNESS * (cosines - 1)))
