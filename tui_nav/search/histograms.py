"""The methods `lab` and `rgb`: the pyramid paper's color histograms, weighted by tf-idf."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Floats, Rows, unpack_shares
from tui_nav.search.arrays import by_chunks, normalized, spread

Histograms = NDArray[np.uint8]  # packed shares, a row for each picture

UNLIKED_WEIGHT = 0.5


def rarity(histograms: Histograms) -> Floats:
    """Each bin's inverse document frequency: a color that few pictures hold says more."""
    sample = histograms[spread(len(histograms), 20_000)]
    holders = np.maximum(np.count_nonzero(sample, axis=0), 1)
    return np.asarray(np.log((len(sample) + 1) / holders), np.float32)


def weighted(histograms: Histograms, rarities: Floats) -> Floats:
    """Unit vectors, whose dot product is the similarity of two palettes."""
    return normalized(unpack_shares(histograms) * rarities)


def histogram_vectors(histograms: Histograms) -> Callable[[Rows], Floats]:
    rarities = rarity(histograms)
    return lambda rows: weighted(histograms[rows], rarities)


def histogram_scores(
    histograms: Histograms, liked: Histograms, unliked: Histograms, passed: Histograms
) -> Floats:
    """The cosine to the mean of the liked, moved away from the unliked. `passed` has no say."""
    rarities = rarity(histograms)
    query = weighted(liked, rarities).mean(axis=0)
    if len(unliked):
        query -= UNLIKED_WEIGHT * weighted(unliked, rarities).mean(axis=0)
    query = normalized(query) * rarities

    def cosines(part: slice) -> Floats:
        """As of `weighted`, with the weights moved to the short side of each product."""
        shares = unpack_shares(histograms[part])
        products = shares @ query
        shares *= shares
        return np.asarray(products / np.maximum(np.sqrt(shares @ rarities**2), 1e-12))

    return by_chunks(cosines, len(histograms))
