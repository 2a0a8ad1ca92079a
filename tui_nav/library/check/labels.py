"""The labels of a data set: the class folders of its splits."""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

_SPLIT_WORDS = "train(ing|val)?|val(id|idation)?|test(ing)?|dev|eval|holdout"
_SPLIT = re.compile(rf"(?<![a-z])(?i:({_SPLIT_WORDS})(set|data)?)(?![a-z])")
_TRAINING = re.compile(r"train(ing)?([ _-]?(set|data|images|\d+))?", re.IGNORECASE)
_FILLER = re.compile(r"set|data|images|[\W\d_]", re.IGNORECASE)
_NO_CLASS = re.compile(r"backups?|bak|originals|unlabell?ed|unsorted", re.IGNORECASE)


class Labels:
    """It looks at the disk, so that one split is known for what it is when it is checked alone."""

    def __init__(self) -> None:
        self._subfolders = cache(_subfolders)
        self._place_of = cache(self._find_place)

    def of(self, file: Path) -> str | None:
        return self._place_of(file.parent)[1]

    def is_for_training(self, file: Path) -> bool:
        return "train" in self._place_of(file.parent)[0].lower()

    def _find_place(self, folder: Path) -> tuple[str, str | None]:
        """The name of its split, and its label."""
        for split in (it for it in folder.parents if _SPLIT.search(it.name)):
            if label := self._label(split, folder.relative_to(split).parts):
                return split.name, label
        return "", None

    def _label(self, split: Path, names: tuple[str, ...]) -> str:
        """The folders below the split, as deep as it has some in common with another split."""
        # Archives often unpack as train/train.
        outer = split.parent if split.parent.name == split.name else split
        siblings = self._subfolders(outer.parent)
        others = [outer.parent / it for it in siblings if _are_two_splits(it, outer.name)]
        others += [it / it.name for it in others]
        is_open = _TRAINING.fullmatch(split.name) is not None  # this needs no other split
        label = Path()
        for name in names:
            own = self._subfolders(split / label)
            shared = own & set().union(*(self._subfolders(it / label) for it in others))
            if not (shared or is_open) or (name not in shared and _NO_CLASS.fullmatch(name)):
                break
            label, is_open = label / name, is_open and len(own) == 1
        return "/".join(label.parts)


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
