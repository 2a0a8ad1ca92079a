"""The names of one content as they are on disk now, and which of them are really one file."""

import os
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import IntFlag
from functools import cache
from pathlib import Path

from tui_nav.library.check.removal import Footprint

_SECOND = 10**9


class Role(IntFlag):
    CHECKED = 1
    AGAINST = 2
    KEEP = 4


@dataclass(frozen=True)
class File:
    path: Path
    place: Path  # where the name really lies, if the way to it leads through linked folders
    digest: bytes
    role: Role
    status: os.stat_result
    link_status: os.stat_result | None  # its own, if it is a symbolic link
    is_named: bool = False  # it belongs to a library of `against` or `keep`, under some name
    is_seen_twice: bool = False  # removing it might take another of the names along

    @property
    def identity(self) -> tuple[int, int]:
        """All links to a file share it."""
        return self.status.st_dev, self.status.st_ino

    @property
    def real(self) -> Path:
        """Where its bytes lie."""
        return self.path.resolve() if self.link_status else self.place

    @property
    def footprint(self) -> Footprint:
        own = self.link_status or self.status
        return Footprint((own.st_dev, own.st_ino), own.st_nlink, own.st_size)


class Disk:
    """Looks files up. Each folder is resolved once."""

    def __init__(self) -> None:
        self._real = cache(lambda folder: Path(os.path.realpath(folder)))

    def file(self, path: Path, digest: bytes, role: Role = Role.CHECKED) -> File | None:
        try:
            own = os.lstat(path)
            status, link_status = (os.stat(path), own) if stat.S_ISLNK(own.st_mode) else (own, None)
        except OSError:
            return None
        real = self._real(folder := path.parent)
        return File(
            path, path if real == folder else real / path.name, digest, role, status, link_status
        )


def related(files: list[File]) -> list[File]:
    """The names of one content, each knowing what the others mean for it."""
    if len(files) < 2 and all(it.role == Role.CHECKED for it in files):
        return files
    named = {it.place for it in files if it.role != Role.CHECKED}
    entries = {it.place: it.link_status or it.status for it in files}
    entries |= {it.real: it.status for it in files if it.link_status}
    twice = {*_seen_through_one_device(entries), *_seen_through_two_devices(entries)}
    return [
        replace(it, is_named=it.place in named, is_seen_twice=it.place in twice) for it in files
    ]


def distinct(files: Iterable[File]) -> list[File]:
    """Each file under its first name."""
    firsts: dict[tuple[int, int], File] = {}
    for file in files:
        firsts.setdefault(file.identity, file)
    return list(firsts.values())


def _seen_through_one_device(entries: Mapping[Path, os.stat_result]) -> Iterator[Path]:
    """A bind mount shows more names than the file has, or one folder twice."""
    names = defaultdict(list)
    for path, status in entries.items():
        names[status.st_dev, status.st_ino].append(path)
    for paths in names.values():
        if len(paths) > 1 and len(paths) > min(
            entries[paths[0]].st_nlink, len(set(map(_entry, paths)))
        ):
            yield from paths


def _entry(path: Path) -> tuple[object, ...]:
    try:
        folder = os.stat(path.parent)
    except OSError:
        return ()
    return folder.st_dev, folder.st_ino, path.name.casefold()


def _seen_through_two_devices(entries: Mapping[Path, os.stat_result]) -> Iterator[Path]:
    """A union mount or a share passes on a file's ctime, which no copy can have."""
    by_time: dict[object, set[int]] = defaultdict(set)
    blurred = {it.st_mtime_ns // _SECOND for it in entries.values() if _has_blurred_times(it)}

    def time(status: os.stat_result) -> object:
        second = status.st_mtime_ns // _SECOND
        return second if second in blurred else (status.st_mtime_ns, status.st_ctime_ns)

    for status in entries.values():
        by_time[time(status)].add(status.st_dev)
    return (path for path, status in entries.items() if len(by_time[time(status)]) > 1)


def _has_blurred_times(status: os.stat_result) -> bool:
    """sshfs and its like, which have no disk of their own, tell whole seconds and no true ctime."""
    return os.major(status.st_dev) == 0 and status.st_ctime_ns % _SECOND == 0
