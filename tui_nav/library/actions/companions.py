"""Which files go along with a picture, and where to."""

import os
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from tui_nav.imaging.formats import SUFFIXES
from tui_nav.library.check.companions import COMMENTS, Companions, picture_trees
from tui_nav.library.refresh.files import suffix_of

# A check fears for every file that has the picture's name. But report.pdf is no part of report.png.
_SIDECARS = frozenset({".xmp", ".aae", ".json", ".pp3", ".dop", ".on1"})
_OF_ANY_USE = frozenset({".mov", ".txt", ".caption", ".xml"})  # so the name must be just the same
_CARRIED = _SIDECARS | _OF_ANY_USE
_OTHER_OWNERS = frozenset(
    {".mp4", ".m4v", ".avi", ".mkv", ".mts", ".webm", ".wav", ".mp3", ".psb", ".xcf", ".svg"}
)


class Luggage:
    def __init__(self, alone: Container[str]) -> None:
        """The pictures that go `alone` carry nothing."""
        self._alone = alone
        self._namesakes = cache(Companions().of)
        self._owners = cache(self._owners_in)
        self._claims, self._parallel = cache(_claims_in), cache(_parallel_folders)
        self._real: Callable[[str], str] = cache(os.path.realpath)

    def of(self, picture: str) -> list[str]:
        """One of each name, since they may come to lie in one folder."""
        path, by_name = Path(picture), dict[str, str]()
        for file in self._namesakes(path):
            if picture not in self._alone and self._is_carried(file, path):
                by_name.setdefault(file.name, str(file))
        return sorted(by_name.values())

    def left_by(self, picture: str) -> set[str]:
        """The other files of its name."""
        return set(map(str, self._namesakes(Path(picture)))).difference(self.of(picture))

    def is_needed(self, companion: str, pictures: Iterable[str], leaving: Container[str]) -> bool:
        """Whether it also belongs to a file that stays, or lies in a tree that others may share."""
        if self._real(home := os.path.dirname(companion)) != home:
            return True
        folders = {it for picture in pictures for it in self._parallel(Path(picture).parent)}
        owners = [it for folder in folders for it in self._owners(folder)[companion]]
        if any(it not in leaving for it in owners):
            return True
        if any(companion.casefold().startswith(f"{it.casefold()}.") for it in owners):
            return False
        others = (other for it in owners for other in self.left_by(it))
        return any(Path(it).suffix.lower() in _OTHER_OWNERS for it in others)

    def _is_carried(self, file: Path, picture: Path) -> bool:
        suffix, stem = file.suffix.lower(), file.stem.casefold()
        if suffix not in _CARRIED or file.parent == picture.parent / COMMENTS or not file.is_file():
            return False
        if stem == picture.stem.casefold():
            return True
        if stem == picture.name.casefold():
            return suffix != ".mov"
        # a.edit.xmp is not a.jpg's if there is an a.edit.jpg.
        return suffix in _SIDECARS and stem not in self._claims(picture.parent)

    def _owners_in(self, folder: str) -> dict[str, list[str]]:
        owners = defaultdict(list)
        with suppress(OSError):
            for name in os.listdir(folder):
                if os.fsdecode(suffix_of(os.fsencode(name))) in SUFFIXES:
                    for companion in self.of(picture := os.path.join(folder, name)):
                        owners[companion].append(picture)
        return owners


def folder_for(companion: str, picture: str, home: str) -> str:
    """Beside its picture, or from one data set's `labels` into those of the same, or a new one."""
    here, there = os.path.dirname(companion), Path(home)
    if here == os.path.dirname(picture) or not (tree := next(picture_trees(there), None)):
        return home
    name = Path(here).relative_to(os.path.commonpath([here, picture])).parts[0]
    annotations = tree.with_name(name)
    if tree.exists() and not annotations.is_dir():
        return home
    return str(annotations / there.relative_to(tree))


def _parallel_folders(folder: Path) -> set[str]:
    """With itself. `images` and `JPEGImages` may lie side by side, and share their annotations."""
    folders = {str(folder)}
    for tree in picture_trees(folder):
        with suppress(OSError):
            trees = (it for it in tree.parent.iterdir() if it in picture_trees(it))
            folders |= {str(it / folder.relative_to(tree)) for it in trees}
    return folders


def _claims_in(folder: Path) -> set[str]:
    """The names and stems of the files that may have sidecars of their own."""
    with suppress(OSError):
        names = [os.path.splitext(it.casefold()) for it in os.listdir(folder)]
        return {it for stem, end in names if end not in _CARRIED for it in (stem, stem + end)}
    return set()
