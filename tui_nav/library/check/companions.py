"""What belongs to a picture outside its file: sidecars, annotations, a Live Photo's video, tags."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tui_nav.imaging.formats import SUFFIXES
from tui_nav.library.refresh.files import suffix_of

DigestOf = Callable[[Path], bytes | None]

COMMENTS = ".comments"  # gThumb keeps its sidecars there

_USERS_ATTRIBUTE = re.compile(r"user\..*(tags|comment|rating)", re.IGNORECASE)
# Takeout names the sidecar of `a(1).jpg` as `a.jpg(1).json`, and cuts long names short.
_NUMBERED_SIDECAR = re.compile(r"(.+?)(\.\w+)((?:\.[\w-]+)?)(\(\d+\))\.json\Z")
_TAKEOUT_LENGTH = 46
_APPLES_EDITS = re.compile(r"\Aimg_o(?=\d+\.aae\Z)")
# Data sets keep their annotations in a tree beside that of the pictures.
_PICTURE_TREES = "images", "jpegimages", "imgs", "img"
_ANNOTATION_TREES = "labels", "annotations", "Annotations"


class _Listing(NamedTuple):
    pictures: int
    others: dict[str, list[str]]  # their names, by the picture's name or stem that they start with


class Companions:
    """Any other file counts that starts with the picture's name, with or without its suffix."""

    def __init__(self) -> None:
        self._listing = cache(_listing)
        self._homes = cache(lambda folder: [it for it in _homes(folder) if it.is_dir()])

    def of(self, picture: Path) -> list[Path]:
        name = picture.name.casefold()
        starts = {name, picture.stem.casefold(), name[:_TAKEOUT_LENGTH]}
        return [
            home / it
            for home in self._homes(picture.parent)
            for start in starts
            for it in self._listing(home).others.get(start, ())
        ]

    def pictures_in(self, folder: Path) -> int:
        return self._listing(folder).pictures

    def are_all_with(self, kept: Path, *, of: Path, digest_of: DigestOf) -> bool:
        """Whether `kept` has an equal of each companion of the other picture."""
        return _attributes(of) <= _attributes(kept) and all(
            has_equal(own, self.of(kept), digest_of) for own in self.of(of)
        )


def has_equal(companion: Path, among: Iterable[Path], digest_of: DigestOf) -> bool:
    alike = (it for it in among if it.suffix.lower() == companion.suffix.lower())
    return any(it == companion or None is not digest_of(companion) == digest_of(it) for it in alike)


def picture_trees(folder: Path) -> Iterator[Path]:
    """The folders, from this one up, that may have a tree of annotations beside them."""
    return (it for it in (folder, *folder.parents) if it.name.lower() in _PICTURE_TREES)


def _homes(folder: Path) -> Iterator[Path]:
    """Where the companions of a folder's pictures may lie."""
    yield from (folder, folder / COMMENTS)
    for tree in picture_trees(folder):
        yield from (tree.with_name(it) / folder.relative_to(tree) for it in _ANNOTATION_TREES)


def _listing(folder: Path) -> _Listing:
    pictures, others = 0, defaultdict(list)
    with suppress(OSError):
        for name in os.listdir(folder):
            if os.fsdecode(suffix_of(os.fsencode(name))) in SUFFIXES:
                pictures += 1
            else:
                for owner in _owners(name.casefold()):
                    others[owner].append(name)
    return _Listing(pictures, others)


def _owners(name: str) -> list[str]:
    """The names or stems of the pictures that a file may belong to. A whole name excludes stems."""
    name = _APPLES_EDITS.sub("img_", _NUMBERED_SIDECAR.sub(r"\1\4\2\3.json", name))
    starts = [name[: dot.start()] for dot in re.finditer(r"\.", name)]
    return [it for it in starts if os.path.splitext(it)[1] in SUFFIXES] or starts


def _attributes(path: Path) -> set[tuple[str, bytes]]:
    try:
        names = filter(_USERS_ATTRIBUTE.match, os.listxattr(path))
        return {(it, os.getxattr(path, it)) for it in names}
    except (OSError, AttributeError):  # not on this file system, or not on Linux
        return set()
