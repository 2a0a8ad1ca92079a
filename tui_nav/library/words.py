"""Words as a part of a query: how well each picture fits them."""

from weakref import WeakKeyDictionary

import numpy as np

from tui_nav.descriptor import Floats
from tui_nav.library.collection import Mask
from tui_nav.search.subject import SubjectSpace

# The model's probabilities span many powers of ten. This root of them weighs about as colors do.
SOFTENING = 3
LEAST_FIT = 0.004  # a probability; below it, a picture does not show what the words say
AVERSION = 1.0  # how much what should not be there counts, beside what should
MOST_KEPT = 4

# Each step on the diagram, and each round of feedback, needs the same words again.
_kept: WeakKeyDictionary[SubjectSpace, dict[str, Floats]] = WeakKeyDictionary()


def phrases(without: str) -> list[str]:
    """Commas part the things that should not be there."""
    return [phrase for it in without.split(",") if (phrase := it.strip())]


def encode(words: str, without: str) -> None:
    """Have the model read the phrases now, so that a search for them need not wait for it."""
    from tui_nav.model.towers import text_tower

    text_tower()([words, *phrases(without)])


def probabilities(space: SubjectSpace, words: str) -> Floats:
    """For each row, the model's own probability that the words are its caption."""
    from tui_nav.model.towers import text_tower

    kept = _kept.setdefault(space, {})
    if (found := kept.get(words)) is None:
        tower = text_tower()
        found = tower.fit(space.cosines(tower([words])[0]))
        _kept[space] = dict([*kept.items(), (words, found)][-MOST_KEPT:])
    return found


def nothing_fits(space: SubjectSpace, words: str, among: Mask) -> bool:
    return bool(probabilities(space, words).max(where=among, initial=0) < LEAST_FIT)


def word_scores(space: SubjectSpace, words: str, without: str) -> Floats:
    """For each row that has a subject, from 0 to 1."""
    scores = np.ones(len(space.has), np.float32)
    if not len(space.rows):
        return scores
    if words:
        scores *= probabilities(space, words) ** (1 / SOFTENING)
    for phrase in phrases(without):
        presence = probabilities(space, phrase)
        # Most pictures do not show it, and among those its absence earns nothing more.
        usual = float(np.median(presence[space.sample]))
        scores /= (1 + presence / max(usual, 1e-30)) ** (AVERSION / SOFTENING)
    return scores
