"""Frames that are much softer than a twin that was taken just before or after them."""

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.library.check.check import Check
from tui_nav.library.check.contents import SAVING
from tui_nav.library.check.matching.trials import QUICK
from tui_nav.library.check.matching.verdict import Verdict
from tui_nav.library.check.steps import CheckProgress, Steps
from tui_nav.library.collection import Collection
from tui_nav.search.arrays import CHUNK, normalized

REACH = 3  # places by name, within which another frame is looked for
ALIKE = 0.8  # the correlation of two miniatures
SEEMS_SOFTER = 0.75  # by the stored sharpness, which is too rough to decide
MUCH_SOFTER = 0.6  # as a logarithm: about half of the finest detail


def soft_frames(check: Check) -> Steps[set[int]]:
    """Their rows. Only neighbors by name are matched, which costs far less than all twins do."""
    rows = check.collection.by_name(check.collection.rows)
    suspected: dict[int, int] = {}
    for start in range(0, len(rows), CHUNK):
        suspected |= _suspected(check.collection, rows[start : start + CHUNK + REACH])
        yield CheckProgress(start, len(rows), verb="checking")
    if not suspected:
        return set()
    contents = check.contents.of_rows(check.collection, np.array(list(suspected.items())))
    pairs = [(sharp, soft) for soft, sharp in contents.tolist()]
    verdicts = yield from check.judge.ask(QUICK, pairs)
    leads = (Verdict.unpack(verdicts[it]).sharper for it in pairs)
    return {row for row, lead in zip(suspected, leads, strict=True) if lead > MUCH_SOFTER}


def _suspected(collection: Collection, rows: Rows) -> dict[int, int]:
    """For each that seems softer than a neighbor that looks like it, the sharpest such one."""
    facts, shapes = collection.facts[rows], _shapes(collection, rows)
    saving, sharpness = facts[SAVING], facts["sharpness"]
    found: list[tuple[float, int, int]] = []
    for step in range(1, REACH + 1):
        is_alike = np.einsum("ij,ij->i", shapes[:-step], shapes[step:]) > ALIKE
        earlier = np.flatnonzero(is_alike & (saving[:-step] == saving[step:]))
        for soft, sharp in (earlier, earlier + step), (earlier + step, earlier):
            seems = sharpness[soft] < SEEMS_SOFTER * sharpness[sharp]
            columns = sharpness[sharp[seems]], rows[soft[seems]], rows[sharp[seems]]
            found += zip(*(it.tolist() for it in columns), strict=True)
    return {soft: sharp for _, soft, sharp in sorted(found)}


def _shapes(collection: Collection, rows: Rows) -> Floats:
    levels = collection.miniatures[rows].reshape(len(rows), -1).astype(np.float32)
    return normalized(levels - levels.mean(axis=1, keepdims=True))
