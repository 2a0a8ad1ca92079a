"""The methods: ways to tell how alike two pictures are."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.errors import QueryError
from tui_nav.frozen import frozen
from tui_nav.library.collection import Collection, remembered
from tui_nav.library.examples import Examples
from tui_nav.search.histograms import HistogramSpace
from tui_nav.search.look import look_scores
from tui_nav.search.pyramid import Space, StoredSpace
from tui_nav.search.subject import FEEDBACK, on_scale_of

AUTO, SUBJECT, LOOK = "auto", "subject", "look"
ENOUGH_SUBJECTS = 0.9  # the share of images with one, from which `auto` compares subjects


class Judgment(NamedTuple):
    """What the user said of pictures. At least one is liked."""

    liked: Examples
    unliked: Examples
    passed: Rows


@frozen
class Method:
    name: str
    compares: str  # in words, for the screens
    score: Callable[[Collection, Judgment, Rows], Floats]  # for each of the rows
    space: Callable[[Collection], Space]


def _by_look(collection: Collection, judgment: Judgment, rows: Rows) -> Floats:
    liked, unliked = (it.column("vectors") for it in judgment[:2])
    vectors = collection.vectors
    return look_scores(vectors, liked, unliked, vectors[judgment.passed])[rows]


def _by_subject(collection: Collection, judgment: Judgment, rows: Rows) -> Floats:
    """Images that have no subject yet take their places by `look`."""
    space, passed = collection.subjects, judgment.passed
    liked, unliked = (space.joined(it.subjects(), it.column("vectors")) for it in judgment[:2])
    regression = FEEDBACK.fit(liked, unliked, space.vectors(passed[space.has[passed]]))
    has = space.has[rows]
    if has.all():
        return space.scores(regression, rows)
    scores, seen = _by_look(collection, judgment, rows), space.scores(regression, rows[has])
    scores[~has] = on_scale_of(seen, scores[has], scores[~has])
    scores[has] = seen
    return scores


def _by_palette(name: str) -> Method:
    """What was passed over has no say."""

    @remembered
    def space(collection: Collection) -> HistogramSpace:
        return HistogramSpace(getattr(collection, name))

    def score(collection: Collection, judgment: Judgment, rows: Rows) -> Floats:
        return space(collection).scores(*(it.column(name) for it in judgment[:2]))[rows]

    return Method(name, "the palette alone", score, space)


_TABLE = (
    Method(SUBJECT, "what they show", _by_subject, lambda it: it.subjects),
    Method(LOOK, "color, layout and texture", _by_look, lambda it: StoredSpace(it.vectors)),
    _by_palette("lab"),
    _by_palette("rgb"),
)

METHODS = {it.name: it for it in _TABLE}
METHOD_NAMES = (AUTO, *METHODS)
DEFAULT_METHOD = AUTO


def require_method(name: str) -> None:
    if name not in METHOD_NAMES:
        raise QueryError(f"unknown method {name!r}: use {', '.join(METHOD_NAMES)}")


def resolve_method(collection: Collection, name: str = AUTO, among: Rows | None = None) -> str:
    """The method that a name stands for now. Keep the answer, for a search to keep its method."""
    require_method(name)
    if name != AUTO:
        return name
    has = collection.subjects.has
    seen = np.count_nonzero(has if among is None else has[among])
    total = len(collection if among is None else among)
    return SUBJECT if seen and seen >= ENOUGH_SUBJECTS * total else LOOK
