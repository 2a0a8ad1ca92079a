"""The methods `lab` and `rgb`: the pyramid paper's color histograms, weighted by tf-idf."""

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Floats, Rows, unpack_shares, unscaled_shares
from tui_nav.search.arrays import in_parallel, normalized, spread, winners

Histograms = NDArray[np.uint8]  # packed shares, a row for each picture

UNLIKED_WEIGHT = 0.5
SAMPLE = 20_000
CHUNK = 768  # so many unpacked histograms stay in the processor's cache


class HistogramSpace:
    """A library's palettes. The passes over all of them put the weights on the short side."""

    def __init__(self, histograms: Histograms) -> None:
        self._histograms = histograms
        sample = histograms[spread(len(histograms), SAMPLE)]
        holders = np.maximum(np.count_nonzero(sample, axis=0), 1)
        # Each bin's inverse document frequency: a color that few pictures hold says more.
        self._rarities = np.log((len(sample) + 1) / holders).astype(np.float32)

    def vectors(self, rows: Rows) -> Floats:
        """Unit vectors, whose dot product is the similarity of two palettes."""
        return self._weighted(self._histograms[rows])

    def nearest(self, rows: Rows, centers: Floats) -> NDArray[np.uint8]:
        weights = centers * self._rarities
        return winners(lambda at: weights @ unscaled_shares(self._histograms[at]).T, rows, CHUNK)

    def scores(self, liked: Histograms, unliked: Histograms) -> Floats:
        """Each picture's cosine to the mean of the liked, moved away from the unliked."""
        query = self._weighted(liked).mean(axis=0)
        if len(unliked):
            query -= UNLIKED_WEIGHT * self._weighted(unliked).mean(axis=0)
        query, squares = normalized(query) * self._rarities, self._rarities**2

        def cosines(part: slice) -> Floats:
            shares = unscaled_shares(self._histograms[part])
            products = shares @ query
            lengths = np.sqrt(np.square(shares, out=shares) @ squares)
            return np.asarray(products / np.maximum(lengths, 1e-12))

        return in_parallel(cosines, len(self._histograms), CHUNK)

    def _weighted(self, histograms: Histograms) -> Floats:
        return normalized(unpack_shares(histograms) * self._rarities)
