"""Which files make up a library: those under a folder, or those in a list."""

from __future__ import annotations

import fnmatch
import os
import re
import stat
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from glob import escape

from tui_nav.imaging.formats import SUFFIXES, missing_extra
from tui_nav.library.refresh.files import Fault, Files

# What NAS boxes, archivers and package managers leave among people's pictures.
LITTER = frozenset(
    b"@eaDir #recycle #snapshot @Recycle @Recently-Snapshot $RECYCLE.BIN __MACOSX node_modules"
    b" lost+found".split()
)
# Folders that macOS shows as one file. Removing a duplicate from inside would break them.
PACKAGES = (b".photoslibrary", b".aplibrary", b".lrdata", b".app")
BATCH = 1024

_LAST_TIME = 2**63 - 1  # nanoseconds; a file may claim any date


def locate(path: str | os.PathLike[str]) -> str:
    """The absolute path as a library spells it: links resolved, except for the file itself."""
    folder, name = os.path.split(path)
    if name in ("", ".", ".."):
        return os.path.realpath(path)
    return os.path.join(os.path.realpath(folder), name)


@dataclass
class Scanned:
    """A part of a scan."""

    names: list[bytes] = field(default_factory=list)
    statuses: list[int] = field(default_factory=list)
    failures: dict[bytes, Fault] = field(default_factory=dict)
    lacking: dict[bytes, str] = field(default_factory=dict)  # the extra that each of these needs

    def add(self, name: bytes, status_of: Callable[[], os.stat_result], extra: str | None) -> None:
        try:
            status = status_of()
        except OSError as error:
            self.fail(name, error)
            return
        if not stat.S_ISREG(status.st_mode):
            self.failures[name] = Fault("not a regular file")
        elif extra:
            self.lacking[name] = extra
        else:
            self.names.append(name)
            mtime = status.st_mtime_ns
            mtime = mtime if -_LAST_TIME < mtime < _LAST_TIME else 0
            self.statuses += status.st_size, mtime, status.st_ctime_ns

    def fail(self, name: bytes, error: OSError) -> None:
        dangles = isinstance(error, FileNotFoundError) and os.path.islink(error.filename)
        self.failures[name] = Fault("a link to nothing" if dangles else str(error.strerror).lower())

    def files(self) -> Files:
        return Files.of(self.names, self.statuses)


@dataclass(frozen=True)
class Source:
    root: bytes  # absolute, without links
    listed: tuple[bytes, ...] | None = None  # names under the root; None takes all that are there
    exclude: tuple[str, ...] = ()
    hidden: bool = False

    @classmethod
    def of_files(cls, paths: Iterable[str | os.PathLike[str]], exclude: tuple[str, ...]) -> Source:
        """The root is the deepest folder that holds them all."""
        located = sorted({os.fsencode(locate(path)) for path in paths if not os.path.isdir(path)})
        ends = [os.path.dirname(path) for path in located[:1] + located[-1:]]
        root = os.path.commonpath(ends or [os.getcwdb()])
        prefix = os.path.join(root, b"")
        return cls(root, tuple(path.removeprefix(prefix) for path in located), exclude)

    def scan(self) -> Iterator[Scanned]:
        return self._walk() if self.listed is None else self._look_up(self.listed)

    def _walk(self) -> Iterator[Scanned]:
        part, seen = Scanned(), set()
        # Real folders go first, so that one which is also linked to keeps its own name.
        folders, links = deque([b""]), deque[bytes]()
        while folders or links:
            prefix = (folders or links).popleft()
            try:
                path = os.path.join(self.root, prefix)
                status = os.stat(path)
                if (identity := (status.st_dev, status.st_ino)) in seen:
                    continue
                seen.add(identity)
                inner = []
                with os.scandir(path) as entries:
                    for entry in entries:
                        if self._sort_out(entry, prefix, part):
                            inner.append((prefix + entry.name + b"/", entry.is_symlink()))
                        elif len(part.names) >= BATCH:
                            yield part
                            part = Scanned()
                for name, is_link in sorted(inner):
                    (links if is_link else folders).append(name)
            except OSError as error:
                part.fail(prefix.rstrip(b"/"), error)
        yield part

    def _sort_out(self, entry: os.DirEntry[bytes], prefix: bytes, part: Scanned) -> bool:
        """Add a picture file to `part`. Returns whether the entry is a folder to go into."""
        own = entry.name
        if own[0] == ord(".") and (not self.hidden or own.startswith(b"._")):
            return False
        if self.exclude and self._excluded(prefix + own):
            return False
        if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
            return own not in LITTER and not own.endswith(PACKAGES)
        if (suffix := own[own.rfind(b".") :].lower()) in self._extras:
            part.add(prefix + own, entry.stat, self._extras[suffix])
        return False

    def _look_up(self, names: Iterable[bytes]) -> Iterator[Scanned]:
        part = Scanned()
        for name in names:
            path, own = os.path.join(self.root, name), os.path.basename(name)
            suffix = own[own.rfind(b".") :].lower()
            if own.startswith(b"._") or (self.exclude and self._excluded(name)):
                continue
            # A list from `find` also names other files, but never missing ones.
            if suffix in self._extras or not os.path.lexists(path):
                part.add(name, partial(os.stat, path), self._extras.get(suffix))
            if len(part.names) >= BATCH:
                yield part
                part = Scanned()
        yield part

    @cached_property
    def _extras(self) -> dict[bytes, str | None]:
        """The suffixes of pictures, each with the extra that it lacks."""
        return {suffix.encode(): missing_extra(suffix) for suffix in SUFFIXES}

    def _excluded(self, name: bytes) -> bool:
        return self._exclusion.match(f"/{os.fsdecode(name)}/") is not None

    @cached_property
    def _exclusion(self) -> re.Pattern[str]:
        """A glob may match any run of whole names in the path."""
        root = os.path.join(os.fsdecode(self.root), "")
        patterns = [f"*/{glob.removeprefix('./').strip('/')}/*" for glob in self.exclude]
        for glob in self.exclude:  # it may also be a path from the current folder, as completed
            if "/" in glob and (path := locate(glob.rstrip("/") or "/")).startswith(root):
                inner = path.removeprefix(root)
                patterns += f"/{inner}/*", f"/{escape(inner)}/*"
        return re.compile("|".join(map(fnmatch.translate, patterns)))
