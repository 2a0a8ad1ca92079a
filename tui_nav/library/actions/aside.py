"""The folder for what is set aside, and what its emptying would lose."""

import os
import shlex
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_nav.errors import ActionError
from tui_nav.library.actions.files import version
from tui_nav.library.check.companions import Companions, DigestOf, has_equal
from tui_nav.library.check.removal import Removal, present_digest
from tui_nav.library.collection import ABSENT, Collection
from tui_nav.library.refresh.paths import locate
from tui_nav.library.refresh.scan import SET_ASIDE_MARK, is_set_aside

_MARK = os.fsdecode(SET_ASIDE_MARK)


class Losses(NamedTuple):
    """What emptying the folder would take away for good."""

    pictures: int  # of which no copy stays
    companions: int  # of the other pictures, without an equal beside a copy that stays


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


def losses(
    collection: Collection,
    leaving: Mapping[Path, Removal | None],
    moving: Iterable[str],
    digest_of: DigestOf,
) -> Losses:
    """`moving` are the real paths of all files that go. A link to one of them is no copy."""
    gone, companions = set(moving), Companions()

    def stays(path: Path) -> bool:
        return os.path.isfile(path) and os.path.realpath(path) not in gone

    last, lone = 0, set()
    for copies in _pictures(collection, leaving):
        if not (staying := list(filter(stays, copies))):
            last += 1
            continue
        theirs = [it for copy in staying for it in companions.of(copy) if stays(it)]
        own = (it for copy in copies if copy in leaving for it in companions.of(copy))
        lone |= {it for it in own if locate(it) in gone and not has_equal(it, theirs, digest_of)}
    return Losses(last, len(lone))


def digests_until_changed() -> DigestOf:
    """For asking again and again: a file is read once, and anew if its status is another."""
    digest_of = cache(lambda path, _: present_digest(path))

    def present(path: Path) -> bytes | None:
        with suppress(OSError):
            return digest_of(path, version(os.path.realpath(path)))
        return None

    return present


def _pictures(collection: Collection, leaving: Mapping[Path, Removal | None]) -> list[list[Path]]:
    """For each picture of which a file leaves, all files that have all that this one has."""
    digests, rows = collection.files["digest"], collection.rows_of(leaving)
    copies = defaultdict[bytes, list[Path]](list)
    for row in collection.rows_with(digests[rows[rows != ABSENT]]).tolist():
        path = collection.path(collection.name(row))
        with suppress(OSError):  # one that has changed since the scan is no copy
            if path.stat().st_mtime_ns == collection.files["mtime"][row]:
                copies[digests[row].tobytes()].append(path)
    for removal in filter(None, leaving.values()):
        if removal.kept:
            copies[removal.digest] += removal.path, removal.kept
    known = {path for paths in copies.values() for path in paths}
    unknown = [[it] for it in leaving if it not in known and not leaving[it] and it.is_file()]
    return [*(paths for paths in copies.values() if leaving.keys() & paths), *unknown]


def broken_links(collection: Collection, leaving: Sequence[Path]) -> int:
    """How many symbolic links stay in the library, and lead to a file that leaves."""
    rows = np.setdiff1d(collection.rows_of(leaving), [ABSENT])
    others = np.setdiff1d(collection.rows_with(collection.files["digest"][rows]), rows)
    links = list(filter(os.path.islink, collection.paths(others)))
    gone = set(map(locate, leaving if links else ()))
    return sum(os.path.realpath(it) in gone for it in links)


def _devices(images: Iterable[Path]) -> set[int]:
    return {it.stat().st_dev for it in {image.parent for image in images} if os.path.isdir(it)}
