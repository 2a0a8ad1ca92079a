"""Which pictures promise to fit a query, judging by the few whose scores are known."""

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.search.arrays import best, spread
from tui_nav.search.regression import Regression

SHARPNESS = 2.5
RIDGE = 1.0
HIGHEST = 4.0  # standard deviations; one picture that stands out further must not decide alone
MOST_BEST, MOST_OTHERS = 300, 500  # of the known pictures, since fitting is cubic in them
SHORTLIST = 8192
REACH = 20  # rows, over which a picture tells of those beside it in its folder
NEIGHBOR_WEIGHT = 0.5


def promising(looks: Floats, known: Rows, scores: Floats, rows: Rows, count: int) -> Rows:
    """So many of the rows: those that look like the best known ones, or lie beside them."""
    merits = _standardized(np.exp(_standardized(np.log(scores.clip(1e-30))).clip(max=HIGHEST)))
    highest = best(merits, MOST_BEST)
    rest = np.delete(np.arange(len(known)), highest)
    some = np.concatenate([highest, rest[spread(len(rest), MOST_OTHERS)]])
    ridges = np.full(len(some), RIDGE, np.float32)
    regression = Regression.fit(looks[known[some]], merits[some], ridges, SHARPNESS)
    if len(rows) > SHORTLIST:
        beside = rows[np.isin(rows // REACH, known[highest[: SHORTLIST // REACH // 4]] // REACH)]
        rows = np.union1d(beside, rows[best((looks @ regression.direction)[rows], SHORTLIST)])
    # In a shuffled folder neighbors say nothing, which the known pictures show.
    told = _of_neighbors(known, merits, known[some])
    trust = np.clip(told @ merits[some] / (told @ told + 1), 0, 1)
    promise = regression(looks[rows]) + NEIGHBOR_WEIGHT * trust * _of_neighbors(known, merits, rows)
    return rows[best(promise, count)]


def _of_neighbors(known: Rows, merits: Floats, rows: Rows) -> Floats:
    """For each row, the mean merit of the nearest known rows, or nothing if they are far."""
    places = known.searchsorted(rows)[:, None] + np.arange(-3, 4)
    is_other = (places >= 0) & (places < len(known))
    places = places.clip(0, len(known) - 1)
    distances = np.abs(known[places] - rows[:, None])
    weights = np.exp(-distances / REACH) * (is_other & (distances > 0))
    return np.asarray((weights * merits[places]).sum(axis=1) / (weights.sum(axis=1) + 1))


def _standardized(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / (values.std() + 1e-6))
