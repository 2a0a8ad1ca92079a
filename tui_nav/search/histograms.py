"""The methods `lab` and `rgb`: the pyramid paper's color histograms, weighted by tf-idf."""

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Floats, unpack_shares
from tui_nav.search.arrays import by_chunks, normalized, spread

UNLIKED_WEIGHT = 0.5


def rarity(histograms: NDArray[np.uint8]) -> Floats:
    """Each bin's inverse document frequency: a color that few pictures hold says more."""
    sample = histograms[spread(len(histograms), 20_000)]
    holders = np.maximum(np.count_nonzero(sample, axis=0), 1)
    return np.asarray(np.log((len(sample) + 1) / holders), np.float32)


def weighted(histograms: NDArray[np.uint8], rarities: Floats) -> Floats:
    """Unit vectors, whose dot product is the similarity of two palettes."""
    return normalized(unpack_shares(histograms) * rarities)


def histogram_scores(
    histograms: NDArray[np.uint8], rarities: Floats, liked: Floats, unliked: Floats
) -> Floats:
    """The cosine to the mean of the liked vectors, moved away from the mean of the unliked."""
    query = liked.mean(axis=0)
    if len(unliked):
        query -= UNLIKED_WEIGHT * unliked.mean(axis=0)
    query = normalized(query)
    return by_chunks(lambda part: weighted(histograms[part], rarities) @ query, len(histograms))
