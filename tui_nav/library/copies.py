"""Files that show the same picture, and the one of them that stands for all."""

from __future__ import annotations

from dataclasses import field

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Records, Rows
from tui_nav.frozen import frozen
from tui_nav.library.collection import ABSENT, Collection, Mask, remembered
from tui_nav.library.refresh.files import FILE, content_keys
from tui_nav.search.arrays import among

# A file that a check found to be a spare, and the content of the file that makes it one.
SPARE = np.dtype([("id", FILE["id"]), ("digest", FILE["digest"]), ("kept", FILE["digest"])])

_ROW_BITS = 26
_NONE = np.iinfo(np.int64).max


@frozen
class Spares:
    """What the last check of a library found."""

    seal: int = 0  # tells these from others
    records: Records = field(default_factory=lambda: np.zeros(0, SPARE), compare=False)


NO_SPARES = Spares()


class Copies:
    """Groups of exact copies, together with their known spares."""

    def __init__(self, collection: Collection, spares: Spares) -> None:
        self.spares = spares
        keys = content_keys(collection.files["digest"])
        demerits = collection.is_in_side_folder.astype(np.uint8)
        if len(records := spares.records):
            demerits[among(collection.files["id"], records["id"])] += 2
            demerits[_merge_spares(keys, collection.alive, records)] += 4
        self._members, self._starts = _groups(keys, collection.rows)
        self._sizes = np.diff(self._starts, append=len(self._members))
        self._groups = np.full(len(keys), ABSENT, np.int32)
        self._groups[self._members] = np.repeat(np.arange(len(self._sizes)), self._sizes)
        self._ranks = _ranks(collection, self._members, demerits[self._members].astype(np.int64))
        self._last: tuple[Mask, Mask] | None = None

    def count(self, row: int) -> int:
        """How many files show this row's picture."""
        return 1 if (group := self._groups[row]) == ABSENT else int(self._sizes[group])

    def once(self, mask: Mask) -> Mask:
        """Of each group, only the best of those in the mask."""
        if not len(self._members):
            return mask
        if (last := self._last) is None or last[0] is not mask:
            shown, best = mask & (self._groups == ABSENT), self._best(mask)
            shown[best[best != ABSENT]] = True
            self._last = last = mask, shown
        return last[1]

    def stand_ins(self, rows: Rows, shown: Mask) -> Rows:
        """For each row, the one of its group that is shown, or else itself."""
        found = rows.copy()
        for place, group in enumerate(self._groups[rows].tolist()):
            if group != ABSENT:
                members = self._members[self._starts[group] :][: self._sizes[group]]
                found[place] = next(iter(members[shown[members]]), rows[place])
        return found

    def _best(self, mask: Mask) -> Rows:
        least = np.minimum.reduceat(np.where(mask[self._members], self._ranks, _NONE), self._starts)
        return np.where(least == _NONE, ABSENT, least & (1 << _ROW_BITS) - 1)


def copies_of(collection: Collection, spares: Spares) -> Copies:
    known = _known_copies(collection)
    if (copies := known.get(spares)) is None:
        known.clear()
        copies = known[spares] = Copies(collection, spares)
    return copies


@remembered
def _known_copies(_: Collection) -> dict[Spares, Copies]:
    return {}


def _merge_spares(keys: NDArray[np.uint64], alive: Mask, spares: Records) -> Rows:
    """Give each lesser picture the key of the one that is kept, while that is there."""
    lesser, kept = (content_keys(spares[it]) for it in ("digest", "kept"))
    lesser, kept = lesser[lesser != kept], kept[lesser != kept]
    keepers = among(keys, kept)
    is_there = np.isin(kept, keys[keepers[alive[keepers]]])
    order = lesser[is_there].argsort()
    lesser, kept = lesser[is_there][order], kept[is_there][order]
    rows = among(keys, lesser)
    keys[rows] = kept[lesser.searchsorted(keys[rows])]
    return rows


def _groups(keys: NDArray[np.uint64], rows: Rows) -> tuple[Rows, Rows]:
    """The rows that share a key with another, group after group, and where each group starts."""
    low = np.uint64((1 << _ROW_BITS) - 1)
    # With the row in its low bits, a key sorts far quicker than by argsort. A new array of this
    # size costs more than the work on it, so that is done in place.
    packed = keys[rows]
    packed &= ~low
    packed |= rows.view(np.uint64)
    packed.sort()
    members = (packed[_repeated(packed & ~low)] & low).astype(np.intp)
    members = members[keys[members].argsort(kind="stable")]  # few are still out of order
    members = members[_repeated(keys[members])]
    return members, np.flatnonzero(np.diff(keys[members], prepend=~keys[members[:1]]))


def _repeated(ordered: NDArray[np.uint64]) -> Mask:
    is_repeated = np.zeros(len(ordered), bool)
    is_repeated[1:] = ordered[1:] == ordered[:-1]
    is_repeated[:-1] |= is_repeated[1:].copy()
    return is_repeated


def _ranks(collection: Collection, rows: Rows, demerits: NDArray[np.int64]) -> NDArray[np.int64]:
    """The least is the best: no spare, not in a backup, older, more plainly named."""
    minutes = (collection.files["mtime"][rows] // (60 * 10**9)).clip(0, (1 << 26) - 1)
    name_sizes = collection.name_sizes[rows].clip(max=255)
    return np.asarray(((demerits << 26 | minutes) << 8 | name_sizes) << _ROW_BITS | rows)
