"""The labels of a data set: the class folders of its splits."""

import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from tui_nav.library.check.folders import is_disposable_name

_SPLIT = re.compile(
    r"([a-z]+[ _-])?((?P<training>train)(ing)?|val(id|idation)?|test(ing)?|dev|eval|holdout)"
    r"([ _-]?(set|data|images|split|\d+))?",
    re.IGNORECASE,
)


class Labels:
    """It looks at the disk, so that one split is known for what it is when it is checked alone."""

    def __init__(self) -> None:
        self._classes = cache(_classes)
        self._class_folders: dict[Path, Path | None] = {}

    def of(self, file: Path) -> str | None:
        folder = self._class_folder(file.parent)
        return folder.name if folder else None

    def is_for_training(self, file: Path) -> bool:
        folder = self._class_folder(file.parent)
        return folder is not None and _is_training(folder.parent)

    def _class_folder(self, folder: Path) -> Path | None:
        if folder not in self._class_folders:
            way_up = (it for it in (folder, *folder.parents) if _SPLIT.fullmatch(it.parent.name))
            found = (it for it in way_up if it.name in self._classes(it.parent))
            self._class_folders[folder] = next(found, None)
        return self._class_folders[folder]


def _classes(split: Path) -> set[str]:
    """None, unless another split has some of them too, or it is a training set on its own."""
    # Archives often unpack as train/train.
    outer = split.parent if split.parent.name == split.name else split
    siblings = [it for it in _subfolders(outer.parent) if it != outer.name and _SPLIT.fullmatch(it)]
    elsewhere = {
        name
        for it in siblings
        for name in _subfolders(outer.parent / it) | _subfolders(outer.parent / it / it)
    }
    own = _subfolders(split) - {split.name}
    if own.isdisjoint(elsewhere) and not _is_training(split):
        return set()
    return {it for it in own if it in elsewhere or not is_disposable_name(it)}


def _is_training(split: Path) -> bool:
    return bool((match := _SPLIT.fullmatch(split.name)) and match["training"])


def _subfolders(folder: Path) -> set[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        return {it.name for it in entries if it.is_dir()}
    return set()
