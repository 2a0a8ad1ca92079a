"""One verdict for each picture, from the classifier and the distances."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.search.arrays import CHUNK, members_of
from tui_nav.search.classes.classifier import Classifier
from tui_nav.search.classes.copies import originals_of
from tui_nav.search.classes.distances import Distances
from tui_nav.search.pyramid import VectorsOf

NO_CLASS = -1
FEWEST = 3  # different pictures in a class, for one of them to stand out
STRAY_ODDS = 0.3  # log odds for each standard deviation


class Vectors(NamedTuple):
    """Three ways to see the pictures."""

    contrasted: VectorsOf  # with what all of them share taken out, which tells classes apart
    plain: VectorsOf  # with that kept, which tells a stranger from them all
    miniatures: VectorsOf


class Verdicts(NamedTuple):
    """A value for each picture."""

    scores: Floats  # from 0 to 1, and over a half for a misfit; NaN where its class is too small
    suggested: Rows  # for a misfit: a class, or NO_CLASS


def judge(classes: Rows, vectors: Vectors, least_doubt: float) -> Generator[float, None, Verdicts]:
    """Yields the share of the work that is done. `least_doubt` is in log odds."""
    originals = np.arange(len(classes))
    for members in filter(len, members_of(classes)):
        originals[members] = originals_of(members, vectors.contrasted, vectors.miniatures)
        yield 0
    rows = np.unique(originals)
    rows = rows[np.bincount(classes[rows])[classes[rows]] >= FEWEST]
    scores, suggested = np.full(len(classes), np.nan, np.float32), np.full(len(classes), NO_CLASS)
    if len(rows):
        numbers, own = np.unique(classes[rows], return_inverse=True)
        doubts, better = yield from _doubts(own, lambda some: vectors.contrasted(rows[some]))
        distances = Distances(own, lambda some: vectors.plain(rows[some]))
        straying = distances.beyond(np.arange(len(own)), own)
        odds = np.maximum(doubts - least_doubt, STRAY_ODDS * straying)
        scores[rows] = (1 + np.tanh(odds / 2)) / 2
        movable = np.flatnonzero((odds > 0) & (doubts > 0))
        movable = movable[distances.beyond(movable, better[movable]) <= 0]
        suggested[rows[movable]] = numbers[better[movable]]
    return Verdicts(scores[originals], suggested[originals])


def _doubts(classes: Rows, vectors_of: VectorsOf) -> Generator[float, None, tuple[Floats, Rows]]:
    """`Classifier.doubts` of all pictures. With one class there are none."""
    doubts, better = np.full(len(classes), -np.inf, np.float32), classes.copy()
    if classes.any():
        classifier = Classifier(classes, vectors_of)
        parts = np.split(np.arange(len(classes)), range(CHUNK, len(classes), CHUNK))
        for done, part in enumerate(parts):
            classifier.learn(part)
            yield done / len(parts) / 3
        classifier.solve()
        for done, part in enumerate(parts):
            doubts[part], better[part] = classifier.doubts(part)
            yield (1 + 2 * done / len(parts)) / 3
    return doubts, better
