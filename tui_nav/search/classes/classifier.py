"""What the other pictures say of each picture's class."""

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.search.arrays import CHUNK, by_chunks, members_of, spread
from tui_nav.search.pyramid import VectorsOf
from tui_nav.search.regression import kernel

SHARPNESS, RIDGE = 2.0, 1.0
LANDMARKS = 2048  # up to so many pictures, the regression is exact
TYPICAL = 64  # pictures of each class that tell how well its members usually fit
LEAST_TYPICAL = 0.05
TEMPERATURES = np.geomspace(1, 32, 48, dtype=np.float32)
WRONG_SHARE = 0.03  # of labels, as assumed in calibrating
# Calibrated odds put hard pictures between two like classes before plain mistakes.
SOFTENING = 0.5
# Up to this temperature the vectors hardly tell the classes apart, and half of all labels would be
# slightly in doubt. They then get the benefit of so many log odds.
CLUELESS, BENEFIT = 1.2, 0.7


class Classifier:
    """Kernel ridge regression from vectors to classes, by way of landmarks (Nyström's method).

    It has a closed form for what it would say of a picture had it not learned that one.
    """

    def __init__(self, classes: Rows, vectors_of: VectorsOf) -> None:
        self._classes, self._vectors_of = classes, vectors_of
        self._members = members_of(classes)
        turns = np.empty(len(classes))
        for members in self._members:  # by turns, so that the rarest class has landmarks too
            turns[members] = np.random.default_rng(0).permutation(len(members))
        landmarks = turns.argsort(kind="stable")[:LANDMARKS]
        self._landmarks = vectors_of(landmarks)
        self._gram = RIDGE * self._features(landmarks).astype(float)
        self._sums = np.zeros((len(self._members), len(landmarks)), np.float32)

    def learn(self, rows: Rows) -> None:
        features = self._features(rows)
        self._gram += features.T @ features
        present, places = np.unique(self._classes[rows], return_inverse=True)
        self._sums[present] += (places == np.arange(len(present))[:, None]) @ features

    def solve(self) -> None:
        # One picture under two labels makes two equal landmarks.
        self._gram[np.diag_indices_from(self._gram)] *= 1 + 1e-5
        inverse = np.linalg.inv(self._gram)
        self._inverse = inverse.astype(np.float32)
        self._weights = (inverse @ self._sums.T).astype(np.float32)
        self._calibrate()

    def doubts(self, rows: Rows) -> tuple[Floats, Rows]:
        """The log odds of another class against each picture's own, and the best such class."""
        own, others = self._relative(rows)
        steepness = SOFTENING * self._temperature
        benefit = BENEFIT if self._temperature <= CLUELESS else 0
        return _log_mean(steepness * others) - steepness * own - benefit, others.argmax(axis=1)

    def _calibrate(self) -> None:
        """A rare class fits all its members faintly, and weak vectors deserve little trust."""
        samples = [it[spread(len(it), TYPICAL)] for it in self._members]
        rows = np.concatenate(samples)
        own = by_chunks(lambda part: self._fits(rows[part])[0], len(rows))
        by_class = np.split(own, np.cumsum(list(map(len, samples)))[:-1])
        self._typical = np.array(list(map(np.median, by_class))).clip(min=LEAST_TYPICAL)

        own, others = self._relative(spread(len(self._classes), CHUNK))
        count = len(self._members)

        def likelihood(temperature: float) -> float:
            against = _log_mean(temperature * others) + np.log(count - 1) - temperature * own
            chances = np.exp(-np.logaddexp(0, against))
            return float(np.log((1 - WRONG_SHARE) * chances + WRONG_SHARE / count).sum())

        self._temperature = max(TEMPERATURES, key=likelihood)

    def _relative(self, rows: Rows) -> tuple[Floats, Floats]:
        """`_fits`, where 1 is typical of a class. Faint classes are not made to draw others in."""
        own, others = self._fits(rows)
        at_least_usual = self._typical.clip(min=np.median(self._typical))
        return own / self._typical[self._classes[rows]], others / at_least_usual

    def _fits(self, rows: Rows) -> tuple[Floats, Floats]:
        """Of each picture, left out: to its own class, and to all, its own at minus infinity."""
        features = self._features(rows)
        leverages = np.einsum("ij,ij->i", features @ self._inverse, features)
        fits, at_own = features @ self._weights, (np.arange(len(rows)), self._classes[rows])
        own = (fits[at_own] - leverages) / (1 - leverages)
        fits[at_own] = -np.inf
        return own, fits / (1 - leverages[:, None])

    def _features(self, rows: Rows) -> Floats:
        return kernel(self._vectors_of(rows) @ self._landmarks.T, SHARPNESS)


def _log_mean(others: Floats) -> Floats:
    """The logarithm of the mean of the exponentials in each row, less the one at minus infinity."""
    highest = others.max(axis=1)
    total = np.exp(others - highest[:, None]).sum(axis=1)
    return np.asarray(highest + np.log(total / (others.shape[1] - 1)))
