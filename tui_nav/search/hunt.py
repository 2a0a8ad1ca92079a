"""Bayesian target search: each pick shifts a belief about which image the user remembers.

People judge by color, by subject or by both. The belief is about the image and the way at once, so
the picks themselves tell whom it deals with.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tui_nav.color import to_lab
from tui_nav.descriptor import Floats, Rows
from tui_nav.frozen import frozen_unique
from tui_nav.search.arrays import best, highest, in_parallel, normalized
from tui_nav.search.subject import SubjectSpace, unit_vectors

# For each way of judging, how sharply a pick follows nearness in color, and in subject.
WAYS = np.array([[8.3, 0], [5, 5], [0, 10]], np.float32)
SLIP = 0.05  # the chance that a pick says nothing
DARING = 0.75  # the scale of the noise that keeps screens varied
LOOK_WEIGHT = 0.6
LAYOUT_SCALE = 110.0  # CIELAB units
CLOSE_SUBJECTS = 1.2  # the distance within which a subject counts as close
AT_BEST = np.array([LOOK_WEIGHT, CLOSE_SUBJECTS], np.float32)  # an image's nearness to itself
FARTHEST = -80.0  # the exponential of less would leave the range of a float

# A screen is chosen from so many likely images, to lie near as many that may be the one sought.
CHOICE = 256
REACH = 0.15  # the less, the farther an image on the screen stands for others
HOPE = 1.0  # what it is worth to show the very one

# A belief weighs so many candidates, whatever the size of the library. Subjects cost more to weigh.
CANDIDATES = 65_536
CANDIDATES_WITH_SUBJECTS = 16_384
LEADERS = 256  # new candidates are sought near so many of the likeliest


def layout_vectors(layouts: NDArray[np.uint8]) -> Floats:
    """Where a picture's colors lie, from (n, 9, 3) sRGB. Memory keeps that better than texture.

    The last number is half the squared length, so that one product can give distances.
    """
    colors = (to_lab(layouts) - np.array([50, 0, 0], np.float32)).reshape(-1, 27) / LAYOUT_SCALE
    return np.column_stack([colors, (colors**2).sum(axis=1) / 2])


@frozen_unique
class Ground:
    """Where a hunt takes place. Each array has a row for each image."""

    prior: Floats  # the log-odds of being the one sought, before any pick; −inf if it cannot be
    looks: Floats
    layouts: Floats
    subjects: SubjectSpace | None = None

    @property
    def ways(self) -> Floats:
        return WAYS[:1] if self.subjects is None else WAYS

    @property
    def room(self) -> int:
        """How many candidates a belief keeps. Up to a point, weighing all is the quicker way."""
        most = CANDIDATES if self.subjects is None else CANDIDATES_WITH_SUBJECTS
        return most if len(self.prior) > 4 * most else len(self.prior)

    def nearness(self, shown: Rows, rows: Rows) -> Floats:
        """Shaped (ways, shown, rows): the log-odds that one who seeks the row picks the shown."""
        looks = self.looks[shown] @ self.looks.take(rows, axis=0).T
        layouts = self.layouts[shown]
        colors = _facing(layouts) @ self.layouts.take(rows, axis=0).T
        colors += LOOK_WEIGHT * looks
        colors -= layouts[:, -1:]
        if self.subjects is None:
            colors *= WAYS[0, 0]
            return np.asarray(colors[None])
        both_have = self.subjects.has[shown, None] & self.subjects.has[rows]
        cosines = np.where(both_have, _cosines(self.subjects, shown, rows), looks)
        subjects = CLOSE_SUBJECTS - np.sqrt(np.maximum(2 - 2 * cosines, 0))
        return np.tensordot(WAYS, np.stack([colors, subjects]), 1)

    def near_in_color(self, rows: Rows, shares: Floats) -> Floats:
        """Each image's mean nearness to some rows, but for a constant. One pass gives it."""
        look = LOOK_WEIGHT * shares @ self.looks[rows]
        layout = shares @ _facing(self.layouts[rows])
        nearness = in_parallel(
            lambda part: self.looks[part] @ look + self.layouts[part] @ layout, len(self.looks)
        )
        return np.asarray(WAYS[0, 0] * nearness)


@frozen_unique
class Answer:
    shown: Rows
    picked: int | None  # the index in `shown` of the closest, unless none was close

    def log_likelihoods(self, ground: Ground, rows: Rows) -> Floats:
        """Shaped (ways, rows): of this answer, from someone who judges so and seeks that image."""

        def chances_of(part: slice) -> Floats:
            nearness = ground.nearness(self.shown, rows[part])
            odds = np.exp(np.maximum(nearness, FARTHEST, out=nearness), out=nearness)
            if self.picked is None:
                return np.asarray(1 / (1 + odds.max(axis=1)))
            return np.asarray(odds[:, self.picked] / odds.sum(axis=1))

        chances = in_parallel(chances_of, len(rows), axis=1)
        slip = SLIP if self.picked is None else SLIP / len(self.shown)
        return np.asarray(np.log((1 - SLIP) * chances + slip))


@frozen_unique
class Belief:
    """How likely each candidate is to be the one sought. In most libraries every image is one."""

    ground: Ground
    answers: tuple[Answer, ...]
    rows: Rows  # the candidates
    log_odds: Floats  # (ways, rows)

    @classmethod
    def before_picks(cls, ground: Ground, random: np.random.Generator) -> Belief:
        rows = _highest_possible(_dared(ground.prior, random), ground.room)
        return cls(ground, (), rows, _log_odds(ground, (), rows))

    def screen(self, count: int, random: np.random.Generator) -> Rows:
        """Likely images, such that one of them is near the one sought, whichever that is."""
        totals = self._totals()
        dared = _dared(totals, random)
        offers = _highest_possible(dared, max(count, CHOICE))
        offers = offers[best(dared[offers])]
        if len(offers) <= count:
            return self.rows[offers]
        chances = _shares(self.log_odds)
        ways, sought = np.divmod(
            random.choice(chances.size, CHOICE, p=chances.ravel()), len(totals)
        )
        nearness = self.ground.nearness(self.rows[offers], self.rows[sought])
        nearness -= (self.ground.ways @ AT_BEST)[:, None, None]
        serves = np.exp(REACH * nearness[ways, :, np.arange(CHOICE)].T) / CHOICE
        serves[offers[:, None] == sought] = 0  # `chances` tell that better
        return self.rows[offers[_cover(serves, HOPE * chances.sum(axis=0)[offers], count)]]

    def after(self, answer: Answer) -> Belief:
        """The belief once a screen is answered. Its images are ruled out."""
        unseen = ~np.isin(self.rows, answer.shown)
        rows = self.rows[unseen]
        log_odds = self.log_odds.compress(unseen, axis=1) + answer.log_likelihoods(
            self.ground, rows
        )
        return Belief(self.ground, (*self.answers, answer), rows, log_odds)._renewed()

    def _renewed(self) -> Belief:
        """With the most promising of the other images in place of the least likely candidates."""
        ground, answers = self.ground, self.answers
        promise = ground.prior.copy()
        promise[np.concatenate([self.rows, *(it.shown for it in answers)])] = -np.inf
        if promise.max(initial=-np.inf) == -np.inf:
            return self
        promise += self._near_leaders()
        # Each newcomer is weighed against every answer, so late rounds can afford fewer.
        count = max(ground.room // len(answers), ground.room - len(self.rows))
        newcomers = _highest_possible(promise, count)
        rows = np.concatenate([self.rows, newcomers])
        log_odds = np.hstack([self.log_odds, _log_odds(ground, answers, newcomers)])
        kept = highest(log_odds.max(axis=0), ground.room)
        kept = kept[rows[kept].argsort(kind="stable")]  # quick, as they are two sorted runs
        return replace(self, rows=rows[kept], log_odds=log_odds.take(kept, axis=1))

    def _near_leaders(self) -> Floats:
        """Each image's nearness to the likeliest candidates: by turns in subject and in color."""
        totals, space = self._totals(), self.ground.subjects
        leaders = best(totals, LEADERS)
        shares = _shares(totals[leaders])
        rows = self.rows[leaders]
        if space is None or len(self.answers) % 2 == 0:
            return self.ground.near_in_color(rows, shares)
        direction = (shares * space.has[rows]) @ _centered(space, rows)
        return np.asarray(WAYS[-1, 1] * space.cosines(direction))

    def _totals(self) -> Floats:
        """Each candidate's log-odds, whatever the way of judging."""
        most = self.log_odds.max(axis=0)
        return np.asarray(most + np.log(np.exp(self.log_odds - most).sum(axis=0)))


def _log_odds(ground: Ground, answers: tuple[Answer, ...], rows: Rows) -> Floats:
    prior = np.tile(ground.prior[rows], (len(ground.ways), 1))
    return sum((it.log_likelihoods(ground, rows) for it in answers), prior)


def _shares(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max(initial=-np.inf))
    return np.asarray(odds / odds.sum())


def _cover(serves: Floats, worths: Floats, count: int) -> list[int]:
    """Greedily, the rows that serve all columns best. Each row also has a worth of its own."""
    served, chosen = np.zeros(serves.shape[1], np.float32), list[int]()
    for _ in range(count):
        gains = np.maximum(serves, served).sum(axis=1) + worths
        gains[chosen] = -np.inf
        chosen.append(int(gains.argmax()))
        served = np.maximum(served, serves[chosen[-1]])
    return chosen


def _dared(log_odds: Floats, random: np.random.Generator) -> Floats:
    """With such noise that the highest are a draw by lot."""
    uniform = random.random(len(log_odds), np.float32).clip(1e-9, 1 - 1e-7)
    return np.asarray(log_odds - DARING * np.log(-np.log(uniform)))


def _highest_possible(log_odds: Floats, count: int) -> Rows:
    indexes = highest(log_odds, count)
    return np.extract(np.isfinite(log_odds[indexes]), indexes)


def _facing(layouts: Floats) -> Floats:
    """Times other layouts, and less their own last number, these give −distance² / 2."""
    return np.column_stack([layouts[:, :-1], np.full(len(layouts), -1, np.float32)])


def _centered(space: SubjectSpace, rows: Rows) -> Floats:
    return normalized(unit_vectors(space.subjects[rows]) - space.mean)


def _cosines(space: SubjectSpace, shown: Rows, rows: Rows) -> Floats:
    """Between centered subjects. Centering the many rows themselves would take twice as long."""
    some, mean, subjects = _centered(space, shown), space.mean, space.subjects.take(rows)
    products = np.vstack([some, mean]) @ subjects["steps"].astype(np.float32).T * subjects["scale"]
    lengths = np.sqrt(np.maximum(1 - 2 * products[-1] + mean @ mean, 1e-4))
    return np.asarray((products[:-1] - (some @ mean)[:, None]) / lengths)
