"""The order in which subjects are computed: those first that a query is likeliest to want."""

from dataclasses import replace

import numpy as np

from tui_nav.descriptor import Rows
from tui_nav.library.methods import LOOK
from tui_nav.library.query import Results
from tui_nav.search.arrays import best
from tui_nav.search.promise import promising

LEAST_KNOWN = 24  # fewer scores say too little of what the words mean


def likeliest(results: Results, missing: Rows, count: int) -> Rows:
    """So many of the rows that lack a subject. Those that the query allows come first."""
    collection, query = results.collection, results.query
    allowed = missing[results.allowed[missing]]
    rows = allowed if len(allowed) else missing
    if query.has_words and len(results) >= LEAST_KNOWN:
        known = np.flatnonzero(results.mask)
        return promising(collection.vectors, known, results.scores, rows, count)
    if query.like and not query.has_words and len(allowed):
        by_look = Results(collection, replace(query, method=LOOK))
        return rows[best(by_look.scores[np.flatnonzero(by_look.mask).searchsorted(rows)], count)]
    # Pictures from all over the library are the best start for any words that may come.
    return np.random.default_rng(len(missing)).choice(rows, min(count, len(rows)), replace=False)
