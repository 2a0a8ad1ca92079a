"""Which pictures may be copies of each other, from their miniatures and without all pairs.

A miniature's signature stays the same under flips and turns. Random trees cut the signatures into
small leaves, and only pictures that share a leaf are compared.
"""

from collections.abc import Callable, Generator

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import MINIATURE_EDGE, Floats, Rows
from tui_nav.library.check.flaws import BLANK_RANGE
from tui_nav.library.check.near.blocks import cosines

Miniatures = NDArray[np.uint8]
Candidates = NDArray[np.int32]

NOBODY = -1
MOST_CANDIDATES = 5
TREES = 14
LEAF = 128
FREQUENCIES = 7
# In gray levels. A miniature with no more contrast than this is mostly noise, which copies alter.
FAINT = 6.0
ALIKE = 0.97  # the cosine that two signatures must reach, and then their miniatures

_STEP = 4096  # pictures between two yields
_WAVES = cosines(FREQUENCIES, MINIATURE_EDGE)
_TRANSFORM = (np.kron(_WAVES, _WAVES).T / MINIATURE_EDGE).astype(np.float32)


def propose(
    miniatures_of: Callable[[Rows], Miniatures], rows: Rows, anchors: int = 0
) -> Generator[float, None, Candidates]:
    """For each of the rows, the places of the most alike rows before it, padded with NOBODY.

    The first `anchors` rows get no candidates, and come first among those of the others.
    Yields the share of the search that is done.
    """
    signatures = np.empty((len(rows), FREQUENCIES**2), np.float32)
    for start in range(0, len(rows), _STEP):
        signatures[start : start + _STEP] = _signatures(miniatures_of(rows[start : start + _STEP]))
        yield 0
    found = yield from _nearest_earlier(signatures, anchors)
    places, ranks = np.nonzero(found != NOBODY)
    for start in range(0, len(places), _STEP):
        place, rank = places[start : start + _STEP], ranks[start : start + _STEP]
        unlike = ~_alike(miniatures_of(rows[place]), miniatures_of(rows[found[place, rank]]))
        found[place[unlike], rank[unlike]] = NOBODY
        yield 1
    return found


def _signatures(miniatures: Miniatures) -> Floats:
    """Unit vectors. A flip changes only the signs of cosine waves, and a turn swaps their axes."""
    waves = np.abs(miniatures.reshape(len(miniatures), -1) @ _TRANSFORM)
    waves = waves.reshape(-1, FREQUENCIES, FREQUENCIES)
    swapped = waves.transpose(0, 2, 1)
    is_upper = ~np.tri(FREQUENCIES, dtype=bool)
    waves = np.where(is_upper, np.maximum(waves, swapped), np.minimum(waves, swapped))
    waves[:, 0, 0] = FAINT
    vectors = waves.reshape(len(waves), -1)
    is_blank = np.ptp(miniatures, axis=(1, 2))[:, None] <= BLANK_RANGE  # these match nothing
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True) * ~is_blank)


def _nearest_earlier(
    signatures: Floats, anchors: int, done: float = 0
) -> Generator[float, None, Candidates]:
    found = np.full((len(signatures), MOST_CANDIDATES), NOBODY, np.int32)
    scores = np.zeros(found.shape, np.float32)
    if len(signatures) < 2:
        return found
    is_matched = np.zeros(len(signatures), bool)
    random = np.random.default_rng(0)
    trees = TREES if len(signatures) > LEAF else 1
    for tree in range(trees):
        leaves = _leaves(signatures, random)
        for start in range(0, len(leaves), _STEP // LEAF):
            some = leaves[start : start + _STEP // LEAF]
            is_matched[_compare(signatures, some, anchors, found, scores)] = True
            yield done + (1 - done) * (tree + start / len(leaves)) / trees
    # A crowd of copies fills many leaves, each with a first picture. These have yet to meet.
    if trees > 1:
        firsts = np.flatnonzero(is_matched & (found[:, 0] == NOBODY))
        met = yield from _nearest_earlier(signatures[firsts], int(firsts.searchsorted(anchors)), 1)
        found[firsts] = np.where(met == NOBODY, NOBODY, firsts[met])
    return found


def _leaves(signatures: Floats, random: np.random.Generator) -> Rows:
    """Rows of places, made by halving along random directions. A few places occur twice."""
    depth = ((len(signatures) - 1) // LEAF).bit_length()
    size = -(-len(signatures) // 2**depth) * 2**depth
    nodes = np.resize(np.arange(len(signatures)), (1, size))
    directions = random.standard_normal((depth, signatures.shape[1]), np.float32)
    for heights in directions @ signatures.T:
        half = nodes.shape[1] // 2
        nodes = np.take_along_axis(nodes, heights[nodes].argpartition(half), 1).reshape(-1, half)
    return nodes


def _compare(
    signatures: Floats, leaves: Rows, anchors: int, found: Candidates, scores: Floats
) -> Rows:
    """Improve `found` and its `scores` from these leaves. Returns what a later place matched."""
    vectors = signatures[leaves]
    closeness = vectors @ vectors.transpose(0, 2, 1)
    askers = np.where(leaves < anchors, NOBODY, leaves)
    is_match = (closeness > ALIKE) & (leaves[:, None, :] < askers[:, :, None])
    leaf, slot = np.nonzero(is_match.any(axis=2))
    places, mates = leaves[leaf, slot], leaves[leaf]
    is_new = is_match[leaf, slot]
    for known in found[places].T:
        is_new &= mates != known[:, None]
    merits = np.hstack([scores[places], (closeness[leaf, slot] + (mates < anchors)) * is_new])
    top = np.argsort(-merits)[:, :MOST_CANDIDATES]
    scores[places] = merits = np.take_along_axis(merits, top, 1)
    others = np.take_along_axis(np.hstack([found[places], mates]), top, 1)
    found[places] = np.where(merits > 0, others, NOBODY)
    return np.asarray(leaves[is_match.any(axis=1)])


def _alike(first: Miniatures, second: Miniatures) -> NDArray[np.bool_]:
    """Whether each pair correlates under one of the eight flips and turns."""
    one, other = (
        it - it.mean(axis=(1, 2), keepdims=True, dtype=np.float32) for it in (first, second)
    )

    def product(left: Floats, right: Floats) -> Floats:
        return np.asarray(np.einsum("nij,nij->n", left, right) + (FAINT * MINIATURE_EDGE) ** 2)

    products = [
        product(turned[:, ::down, ::across], other)
        for turned in (one, one.transpose(0, 2, 1).copy())
        for down in (1, -1)
        for across in (1, -1)
    ]
    lengths = np.sqrt(product(one, one) * product(other, other))
    return np.asarray(np.max(products, axis=0) > ALIKE * lengths)
