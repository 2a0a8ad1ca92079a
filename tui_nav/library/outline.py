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
from tui_nav.search.arrays import CHUNK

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
        keys = [key for at in range(0, len(names), CHUNK) for key in _keys(names[at : at + CHUNK])]
        order = sorted(range(len(keys)), key=keys.__getitem__)
        key_of = cache(lambda row: _key(name_of(row)))
        places = np.array([bisect_left(self.rows, keys[it], key=key_of) for it in order], np.intp)
        rows = np.insert(self.rows, places, np.array(order, np.int32) + known)
        depths = np.insert(self.depths, places, [names[it].count(b"/") for it in order])
        shared = np.insert(self.shared, places, 0)

        places += np.arange(len(places))
        is_new = np.zeros(len(rows), bool)
        is_new[places] = True
        changed = np.flatnonzero(is_new[1:] | is_new[:-1]) + 1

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
    return _keys([name])[0]


def _keys(names: Sequence[bytes]) -> list[str]:
    parted = [name.rpartition(b"/") for name in names]
    return [
        f"{_folder_key(folder + slash)}{_FILE}{own}"
        for (folder, slash, _), own in zip(parted, _natural([it[2] for it in parted]), strict=True)
    ]


@lru_cache(maxsize=1024)
def _folder_key(folder: bytes) -> str:
    return "".join(f"{_FOLDER}{it}\0" for it in _natural(folder.split(b"/"))[:-1])


def _natural(names: Sequence[bytes]) -> list[str]:
    """Numbers go by value, and `a.jpg` before `a (1).jpg`. Case and accents only break ties."""
    text = os.fsdecode(b"\0".join(names))
    plain = text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    pieces = _DIGITS.split(plain.casefold().replace(".", "\1"))
    numbers = (it.lstrip("0") for it in pieces[1::2])
    pieces[1::2] = [f"0{chr(len(digits) + 1)}{digits}" for digits in numbers]
    return list(map("\0".join, zip("".join(pieces).split("\0"), text.split("\0"), strict=True)))
