"""What the names of files and folders say about how much their owner cares for them."""

import os
import re
from collections.abc import Container
from functools import lru_cache
from pathlib import Path

from tui_nav.library.refresh.scan import LITTER, PACKAGES


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])({pattern})(?![a-z])", re.IGNORECASE)


_DISPOSABLE = re.compile(
    _words("bak|bkp|trash(es)?|tmp|temp|downloads?|recycled?|deleted").pattern
    + r"|back[ _-]?up|\A\.|\Acaches?\Z"
    + r"|sicherung|sauvegarde|papierkorb|corbeille|papelera|cestino|lixeira|prullenbak",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"[ _-]\d\d?\Z")
_UNSORTED = _words(
    "old|unsorted|inbox|incoming|import(s|ed)?|misc|dcim|takeout|desktop|new folder|mirror"
)
_COPIED = re.compile(
    _words("copy|copies|kopie|copie|copia|duplicates?|dupes?").pattern + r"|\(\d+\)\Z|~\d*\Z",
    re.IGNORECASE,
)


def _is_disposable_name(name: str) -> bool:
    return bool(_DISPOSABLE.search(name)) or os.fsencode(name) in LITTER


def _is_unsorted_name(name: str) -> bool:
    return bool(_UNSORTED.search(name) or _COPIED.search(name))


def is_side_name(name: str) -> bool:
    """Whether a folder of this name is disposable or unsorted."""
    return _is_disposable_name(name) or _is_unsorted_name(name)


@lru_cache(maxsize=4096)
def is_disposable(folder: Path, root: Path) -> bool:
    return any(map(_is_disposable_name, _names_below(root, folder)))


@lru_cache(maxsize=4096)
def is_unsorted(folder: Path, root: Path) -> bool:
    return any(map(_is_unsorted_name, _names_below(root, folder)))


def is_named_as_copy(file: Path, stems: Container[str]) -> bool:
    """`stems` are those of its copies, which tell `IMG_1 2` from `Rome 2`."""
    plain = _NUMBERED.sub("", file.stem)
    return _COPIED.search(file.stem) is not None or (plain != file.stem and plain in stems)


def is_in_package(file: Path) -> bool:
    """A Photos library, for one, breaks if a file is taken out of it."""
    path = os.fsencode(file).lower()
    return any(suffix + b"/" in path for suffix in PACKAGES)


def _names_below(root: Path, folder: Path) -> tuple[str, ...]:
    """Where the library itself lies tells none of its files from another."""
    return folder.relative_to(os.path.commonpath([root, folder])).parts
