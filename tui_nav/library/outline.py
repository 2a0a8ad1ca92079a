"""All rows by name, as people expect it, and the tree of folders that lies in that order."""

from __future__ import annotations

import os
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Rows

NameOf = Callable[[int], bytes]

_DIGITS = re.compile(r"([0-9]+)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_FILE, _FOLDER, _BEYOND = "\1", "\2", "\3"  # a folder's own files come before its subfolders


class Span(NamedTuple):
    """The places in an outline of all that is under a folder."""

    start: int
    stop: int


class Outline(NamedTuple):
    """Each array has a place for each row, also for those of files that have gone."""

    rows: NDArray[np.int32]
    depths: NDArray[np.int32]  # how many folders the name has
    shared: NDArray[np.int32]  # how many of them the name before it has too

    def span(self, folder: bytes, name_of: NameOf) -> Span:
        """`folder` ends with a slash, or is empty for the root."""
        start = _folder_key(folder)

        def place(key: str) -> int:
            return bisect_left(self.rows, key, key=lambda row: _key(name_of(row)))

        return Span(place(start), place(start + _BEYOND))

    def children(self, span: Span, depth: int) -> Rows:
        """Where each subfolder of a folder starts. Each reaches to the next, or the span's end."""
        within = slice(*span)
        is_first = (self.shared[within] <= depth) & (self.depths[within] > depth)
        return span.start + np.flatnonzero(is_first)

    def folder_starts(self) -> Rows:
        """Where the own files of each folder start."""
        is_first = self.shared < self.depths
        is_first[:1] = True
        return np.flatnonzero(is_first)

    def including(self, names: Sequence[bytes], name_of: NameOf) -> Outline:
        """With further rows, which have these names. `name_of` need only know the present ones."""
        known = len(self.rows)
        keys = list(map(_key, names))
        order = sorted(range(len(keys)), key=keys.__getitem__)
        key_of = cache(lambda row: _key(name_of(row)))
        places = np.array([bisect_left(self.rows, keys[it], key=key_of) for it in order], np.intp)
        rows = np.insert(self.rows, places, np.array(order, np.int32) + known)
        depths = np.insert(self.depths, places, [names[it].count(b"/") for it in order])
        shared = np.insert(self.shared, places, 0)

        places += np.arange(len(places))
        changed = np.union1d(places, places + 1)
        changed = changed[(changed > 0) & (changed < len(rows))]

        def folder(row: int) -> bytes:
            return (name_of(row) if row < known else names[row - known]).rpartition(b"/")[0]

        pairs = (map(folder, rows[it].tolist()) for it in (changed - 1, changed))
        shared[changed] = list(map(_shared_depth, *pairs))
        return Outline(rows, depths, shared)


NO_OUTLINE = Outline(*np.zeros((3, 0), np.int32))


@lru_cache(maxsize=1)
def _shared_depth(one: bytes, other: bytes) -> int:
    common = os.path.commonpath([one, other])
    return common.count(b"/") + 1 if common else 0


def _key(name: bytes) -> str:
    own = name.rfind(b"/") + 1
    return _folder_key(name[:own]) + _FILE + _natural(name[own:])


@lru_cache(maxsize=1024)
def _folder_key(folder: bytes) -> str:
    return "".join(f"{_FOLDER}{_natural(it)}\0" for it in folder.split(b"/")[:-1])


def _natural(name: bytes) -> str:
    """Numbers go by value, and `a.jpg` before `a (1).jpg`. Case and accents only break ties."""
    text = os.fsdecode(name)
    plain = text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    pieces = _DIGITS.split(plain.casefold().replace(".", "\1"))
    for at in range(1, len(pieces), 2):
        digits = pieces[at].lstrip("0")
        pieces[at] = f"0{chr(len(digits) + 1)}{digits}"
    return f"{''.join(pieces)}\0{text}"
