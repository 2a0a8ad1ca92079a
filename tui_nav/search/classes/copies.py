"""Copies within a class, which would otherwise vouch for each other."""

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.search.arrays import by_chunks, normalized, spread
from tui_nav.search.pyramid import VectorsOf

BLOCK = 1024  # so many pictures are compared with each other
SAMPLE = 64  # pictures that tell the usual distance in a class
# As shares of the usual distance. A coarse copy lies far off, and only its miniature shows it.
CLOSE, CLOSE_IF_SAME_MINIATURE = 0.25, 0.75
SAME_MINIATURE = 0.98  # their correlation
ROUNDING = 1e-3


def originals_of(rows: Rows, vectors_of: VectorsOf, miniatures_of: VectorsOf) -> Rows:
    """For each picture of one class, the row that stands for it and its copies."""
    originals = rows.copy()
    sample = vectors_of(rows[spread(len(rows), SAMPLE)])
    usual = float(np.median(1 - sample @ sample.T))
    # In this order copies lie close together, mirrored or not.
    falls = by_chunks(lambda part: _fall(_patterns(miniatures_of(rows[part]))), len(rows))
    for block in np.array_split(falls.argsort(), -(-len(rows) // BLOCK)):
        vectors, patterns = vectors_of(rows[block]), _patterns(miniatures_of(rows[block]))
        straight, mirrored = (it.reshape(len(block), -1) for it in (patterns, patterns[..., ::-1]))
        are_alike = np.maximum(straight @ straight.T, straight @ mirrored.T) >= SAME_MINIATURE
        limits = np.where(are_alike, CLOSE_IF_SAME_MINIATURE, CLOSE) * usual + ROUNDING
        are_copies = 1 - vectors @ vectors.T <= limits
        is_free = are_copies.sum(axis=1) > 1
        for at in np.flatnonzero(is_free):
            if is_free[at]:
                originals[block[are_copies[at] & is_free]] = rows[block[at]]
                is_free &= ~are_copies[at]
    return originals


def _patterns(miniatures: Floats) -> Floats:
    """Without their brightness and contrast."""
    levels = miniatures.reshape(len(miniatures), -1)
    return normalized(levels - levels.mean(axis=1, keepdims=True)).reshape(miniatures.shape)


def _fall(patterns: Floats) -> Floats:
    """How much lighter the upper half is."""
    return np.asarray(patterns[:, : patterns.shape[1] // 2].sum(axis=(1, 2)))
