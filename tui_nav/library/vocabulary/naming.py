"""Names for groups of pictures, from their subjects. The model is not needed."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import Floats, Records, Rows
from tui_nav.library.vocabulary.words import WORDS
from tui_nav.search.arrays import spread
from tui_nav.search.subject import SubjectSpace, unit_vectors

# The model would take many seconds to read the words, so their vectors come with the package.
VECTORS = Path(__file__).with_name("vectors.npy")
LEAST_COSINE = 0.06  # below it, a picture shows nothing that we have a word for
LEANING = 0.005  # in cosines, for a theme that is e times as common
SAMPLE = 128  # pictures that name a group
MOST = 0.6  # of a group, for one name or two to stand for it
MINOR = 0.15  # of a group: too little to be named beside something else


class Shown(NamedTuple):
    """Shares of the pictures, the largest first. Each picture counts for one name at most."""

    names: dict[str, float]
    themes: dict[str, float]


def shown_in(subjects: Records) -> Shown:
    cosines = unit_vectors(subjects) @ _vectors().T
    cosines = cosines[cosines.max(axis=1) >= LEAST_COSINE]
    # In doubt, a picture shows what the others show: among flowers, a red blur is no lesion.
    _, themes = np.unique_inverse([it.theme for it in WORDS])
    votes = np.bincount(themes[cosines.argmax(axis=1)], minlength=themes.max() + 1)
    leaning = LEANING * np.log(votes + 1)[themes]
    words = [WORDS[it] for it in (cosines + leaning).argmax(axis=1)]

    def shares(names: Iterable[str]) -> dict[str, float]:
        return {name: count / len(subjects) for name, count in Counter(names).most_common()}

    return Shown(shares(it.name for it in words), shares(it.theme for it in words))


def name_of(space: SubjectSpace, rows: Rows) -> str:
    """As narrow as fits most of the group. It is empty where too few have a subject or a name."""
    sample = rows[spread(len(rows), SAMPLE)]
    seen = sample[space.has[sample]]
    if len(seen) < MOST * len(sample):
        return ""
    shown = shown_in(space.subjects[seen])
    names, themes = map(_leading, shown)
    if sum(names.values()) >= MOST:
        return ", ".join(names)
    if len(themes) == 1 and sum(themes.values()) >= MOST:  # its neighbors may have that theme too
        its_own = {it.name for it in WORDS if it.theme in themes}
        return f"{''.join(themes)}: {', '.join([it for it in shown.names if it in its_own][:2])}…"
    return ", ".join(themes) + ("…" if 0 < sum(themes.values()) < MOST else "")


def _leading(shares: dict[str, float]) -> dict[str, float]:
    return {name: share for name, share in list(shares.items())[:2] if share >= MINOR}


@cache
def _vectors() -> Floats:
    return unit_vectors(np.load(VECTORS))
