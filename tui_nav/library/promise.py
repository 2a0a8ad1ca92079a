"""The order in which subjects are computed: those first that a query is likeliest to want."""

import re
from dataclasses import replace

import numpy as np

from tui_nav.descriptor import Rows
from tui_nav.library.methods import LOOK
from tui_nav.library.names import FoldedNames
from tui_nav.library.query import Results
from tui_nav.search.arrays import best, spread
from tui_nav.search.promise import promising

LEAST_KNOWN = 24  # fewer scores say too little of what the words mean
MOST_NAMED = 16  # for each word; if they fit, their scores lead to the others


def likeliest(results: Results, missing: Rows, count: int) -> Rows:
    """So many of the rows that lack a subject. Those that the query allows come first."""
    named = _named(results, missing)[: count // 2]
    rows = [*named, *_by_scores(results, missing, count).tolist()]
    return np.array(list(dict.fromkeys(rows))[:count], np.intp)


def _named(results: Results, missing: Rows) -> list[int]:
    """A few of the rows whose paths hold one of the words, those of the rarest word first."""
    collection, named = results.collection, []
    names = FoldedNames(collection.folded, collection.folded_sizes)
    masks = map(names.containing, re.findall(r"\w{3,}", results.query.words))
    for mask in sorted((it & results.allowed for it in masks), key=np.count_nonzero):
        untried = missing[mask[missing]]
        tried = int(np.count_nonzero(mask)) - len(untried)
        named += untried[spread(len(untried), max(MOST_NAMED - tried, 0))].tolist()
    return named


def _by_scores(results: Results, missing: Rows, count: int) -> Rows:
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
