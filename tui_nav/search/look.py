"""The method `look`: histograms become short vectors, and feedback becomes a score."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import DESCRIPTOR, LOOK_BLOCKS, OLDER_LOOK_BINS, Floats, Records
from tui_nav.search.arrays import normalized, refined
from tui_nav.search.regression import Feedback, kernel

DIMENSIONS = 96
LAYOUT_WEIGHT = 0.7  # beside those of LOOK_BLOCKS
WHITENING = 0.22  # keeps the first few components from drowning the rest
# A block that hardly varies, such as color in a gray archive, is not blown up into noise.
LEAST_BLOCK_VARIANCE = 4000.0
# With more outdated pictures than this share, all are compared by the blocks that those have. It
# exceeds the drift of a snapshot, so describing them anew has the projection fitted again.
MOST_OUTDATED = 0.25
GUESSING_RIDGE = 1e-3

FEEDBACK = Feedback(sharpness=2.5, ridge=0.2, passed_over_ridge=6.0)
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
    regression = FEEDBACK.fit(liked, unliked, passed)
    if len(regression.judged) == 1:
        return kernel(vectors @ liked[0], FEEDBACK.sharpness)
    if len(vectors) <= SHORTLIST:
        return regression(vectors)
    rough = vectors @ normalized(regression.direction)
    return refined(rough, lambda rows: regression(vectors[rows]), SHORTLIST)


def _features(descriptors: Records) -> Floats:
    layouts = descriptors["layout"].reshape(-1, 3) @ _OPPONENTS
    return np.hstack([layouts.reshape(-1, _LAYOUT_SIZE), descriptors["look"]])


def _is_outdated(descriptors: Records) -> NDArray[np.bool_]:
    return np.asarray(~descriptors["look"][:, OLDER_LOOK_BINS:].any(axis=1))
