"""The tree of folders, with the images that pass the filter. Only what is on screen is named."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Rows
from tui_nav.frozen import frozen_unique
from tui_nav.library.api import Library, Query, Span

ROOT = b""  # any other folder is its path from there, with a slash at the end
FEW_LINES = 20  # whole levels are open by themselves, as long as they take no more


def parent_of(folder: bytes) -> bytes:
    """Of a folder or a file."""
    return folder[: folder.rfind(b"/", 0, -1) + 1]


def above(folder: bytes) -> Iterator[bytes]:
    while folder:
        yield (folder := parent_of(folder))


class Folder(NamedTuple):
    path: bytes
    name: str
    depth: int
    images: int  # with those of its subfolders
    is_open: bool | None  # None: it has no subfolder


class Folders:
    """Those that hold an image that passes."""

    def __init__(self, library: Library, passing: NDArray[np.bool_]) -> None:
        self.passing = passing
        self.root_name = library.root.name or "/"
        self._collection = collection = library.collection
        self.span = cache(partial(collection.outline.span, name_of=collection.name))
        self._before = np.zeros(len(passing) + 1, np.int32)  # images, before each place
        passing.take(collection.outline.rows).cumsum(out=self._before[1:])

    def count(self, span: Span) -> int:
        return int(self._before[span.stop] - self._before[span.start])

    def nearest(self, folder: bytes) -> bytes:
        """The folder, or if it has no image left, the nearest above it that has."""
        return next((it for it in (folder, *above(folder)) if self.count(self.span(it))), ROOT)

    def children(self, span: Span, depth: int) -> Rows:
        """A line for each subfolder: its span's start and stop, and its depth."""
        starts = self._collection.outline.children(span, depth)
        stops = np.append(starts, span.stop)[1:]
        lines = np.column_stack([starts, stops, np.full_like(starts, depth + 1)])
        return np.asarray(lines[self._before[stops] > self._before[starts]])

    def path(self, start: int, depth: int) -> bytes:
        if not depth:
            return ROOT
        name = self._collection.name(self._collection.outline.rows[start])
        return b"/".join([*name.split(b"/")[:depth], b""])

    def tree(self, chosen: bytes, unfolded: Mapping[bytes, bool]) -> FolderTree:
        """`unfolded` holds what the user has opened or closed."""
        states = dict.fromkeys(self._first_levels(), True) | dict(unfolded)
        states |= dict.fromkeys([ROOT, *above(chosen)], True)
        opened = {it for it in states if all(states.get(each) for each in (it, *above(it)))}
        lines = np.concatenate(
            [
                [(*self.span(ROOT), 0)],
                *(self.children(self.span(it), it.count(b"/")) for it in opened),
            ]
        )
        lines = lines[np.lexsort((lines[:, 2], lines[:, 0]))]
        is_chosen = (lines[:, 0] == self.span(chosen).start) & (lines[:, 2] == chosen.count(b"/"))
        return FolderTree(self, lines, frozenset(opened), int(is_chosen.argmax()))

    def _first_levels(self) -> Iterator[bytes]:
        level, total = np.array([(*self.span(ROOT), 0)]), 1
        while len(level):
            lines = level.tolist()
            level = np.concatenate([self.children(Span(*span), depth) for *span, depth in lines])
            total += len(level)
            if total > FEW_LINES:
                return
            yield from (self.path(start, depth) for start, _, depth in lines)


_last: WeakKeyDictionary[Library, Folders] = WeakKeyDictionary()


def folders_of(library: Library, filter: str) -> Folders:
    """The library hands out the same mask until another would be right."""
    passing = library.search(Query(filter=filter)).mask
    if library not in _last or _last[library].passing is not passing:
        _last[library] = Folders(library, passing)
    return _last[library]


@frozen_unique
class FolderTree:
    """The lines of the side pane."""

    folders: Folders
    lines: Rows  # as `Folders.children` gives them
    opened: frozenset[bytes]
    cursor: int

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, line: int) -> Folder:
        start, stop, depth = self.lines[line].tolist()
        folders, span = self.folders, Span(start, stop)
        path = folders.path(start, depth)
        name = os.fsdecode(path.split(b"/")[-2]) if path else folders.root_name
        is_open = path in self.opened if len(folders.children(span, depth)) else None
        return Folder(path, name, depth, folders.count(span), is_open)
