"""A few images that stand for many."""

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.library.check.flaws import Norms, flaws
from tui_nav.library.collection import Collection, Mask
from tui_nav.library.methods import LOOK, METHODS, SUBJECT
from tui_nav.search.arrays import CHUNK, normalized, spread
from tui_nav.search.covering import covering, merged

MATCHES_EACH = 5  # with something to rank by, a sample covers so many of the best for each image


def sample_of(collection: Collection, rows: Rows, count: int, method: str) -> Rows:
    """Images that have no subject yet get their share of the places, by `look`."""
    if not (count := min(count, len(rows))):
        return rows[:0]
    norms = Norms(collection.facts[rows[spread(len(rows), CHUNK)]])
    palettes = METHODS["lab"].space(collection).vectors

    def is_poor(some: Rows) -> Mask:
        found = flaws(
            collection.facts[some], collection.miniatures[some], collection.lab[some], norms
        )
        return np.asarray(np.any(list(found.values()), axis=0))

    def looks(some: Rows) -> Floats:
        """`look` scatters the commonest kind, and the palette holds it together."""
        return normalized(np.hstack([collection.vectors[some], palettes(some)]))

    if method != SUBJECT:
        vectors = looks if method == LOOK else METHODS[method].space(collection).vectors
        return covering(rows, vectors, count, is_poor)
    space = collection.subjects
    seen, unseen = rows[space.has[rows]], rows[~space.has[rows]]
    by_look = round(count * len(unseen) / len(rows))
    return merged(
        covering(seen, space.apart, count - by_look, is_poor),
        covering(unseen, looks, by_look, is_poor),
    )
