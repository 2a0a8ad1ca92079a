"""A library at one moment: unchanging arrays with a row for each image."""

from __future__ import annotations

import copy
import os
from bisect import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import field, replace
from functools import cache, cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tui_nav.color import LAB_BINS
from tui_nav.descriptor import FACTS, NO_DATE, QUANTILES, TEXTS, Floats, Records, Rows
from tui_nav.frozen import frozen_unique
from tui_nav.library.names import folded_columns
from tui_nav.library.outline import Outline
from tui_nav.library.refresh.files import Fault, Files, Skipped, content_keys, name_id
from tui_nav.library.texts import Texts
from tui_nav.parts import SUBJECT_PART, Part
from tui_nav.search.arrays import CHUNK, among
from tui_nav.search.diagram import GRAY_TINT
from tui_nav.search.hunt import layout_vectors
from tui_nav.search.look import Projection
from tui_nav.search.subject import SubjectSpace
from tui_nav.search.tree import ColorTree, Values

At = int | slice | Rows
Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]
PicturesOf = Callable[[Sequence[bytes]], Records]
T = TypeVar("T")

ABSENT = -1
TEXT_NAMES = TEXTS.names or ()
_APART = "settings", "created", "edited", *TEXT_NAMES
_SMALL_FACTS = np.dtype([(name, FACTS[name]) for name in FACTS.names or () if name not in _APART])


@frozen_unique
class Collection:
    """Rows of files that have changed or gone stay in the arrays; `alive` leaves them out."""

    root: bytes
    tree: ColorTree
    projection: Projection
    sorted_rows: int  # so many rows are in the order of their names; later arrivals follow
    alive: Mask

    names: Bytes  # each ends with a zero byte
    name_sizes: NDArray[np.uint16]
    folded: Bytes  # the names as the filter searches them
    folded_sizes: NDArray[np.uint16]
    is_in_side_folder: Mask  # in a backup, the downloads or the like
    outline: Outline
    files: Records  # FILE
    facts: Records  # FACTS, less those that follow here
    dates: NDArray[np.int64]  # when taken, as far as anything tells, or NO_DATE
    settings: Records  # SETTINGS
    texts: Mapping[str, Texts]  # for each of TEXTS
    medians: Values  # (n, 3), in the tree's channels
    leaves: NDArray[np.int32]
    vectors: Floats
    layouts: Floats
    lab: Bytes
    rgb: Bytes
    miniatures: Bytes
    modes: Records  # MODE
    has: Records  # a field for each part: whether the row has its current version
    parts: Mapping[str, NDArray[Any]]  # those made on demand; a row counts only if it `has` it

    failures: Mapping[bytes, Fault] = field(default_factory=dict)  # by name
    skipped: Skipped = field(default_factory=Skipped)
    listed: Sequence[bytes] | None = None  # the names of a list as it was given, with its folders
    memory: dict[object, Any] = field(default_factory=dict, init=False)  # see `remembered`

    def __len__(self) -> int:
        return int(np.count_nonzero(self.alive))

    @cached_property
    def rows(self) -> Rows:
        return np.flatnonzero(self.alive)

    @cached_property
    def prefix(self) -> bytes:
        """What makes a name an absolute path."""
        return os.path.join(self.root, b"")

    def name(self, row: int) -> bytes:
        return self.names[self._name_starts[row] : self._name_starts[row + 1] - 1].tobytes()

    def table(self, rows: Rows) -> Files:
        names = self.names.tobytes().split(b"\0")
        return Files([names[row] for row in rows.tolist()], self.files[rows])

    def paths(self, rows: Rows, prefix: str | None = None) -> list[str]:
        """Absolute, or after another prefix. This is many times as quick as one by one."""
        before = b"\0" + (self.prefix if prefix is None else os.fsencode(prefix))
        paths = []
        for some in (rows[at : at + CHUNK] for at in range(0, len(rows), CHUNK)):
            sizes = self.name_sizes[some].astype(np.intp)
            shifts = np.repeat(self._name_starts[some] - sizes.cumsum() + sizes, sizes)
            names = self.names[shifts + np.arange(len(shifts))][:-1].tobytes()
            paths += os.fsdecode(before + names.replace(b"\0", before)).split("\0")[1:]
        return paths

    def path(self, name: bytes) -> Path:
        return Path(os.fsdecode(self.prefix + name))

    def rows_of_ids(self, ids: NDArray[np.uint64]) -> Rows:
        """The row of each file, or ABSENT."""
        if not len(ids) or not len(self):
            return np.full(len(ids), ABSENT)
        known, rows = self._by_id
        places = known.searchsorted(ids).clip(max=len(rows) - 1)
        return np.where(known[places] == ids, rows[places], ABSENT)

    def rows_of(self, paths: Iterable[Path]) -> Rows:
        """The row of each absolute path, or ABSENT."""
        ids = [name_id(os.fsencode(path).removeprefix(self.prefix)) for path in paths]
        return self.rows_of_ids(np.array(ids, np.uint64))

    def rows_of_files(self, files: Records) -> Rows:
        """The row of each file of another collection, or ABSENT if it has gone or changed."""
        rows = self.rows_of_ids(files["id"])
        found = np.flatnonzero(rows != ABSENT)
        rows[found[self.files["digest"][rows[found]] != files["digest"][found]]] = ABSENT
        return rows

    def rows_with(self, digests: NDArray[np.void]) -> Rows:
        """The rows that have any of these contents."""
        rows = among(content_keys(self.files["digest"]), content_keys(digests))
        return rows[self.alive[rows]]

    def without(self, rows: list[int]) -> Collection:
        """As if a scan had found that these files are gone."""
        alive = self.alive.copy()
        alive[rows] = False
        return replace(self, alive=alive, files=self.files.view())

    def with_part(self, part: Part, rows: Rows, pictures_of: PicturesOf) -> Collection:
        """This, with a part for more rows. The two share all but the mask of who has what."""
        has = self.has.copy()
        for start in range(0, len(rows), CHUNK):
            some = rows[start : start + CHUNK]
            pictures = pictures_of(self.files["digest"][some].tolist())
            self.parts[part.name][some] = pictures[part.name]
            has[part.name][some] = pictures["has"][part.name]
        after = copy.copy(self)
        vars(after).update(has=has)
        vars(after).pop("subjects", None)
        return after

    def by_name(self, rows: Rows) -> Rows:
        """By the bytes of the names. `outline` has the order that people expect."""
        return rows[np.argsort(self._name_ranks[rows], kind="stable")]

    @cached_property
    def subjects(self) -> SubjectSpace:
        name = SUBJECT_PART.name
        return SubjectSpace(self.parts[name], self.alive & self.has[name], self.vectors)

    @cached_property
    def is_gray(self) -> Mask:
        return np.asarray(self.alive & (self.facts["tint"] <= GRAY_TINT))

    @cached_property
    def region_sizes(self) -> NDArray[np.intp]:
        counts = np.bincount(self.leaves[self.alive], minlength=len(self.tree.nodes))
        before = np.concatenate([[0], counts.cumsum()])
        return np.asarray(before[self.tree.nodes["end"]] - before[:-1])

    @cached_property
    def _name_starts(self) -> NDArray[np.intp]:
        return np.concatenate([[0], self.name_sizes.cumsum(dtype=np.intp)])

    @cached_property
    def _by_id(self) -> tuple[NDArray[np.uint64], Rows]:
        ids = self.files["id"][self.rows]
        order = ids.argsort()
        return ids[order], self.rows[order]

    @cached_property
    def _name_ranks(self) -> NDArray[np.float64]:
        """Later arrivals get fractions, which place them among the sorted rows."""
        ranks = np.arange(len(self.alive), dtype=float)
        later = sorted(range(self.sorted_rows, len(ranks)), key=self.name)
        for place, row in enumerate(later):
            after = bisect(range(self.sorted_rows), self.name(row), key=self.name)
            ranks[row] = after - 1 + (place + 1) / (len(later) + 1)
        return ranks


def remembered(derive: Callable[[Collection], T]) -> Callable[[Collection], T]:
    """Derive it once for a collection, and for those that differ from it only by `with_part`."""

    @wraps(derive)
    def recall(collection: Collection) -> T:
        if derive not in collection.memory:
            collection.memory[derive] = derive(collection)
        value: T = collection.memory[derive]
        return value

    return recall


def file_columns(files: Files) -> dict[str, NDArray[Any]]:
    return {
        "names": np.frombuffer(b"\0".join([*files.names, b""]), np.uint8),
        "name_sizes": np.fromiter(map(len, files.names), np.uint16, len(files)) + 1,
        **folded_columns(files.names),
        "is_in_side_folder": _in_side_folders(files.names),
        "files": files.records,
    }


def _in_side_folders(names: list[bytes]) -> Mask:
    if not names:  # the patterns take a millisecond to load
        return np.zeros(0, bool)
    from tui_nav.library.check.folders import is_side_name

    is_aside = cache(lambda name: is_side_name(os.fsdecode(name)))
    is_side_folder = cache(lambda folder: any(map(is_aside, folder.split(b"/"))))
    return np.array([is_side_folder(it.rpartition(b"/")[0]) for it in names])


def best_dates(facts: Records, files: Records) -> NDArray[np.int64]:
    """The content's own, or else the file's, and only then a date of editing."""
    is_outdated = facts["created"] == 0
    dates = np.where(is_outdated, facts["taken"], facts["created"])
    for others in files["date"], np.where(is_outdated, NO_DATE, facts["edited"]):
        dates = np.where(dates == NO_DATE, others, dates)
    return dates


def picture_columns(descriptors: Records, projection: Projection) -> dict[str, NDArray[Any]]:
    medians = descriptors["quantiles"][:, :, QUANTILES // 2]
    facts = descriptors["facts"]
    return {
        "facts": facts[list(_SMALL_FACTS.names or ())].astype(_SMALL_FACTS),
        "settings": facts["settings"],
        "medians": np.column_stack([medians, descriptors["lightness"]]),
        "vectors": projection(descriptors),
        "layouts": layout_vectors(descriptors["layout"]),
        "lab": descriptors["look"][:, :LAB_BINS],
        "rgb": descriptors["rgb"],
        "miniatures": descriptors["miniature"],
        "modes": descriptors["mode"],
    }
