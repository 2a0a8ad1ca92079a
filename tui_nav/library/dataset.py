"""The splits of a data set, and their class folders, which are its labels."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import Rows
from tui_nav.library.collection import Collection
from tui_nav.search.arrays import spread

_SPLIT_WORDS = "train(ing|val)?|val(id|idation)?|test(ing)?|dev|eval|holdout"
_SPLIT = re.compile(rf"(?<![a-z])(?i:({_SPLIT_WORDS})(set|data)?)(?![a-z])")
_TRAINING = re.compile(r"train(ing)?([ _-]?(set|data|images|\d+))?", re.IGNORECASE)
_FILLER = re.compile(r"set|data|images|[\W\d_]", re.IGNORECASE)
_NO_CLASS = re.compile(r"backups?|bak|originals|unlabell?ed|unsorted", re.IGNORECASE)
_WRAPPERS = {"images", "imgs", "img"}  # as in cat/images/1.jpg
GLANCE = 64  # images that tell whether a library is a data set


class Place(NamedTuple):
    split: str = ""
    label: str | None = None


class Classes(NamedTuple):
    """The images that have a label."""

    rows: Rows
    numbers: Rows  # for each of the rows, a place in `names`
    names: list[str]


class Layout:
    """It looks at the disk, so that one split is known for what it is when it is checked alone."""

    def __init__(self) -> None:
        self._subfolders = cache(_subfolders)
        self._partners = cache(self._find_partners)
        self.place_of = cache(self._find_place)
        self.split_of = cache(self._find_split)

    def label_of(self, file: Path) -> str | None:
        return self.place_of(file.parent).label

    def is_for_training(self, file: Path) -> bool:
        return "train" in self.place_of(file.parent).split.lower()

    def _find_partners(self, folder: Path) -> list[Path]:
        """If the folder is a split, the others beside it."""
        names = self._subfolders(folder.parent) if _SPLIT.search(folder.name) else ()
        return [folder.parent / it for it in names if _are_two_splits(it, folder.name)]

    def _find_split(self, folder: Path) -> Path | None:
        """The nearest at or above the folder, with or without classes. One must be for training."""
        partners = self._partners(folder)
        if partners and any(_stage(it.name) < 0 for it in [folder, *partners]):
            return folder
        return self.split_of(folder.parent) if folder.name else None

    def _find_place(self, folder: Path) -> Place:
        top = self.split_of(folder)
        for split in (it for it in folder.parents if _SPLIT.search(it.name)):
            is_above = top and not split.is_relative_to(top)  # as ~/training is, above a data set
            if not is_above and (label := self._label(split, folder.relative_to(split).parts)):
                return Place(split.name, label)
        return Place()

    def _label(self, split: Path, names: tuple[str, ...]) -> str:
        """The folders below the split, as deep as it has some in common with another split."""
        others = self._partners(split)
        if not others and split.parent.name == split.name:  # archives often unpack as train/train
            others = self._partners(split.parent)
        others = [*others, *(it / it.name for it in others)]
        is_open = _TRAINING.fullmatch(split.name) is not None  # this needs no other split
        label = Path()
        for name in names:
            own = self._subfolders(split / label)
            shared = own & set().union(*(self._subfolders(it / label) for it in others))
            if not (shared or is_open) or (name not in shared and _NO_CLASS.fullmatch(name)):
                break
            label, is_open = label / name, is_open and len(own) == 1
        return "/".join([it for it in label.parts if it.lower() not in _WRAPPERS] or label.parts)


def is_data_set(collection: Collection) -> bool:
    return any(map(Layout().label_of, _glance(collection)))


def has_splits(collection: Collection) -> bool:
    """Whether it holds several, so that a picture could leak from one into another."""
    layout = Layout()
    if not any(layout.split_of(it.parent) for it in _glance(collection)):
        return False
    splits = set(filter(None, map(layout.split_of, folders_of(collection))))
    return any(later_splits(it, splits) for it in splits)


def later_splits(split: Path, splits: Iterable[Path]) -> list[Path]:
    """Those beside it that judge what was learned from it."""
    beside = (it for it in splits if it.parent == split.parent)
    others = (it for it in beside if _are_two_splits(it.name, split.name))
    return sorted(it for it in others if _stage(it.name) > _stage(split.name))


def _glance(collection: Collection) -> list[Path]:
    return list(map(Path, collection.paths(collection.rows[spread(len(collection), GLANCE)])))


def folders_of(collection: Collection) -> dict[Path, Rows]:
    """Each folder that has images, with their rows by name."""
    outline = collection.outline
    own = np.split(outline.rows.astype(np.intp), outline.folder_starts()[1:])
    alive = (rows[collection.alive[rows]] for rows in own)
    return {collection.path(collection.name(it[0])).parent: it for it in alive if len(it)}


def split_by_class(collection: Collection) -> dict[str, dict[str, int]]:
    """For each split of a data set, how many images it has of every class."""
    if not is_data_set(collection):
        return {}
    layout, counts = Layout(), Counter[tuple[str, str]]()
    for folder, rows in folders_of(collection).items():
        split, label = layout.place_of(folder)
        if label:
            counts[split, label] += len(rows)
    splits = sorted({split for split, _ in counts}, key=lambda it: (_stage(it), it))
    classes = dict.fromkeys(label for _, label in counts)
    return {split: {label: counts[split, label] for label in classes} for split in splits}


def _stage(split: str) -> int:
    """Training comes first, and testing last."""
    return ("test" in split.lower()) - ("train" in split.lower())


def classes_of(collection: Collection) -> Classes:
    """For a library that the user calls a data set: without splits, any folder is a class."""
    folders, layout = folders_of(collection), Layout()
    named = {it: _name_as_class(it) for it in folders}
    in_splits = {it: label for it in folders if (label := layout.place_of(it).label)}
    if len(known := set(in_splits.values())) > 1:
        chosen = {it: name for it, name in named.items() if name in known} | in_splits
    elif len(folders) == 1:
        chosen = named
    else:
        root = collection.path(b"")
        chosen = {it: name for it, name in named.items() if it != root and _can_be_class(name)}
    names, numbers = np.unique(list(chosen.values()), return_inverse=True)
    rows = [folders[it] for it in chosen]
    every = np.concatenate([collection.rows[:0], *rows])
    return Classes(every, numbers.repeat(list(map(len, rows))), names.tolist())


def _name_as_class(folder: Path) -> str:
    return folder.parent.name if folder.name.lower() in _WRAPPERS else folder.name


def _can_be_class(name: str) -> bool:
    return not (_NO_CLASS.fullmatch(name) or _SPLIT.fullmatch(name))


def _are_two_splits(first: str, second: str) -> bool:
    """As `train_v2` and `test_v2` are, but not `test_shots` and `test_prints`."""
    one, other = _SPLIT.search(first), _SPLIT.search(second)
    if not one or not other or one[0].lower() == other[0].lower():
        return False
    rests = {_FILLER.sub("", _SPLIT.sub("", it, count=1)).lower() for it in (first, second)}
    return len(rests) == 1


def _subfolders(folder: Path) -> set[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        return {it.name for it in entries if it.is_dir()}
    return set()
