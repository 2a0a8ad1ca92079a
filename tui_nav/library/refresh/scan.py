"""Listing the pictures of a source, and passing by the folders that hold none of the user's."""

from __future__ import annotations

import errno
import os
import stat
from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from tui_nav.errors import PictureError
from tui_nav.imaging.files import read_file
from tui_nav.imaging.formats import SUFFIXES, UNREAD_SUFFIXES, missing_extra
from tui_nav.library.refresh.files import LARGEST, Fault, Files, inode_of, suffix_of
from tui_nav.library.refresh.sidecars import SIDECAR_SUFFIXES, Sidecars, match_sidecars
from tui_nav.library.refresh.source import Exclusion, Source

# What NAS boxes, archivers and package managers leave among people's pictures.
LITTER = frozenset(
    b"@eaDir #recycle #snapshot @Recycle @Recently-Snapshot $RECYCLE.BIN __MACOSX node_modules"
    b" lost+found".split()
)
# Folders that macOS shows as one file. Removing a duplicate from inside would break them.
PACKAGES = (b".photoslibrary", b".aplibrary", b".lrdata", b".app")
SET_ASIDE_MARK = b".tui-nav-set-aside"  # a file in each folder of what was set aside
CHUNK_FILES = 1024

_LEADS_NOWHERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP)


def scan(source: Source) -> Iterator[Scanned]:
    return _Scan(source).run()


def takes_in(source: Source, folder: str) -> bool:
    """Whether a scan of the root goes into this folder under it."""
    name = os.path.relpath(os.fsencode(folder), source.root)
    way = accumulate(name.split(b"/"), os.path.join, initial=source.root)
    if any(is_set_aside(it) for it in way if it != source.root):
        return False
    return not Exclusion(source, b"").covers(name) and all(
        _is_ordinary_folder(own) and not _is_hidden(own, source) for own in name.split(b"/")
    )


def is_set_aside(folder: bytes) -> bool:
    return os.access(os.path.join(folder, SET_ASIDE_MARK), os.F_OK)


@dataclass
class Scanned:
    """A chunk of a scan."""

    names: list[bytes] = field(default_factory=list)
    statuses: list[int] = field(default_factory=list)
    failures: dict[bytes, Fault] = field(default_factory=dict)
    skipped: dict[bytes, str | None] = field(default_factory=dict)  # with the extra that is needed
    sidecars: Sidecars = field(default_factory=dict)  # also of pictures in earlier chunks

    def add(self, name: bytes, status_of: Callable[[], os.stat_result], extra: str | None) -> None:
        try:
            status = status_of()
        except OSError as error:
            if error.errno in _LEADS_NOWHERE and os.path.islink(error.filename):
                self.failures[name] = Fault("a link to nothing")
            else:
                self.fail(name, error)
            return
        if not stat.S_ISREG(status.st_mode):
            self.failures[name] = Fault("not a regular file")
        elif extra:
            self.skipped[name] = extra
        else:
            self.names.append(name)
            mtime = status.st_mtime_ns
            mtime = mtime if -LARGEST < mtime < LARGEST else 0
            self.statuses += status.st_size, mtime, status.st_ctime_ns, inode_of(status)

    def fail(self, name: bytes, error: OSError) -> None:
        self.failures[name] = Fault(str(error.strerror).lower(), is_unread=True)

    def files(self) -> Files:
        return Files.of(self.names, self.statuses)


class _Folder(NamedTuple):
    prefix: bytes  # of the names in it
    real: bytes  # its path without links
    exclusion: Exclusion
    above: Mapping[tuple[int, int, int], bytes]  # the way to it, by device, inode and ctime


class _Listing(NamedTuple):
    pictures: list[bytes]  # as the library names them
    others: list[bytes]  # as their folder does


class _Scan:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._chunk = Scanned()
        # The suffixes of pictures, each with the extra that it lacks.
        self._extras = {suffix.encode(): missing_extra(suffix) for suffix in SUFFIXES}
        self._unread = {suffix.encode() for suffix in UNREAD_SUFFIXES}
        # Real folders go first, so that one which is also linked to keeps its own name.
        self._folders, self._links = deque[_Folder](), deque[_Folder]()

    def run(self) -> Iterator[Scanned]:
        source = self._source
        if source.listed is None:
            yield from self._walk([b""], taken=())
        else:
            yield from self._look_up_all(source.listed)
            if source.folders:
                yield from self._walk(source.folders, frozenset(source.listed))
        yield self._chunk

    def _look_up_all(self, listed: Iterable[bytes]) -> Iterator[Scanned]:
        exclusion, by_folder = Exclusion(self._source, b""), defaultdict(list)
        for name in listed:
            if not exclusion.covers(name):
                self._look_up(name)
                by_folder[name[: name.rfind(b"/") + 1]].append(name)
            if len(self._chunk.names) >= CHUNK_FILES:
                yield self._take_chunk()
        for prefix, names in by_folder.items():
            with suppress(OSError):
                self._match_sidecars(prefix, names, os.listdir(self._path(prefix)))

    def _walk(self, prefixes: Iterable[bytes], taken: Container[bytes]) -> Iterator[Scanned]:
        self._start_from(prefixes)
        # Folders are told apart by their real paths. Inodes would not do: over NFS, all btrfs
        # subvolumes have the same.
        seen = set()
        while self._folders or self._links:
            folder = (self._folders or self._links).popleft()
            if folder.real not in seen:
                seen.add(folder.real)
                try:
                    yield from self._read(folder, taken)
                except OSError as error:
                    self._chunk.fail(folder.prefix.rstrip(b"/"), error)

    def _take_chunk(self) -> Scanned:
        chunk, self._chunk = self._chunk, Scanned()
        return chunk

    def _path(self, name: bytes) -> bytes:
        return os.path.join(self._source.root, name)

    def _look_up(self, name: bytes) -> None:
        path, own = self._path(name), os.path.basename(name)
        if own.startswith(b"._"):
            return
        if self._take(name, own, partial(os.stat, path)):
            return
        try:  # A list from `find` names other files too. One without a suffix may be a folder.
            os.stat(path, follow_symlinks=b"." not in own)
        except OSError as error:
            self._chunk.fail(name, error)

    def _take(self, name: bytes, own: bytes, status_of: Callable[[], os.stat_result]) -> bool:
        """Add the file to the chunk, if it is a picture or a video."""
        last = own[own.rfind(b".") :].lower()
        if last in self._extras:
            self._chunk.add(name, status_of, self._extras[last])
        elif last in self._unread:
            self._chunk.skipped[name] = None
        elif last[1:].isalpha() or not self._is_misnamed_picture(name, own):
            return False
        elif b"/." in b"/" + name:
            self._chunk.skipped[name] = None  # Git LFS and the like keep their stores there.
        else:
            self._chunk.add(name, status_of, None)
        return True

    def _is_misnamed_picture(self, name: bytes, own: bytes) -> bool:
        """Without a suffix, or with more after it."""
        if (suffix := suffix_of(own)) and suffix not in self._extras:
            return False
        from tui_nav.imaging.signatures import HEAD_BYTES, starts_like_picture

        try:
            path = self._path(name)
            return os.path.isfile(path) and starts_like_picture(read_file(path, HEAD_BYTES)[0])
        except PictureError:
            return False

    def _match_sidecars(self, prefix: bytes, pictures: list[bytes], others: list[bytes]) -> None:
        sidecars = [prefix + it for it in others if it.lower().endswith(SIDECAR_SUFFIXES)]
        self._chunk.sidecars |= match_sidecars(pictures, sidecars)

    def _start_from(self, prefixes: Iterable[bytes]) -> None:
        """Each is scanned as if it alone were the library, unless it lies in another of them."""
        outer: bytes | None = None
        for prefix in sorted(prefixes):
            if outer is None or not prefix.startswith(outer):
                outer, exclusion = prefix, Exclusion(self._source, prefix)
            elif exclusion.covers(prefix.rstrip(b"/")):
                continue
            path = os.path.normpath(self._path(prefix))
            real = os.path.realpath(path)
            queue = self._folders if real == path else self._links
            queue.append(_Folder(prefix, real, exclusion, {}))

    def _read(self, folder: _Folder, taken: Container[bytes]) -> Iterator[Scanned]:
        path = self._path(folder.prefix)
        if folder.prefix and is_set_aside(path):
            return
        status = os.stat(path)
        identity = status.st_dev, status.st_ino, status.st_ctime_ns
        # A file server that follows links for us shows a loop as real folders, without end.
        if (same := folder.above.get(identity)) and set(os.listdir(same)) == set(os.listdir(path)):
            return
        inner = []
        files = _Listing([], [])
        with os.scandir(path) as entries:
            for entry in entries:
                if self._sort_out(entry, folder, taken, files):
                    inner.append((entry.name + b"/", entry.is_symlink()))
                elif len(self._chunk.names) >= CHUNK_FILES:
                    yield self._take_chunk()
        self._match_sidecars(folder.prefix, *files)
        above = {**folder.above, identity: path}
        for own, is_link in sorted(inner):
            real = os.path.join(folder.real, own[:-1])
            real, queue = (
                (os.path.realpath(real), self._links) if is_link else (real, self._folders)
            )
            queue.append(_Folder(folder.prefix + own, real, folder.exclusion, above))

    def _sort_out(
        self, entry: os.DirEntry[bytes], folder: _Folder, taken: Container[bytes], files: _Listing
    ) -> bool:
        """Add a picture file to the chunk. Returns whether the entry is a folder to go into."""
        own = entry.name
        if _is_hidden(own, self._source):
            return False
        name = folder.prefix + own
        if folder.exclusion.covers(name) or name in taken:
            return False
        try:
            if entry.is_dir():
                return _is_ordinary_folder(own)
        except OSError as error:
            if error.errno not in _LEADS_NOWHERE:  # it may be a folder full of pictures
                self._chunk.fail(name, error)
                return False
        if self._take(name, own, entry.stat):
            files.pictures.append(name)
        else:
            files.others.append(own)
        return False


def _is_ordinary_folder(name: bytes) -> bool:
    return name not in LITTER and not name.endswith(PACKAGES)


def _is_hidden(name: bytes, source: Source) -> bool:
    """What starts with `._` is a resource fork, even to those who ask for hidden files."""
    return name.startswith(b"._" if source.hidden else b".")
