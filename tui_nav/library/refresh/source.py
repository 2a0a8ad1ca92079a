"""What a library is opened on: a folder or a list, and the globs that leave files out."""

from __future__ import annotations

import fnmatch
import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import field
from functools import cached_property
from glob import escape

from tui_nav.errors import FolderError
from tui_nav.frozen import frozen
from tui_nav.library.refresh.paths import StrPath, folders_above, locate, meant


@frozen
class Source:
    root: bytes  # absolute, without links
    listed: tuple[bytes, ...] | None = None  # files under the root; None takes all that are there
    exclude: tuple[str, ...] = ()
    hidden: bool = False
    folders: tuple[bytes, ...] = ()  # listed too; each ends with a slash, and the root is empty
    given: tuple[bytes, ...] | None = field(default=None, compare=False)  # both, as they came

    @classmethod
    def of(
        cls, images: StrPath | Iterable[StrPath], exclude: Iterable[str] = (), hidden: bool = False
    ) -> Source:
        """A folder, or a list of files and folders, whose root is the deepest that holds all."""
        if isinstance(images, str | os.PathLike):
            return cls(_opened(meant(images)), None, tuple(exclude), hidden)
        paths = dict.fromkeys(os.fsencode(locate(meant(path))) for path in images)
        named = set(filter(os.path.isdir, paths))
        files = sorted(paths.keys() - named)
        # A link inside another listed folder, as `find` prints it, stays a link in that folder.
        real = {
            it: os.path.realpath(it) if named.isdisjoint(folders_above(it)) else it for it in named
        }
        folders = sorted(set(real.values()))
        ends = [os.path.dirname(path) for path in files[:1] + files[-1:]]
        root = os.path.commonpath(ends + folders or [os.getcwdb()])
        prefix = os.path.join(root, b"")
        return cls(
            root,
            tuple(path.removeprefix(prefix) for path in files),
            tuple(exclude),
            hidden,
            tuple(os.path.join(path, b"").removeprefix(prefix) for path in folders),
            tuple(
                (os.path.join(real[it], b"") if it in real else it).removeprefix(prefix)
                for it in paths
            ),
        )


def _opened(folder: str) -> bytes:
    try:
        os.scandir(folder).close()
    except OSError as error:
        cause = str(error.strerror).lower()
        raise FolderError(f"cannot open {folder}: {cause}. Name a folder of images.") from error
    return os.fsencode(os.path.realpath(folder))


class Exclusion:
    """Globs that leave out what lies under one folder. Each may match any run of whole names."""

    def __init__(self, source: Source, prefix: bytes) -> None:
        self._globs = source.exclude
        self._prefix = prefix
        self._folder = os.fsdecode(os.path.join(source.root, prefix))

    def covers(self, name: bytes) -> bool:
        if not self._globs:
            return False
        inner = os.fsdecode(name.removeprefix(self._prefix))
        return self._pattern.match(_composed(f"/{inner}/")) is not None

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        patterns = [f"*/{glob.removeprefix('./').strip('/')}/*" for glob in self._globs]
        for glob in self._globs:  # it may also be a path from the current folder, as completed
            if "/" in glob and (path := locate(meant(glob.rstrip("/") or "/"))).startswith(
                self._folder
            ):
                inner = path.removeprefix(self._folder)
                patterns += f"/{inner}/*", f"/{escape(inner)}/*"
        return re.compile("|".join(fnmatch.translate(_composed(it)) for it in patterns))


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
