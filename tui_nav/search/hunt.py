"""Bayesian target search: each pick shifts a belief about which image the user remembers."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tui_nav.color import to_lab
from tui_nav.descriptor import Floats, Rows
from tui_nav.search.arrays import best, by_chunks

TEMPERATURE = 0.12
SLIP = 0.05  # the chance that a pick says nothing
DARING = 0.5  # the scale of the noise that keeps screens varied
LOOK_WEIGHT = 0.6
LAYOUT_SCALE = 110.0  # CIELAB units
FARTHEST = -80.0  # the exponential of less would leave the range of a float


def layout_vectors(layouts: NDArray[np.uint8]) -> Floats:
    """Where a picture's colors lie, from (n, 9, 3) sRGB. Memory keeps that better than texture.

    The last number is half the squared length, so that one product can give distances.
    """
    colors = (to_lab(layouts) - np.array([50, 0, 0], np.float32)).reshape(-1, 27) / LAYOUT_SCALE
    return np.column_stack([colors, (colors**2).sum(axis=1) / 2])


@dataclass(frozen=True)
class Belief:
    """The log-probability of each image being the one sought; −inf once it is ruled out."""

    vectors: Floats
    layouts: Floats
    log_odds: Floats

    def screen(self, count: int, random: np.random.Generator) -> Rows:
        """Likely images, drawn so that they differ."""
        uniform = random.random(len(self.log_odds), np.float32).clip(1e-9, 1 - 1e-7)
        draws = self.log_odds - DARING * np.log(-np.log(uniform))
        rows = best(draws, count)
        return np.extract(np.isfinite(draws[rows]), rows)

    def after(self, shown: Rows, picked: int | None) -> Belief:
        """The belief once the index `picked` in `shown` was called closest, or none was close."""
        looks = self.vectors[shown] * (LOOK_WEIGHT / TEMPERATURE)
        layouts = self.layouts[shown] / TEMPERATURE
        lengths = layouts[:, -1:].copy()
        layouts[:, -1] = -1 / TEMPERATURE

        def likelihood(part: slice) -> Floats:
            """How likely this answer is from someone who seeks each of these images."""
            nearness = looks @ self.vectors[part].T
            nearness += layouts @ self.layouts[part].T
            nearness -= lengths
            odds = np.exp(np.maximum(nearness, FARTHEST, out=nearness), out=nearness)
            if picked is None:
                return np.asarray(SLIP + (1 - SLIP) / (1 + odds.max(axis=0)))
            return np.asarray((1 - SLIP) * odds[picked] / odds.sum(axis=0) + SLIP / len(shown))

        log_odds = self.log_odds + np.log(by_chunks(likelihood, len(self.log_odds)))
        log_odds[shown] = -np.inf
        return Belief(self.vectors, self.layouts, log_odds)
