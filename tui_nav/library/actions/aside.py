"""The folder for what is set aside, and what its emptying would lose."""

import os
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path

import numpy as np

from tui_nav.errors import ActionError
from tui_nav.library.check.removal import Removal
from tui_nav.library.collection import ABSENT, Collection
from tui_nav.library.refresh.scan import SET_ASIDE_MARK, is_set_aside, locate

_MARK = os.fsdecode(SET_ASIDE_MARK)


def usual_folder(root: Path, images: Sequence[Path]) -> Path:
    """Beside the library. Where that is another disk or not ours, as near to it as can be."""
    folders = {os.path.realpath(it) for it in {image.parent for image in images}}
    common, devices = Path(os.path.commonpath(folders or [root])), _devices(images)
    ending = f"set-aside-{date.today()}"
    choices = [
        path
        for it in (root, common)
        for path in (it.parent / f"{it.name}-{ending}", it / f".{ending}")
    ]
    fit = (
        it for it in choices if os.access(it.parent, os.W_OK) and it.parent.stat().st_dev in devices
    )
    folder = next(fit, choices[0])
    numbered = (Path(f"{folder}-{it}") if it > 1 else folder for it in count(1))
    return next(it for it in numbered if not os.path.lexists(it))


def require_fit(folder: str, images: Sequence[Path]) -> None:
    """It must hold nothing else: it will not be scanned, and the user is told how to remove it."""
    if os.path.lexists(folder) and not is_set_aside(os.fsencode(folder)):
        raise ActionError("That folder exists. Setting aside takes a new one.")
    devices = _devices(images)
    if devices and os.stat(nearest_existing(folder)).st_dev not in devices:
        raise ActionError("That is on another file system. Choose another folder, or move them.")


def make(folder: str) -> None:
    """For its owner alone, since the folders that guarded the pictures stay behind."""
    if not is_set_aside(os.fsencode(folder)):
        os.makedirs(folder, mode=0o700)
        Path(folder, _MARK).touch()


def unmark_if_empty(folder: str) -> None:
    with suppress(OSError):
        if os.listdir(folder) == [_MARK]:
            Path(folder, _MARK).unlink()


def emptying_command(folder: str) -> str:
    return f"rm -r {shlex.quote(folder)}"


def nearest_existing(path: str) -> str:
    return path if os.path.lexists(path) else nearest_existing(os.path.dirname(path))


def last_copies(collection: Collection, leaving: Mapping[Path, Removal | None]) -> int:
    """Of how many pictures no copy would stay. A link to a file that leaves is none."""
    gone = set(map(locate, leaving))

    def stays(path: Path) -> bool:
        return os.path.isfile(path) and os.path.realpath(path) not in gone

    digests, rows = collection.files["digest"], collection.rows_of(leaving)
    others = defaultdict[bytes, list[Path]](list)
    for row in collection.rows_with(digests[rows[rows != ABSENT]]).tolist():
        path, copies = collection.path(collection.name(row)), others[digests[row].tobytes()]
        with suppress(OSError):  # one that has changed since the scan is no copy
            if path.stat().st_mtime_ns == collection.files["mtime"][row]:
                copies.append(path)
    for removal in filter(None, leaving.values()):
        if removal.kept and removal.digest in others:
            others[removal.digest].append(removal.kept)
    return sum(not any(map(stays, paths)) for paths in others.values())


def broken_links(collection: Collection, leaving: Sequence[Path]) -> int:
    """How many symbolic links stay in the library, and lead to a file that leaves."""
    rows = np.setdiff1d(collection.rows_of(leaving), [ABSENT])
    others = np.setdiff1d(collection.rows_with(collection.files["digest"][rows]), rows)
    links = list(filter(os.path.islink, collection.paths(others)))
    gone = set(map(locate, leaving if links else ()))
    return sum(os.path.realpath(it) in gone for it in links)


def _devices(images: Iterable[Path]) -> set[int]:
    return {it.stat().st_dev for it in {image.parent for image in images} if os.path.isdir(it)}
