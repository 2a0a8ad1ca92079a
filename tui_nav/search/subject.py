"""The method `subject`, and words: pictures are compared by what the model sees in them."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import SUBJECT_WIDTH, Floats, Records, Rows
from tui_nav.frozen import frozen_unique
from tui_nav.search.arrays import (
    CHUNK,
    At,
    highest,
    in_parallel,
    lengths,
    normalized,
    refined,
    spread,
    winners,
)
from tui_nav.search.regression import Feedback, Regression

FEEDBACK = Feedback(sharpness=2.0, ridge=0.2, passed_over_ridge=6.0)
LOOK_WEIGHT = 0.35  # beside a subject's 1; more helps with scenes, and harms with objects
CENTERING = 0.3  # taking out all that pictures share would scatter the commonest kind
SAMPLE = 2048
SHORTLIST = 2048
STRETCH = 32_768  # subjects that one call goes through
EXACT = 512  # so many of the highest cosines are computed again, without rounding
CROWD, GLANCE = 200_000, 256  # more pictures than the first are divided by so many numbers each
PRIOR = 4  # random pictures that are imagined beside the real ones, which may be one or two


def unit_vectors(subjects: Records) -> Floats:
    return np.asarray(subjects["steps"] * subjects["scale"][:, None])


@frozen_unique
class SubjectSpace:
    """A library's subjects. Each array has a row for each image."""

    subjects: Records
    has: NDArray[np.bool_]
    looks: Floats

    @cached_property
    def rows(self) -> Rows:
        """Those that have a subject."""
        return np.flatnonzero(self.has)

    @cached_property
    def sample(self) -> Rows:
        return self.rows[spread(len(self.rows), SAMPLE)]

    @cached_property
    def mean(self) -> Floats:
        """What all of its pictures share, which says nothing of any one."""
        total = unit_vectors(self.subjects[self.sample]).sum(axis=0)
        return np.asarray(total / (len(self.sample) + PRIOR))

    def cosines(self, direction: Floats) -> Floats:
        """Of each row's subject with a unit vector: the highest exact, the others to 0.001."""
        steps, step = _in_steps(direction[None])
        products = in_parallel(
            lambda part: _products(steps, self.subjects[part])[0], len(self.has), STRETCH
        )
        cosines: Floats = products * self._scales * step
        rows = highest(cosines, EXACT)
        cosines[rows] = unit_vectors(self.subjects[rows]) @ direction
        return cosines

    def joined(self, subjects: Records, looks: Floats, look_weight: float = LOOK_WEIGHT) -> Floats:
        """Unit vectors of what any pictures show and, less so, of how they look."""
        # In place: fresh memory for each step would cost more than the arithmetic.
        joined = np.empty((len(subjects), SUBJECT_WIDTH + looks.shape[1]), np.float32)
        shown, scales = joined[:, :SUBJECT_WIDTH], subjects["scale"][:, None]
        np.multiply(subjects["steps"], scales, out=shown)
        shown -= self.mean
        shown *= self._weights
        shown *= (scales != 0) / lengths(shown)
        joined[:, SUBJECT_WIDTH:] = look_weight * looks
        joined /= lengths(joined)
        return joined

    def vectors(self, rows: Rows, look_weight: float = LOOK_WEIGHT) -> Floats:
        """`joined` for rows. One without a subject has its look alone."""
        subjects = self.subjects[rows]
        subjects["scale"] *= self.has[rows]
        return self.joined(subjects, self.looks[rows], look_weight)

    def nearest(self, rows: Rows, centers: Floats) -> NDArray[np.uint8]:
        """Which of the centers is nearest to each row's vector, near ties aside.

        Building the vectors would take thirty times as long. A crowd's groups are so broad that
        the first numbers of a subject tell them apart.
        """
        width = GLANCE if len(rows) > CROWD else SUBJECT_WIDTH
        shows, looks = np.hsplit(centers[1:] - centers[0], [SUBJECT_WIDTH])
        shows = shows * self._weights / self._usual_length
        steps, step = _in_steps(shows[:, :width] * SUBJECT_WIDTH / width)
        offsets = (steps @ self.mean[:width])[:, None]

        def leads(at: At) -> Floats:
            """Over the first center."""
            has = self.has[at]
            lead = (_products(steps, self.subjects[at]) * self._scales[at] - offsets) * has * step
            if width == SUBJECT_WIDTH or not has.all():
                lead += LOOK_WEIGHT * looks @ self.looks[at].T
            return np.vstack([np.zeros_like(lead[0]), lead])

        return winners(leads, rows, 2 * CHUNK)

    def apart(self, rows: Rows) -> Floats:
        """Unit vectors in which a kind that fills the library still lies close together."""
        return normalized(
            (unit_vectors(self.subjects[rows]) - CENTERING * self.mean) * self._weights
        )

    def scores(self, regression: Regression, rows: Rows) -> Floats:
        """For rows that have a subject, by a regression over joined vectors."""
        if len(rows) <= SHORTLIST:
            return regression(self.vectors(rows))
        rough = self.cosines(normalized(regression.direction[:SUBJECT_WIDTH] * self._weights))[rows]
        return refined(rough, lambda some: regression(self.vectors(rows[some])), SHORTLIST)

    @cached_property
    def _weights(self) -> Floats:
        """They keep the few numbers that vary most from drowning the rest."""
        squares = ((unit_vectors(self.subjects[self.sample]) - self.mean) ** 2).sum(axis=0)
        return np.asarray((squares + PRIOR / SUBJECT_WIDTH) ** -0.5)

    @cached_property
    def _usual_length(self) -> float:
        """Of a centered and weighted subject. Each weight gives its number a mean square of 1/n."""
        return float(np.sqrt(SUBJECT_WIDTH / (len(self.sample) + PRIOR)))

    @cached_property
    def _scales(self) -> Floats:
        return np.ascontiguousarray(self.subjects["scale"])


def _in_steps(directions: Floats) -> tuple[NDArray[np.int8], float]:
    """As whole steps, and the size of one."""
    step = max(float(np.abs(directions).max()), 1e-12) / 127
    return np.rint(directions / step).astype(np.int8), step


def _products(steps: NDArray[np.int8], subjects: Records) -> Floats:
    """NumPy would turn the subjects into floats first, which takes five times as long."""
    from simsimd import cdist

    theirs = subjects["steps"][:, : steps.shape[1]]
    return np.asarray(cdist(steps, theirs, "dot", out_dtype="float32"))


def on_scale_of(scores: Floats, rough: Floats, others: Floats) -> Floats:
    """Scores for `others`, which have rough ones alone: each gets that of the rank it would have.

    `rough` holds the rough scores of the pictures that have `scores`.
    """

    def ladder(values: Floats) -> Floats:
        rungs = values[spread(len(values), SHORTLIST)]
        top = values[highest(values, SHORTLIST)]
        return np.sort(np.concatenate([np.sort(rungs)[:-1].clip(max=top.min()), top]))

    if not len(scores):
        return others
    # Beyond the best of them, both scales lead to 1, the score of a copy.
    given, wanted = (np.append(it, it[-1:].clip(1)) for it in map(ladder, (rough, scores)))
    return np.asarray(np.interp(others, given, wanted), np.float32)
