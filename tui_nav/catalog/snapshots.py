"""The folder of snapshots: array files that are derived from the catalog and replaced whole.

The user may keep files of their own in it, so nothing is touched unless it is plainly ours.
"""

import os
import re
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from tui_nav.catalog.arrayfile import ArrayFile, ArrayWriter
from tui_nav.catalog.location import CATALOG

PREFIX = "tui-nav-"
# Every list of paths and every choice of --exclude is a library, so these are not kept forever.
PASSING_PREFIX = f"{PREFIX}passing-"
MOST_PASSING = 16
ABANDONED_SECONDS = 600

_OURS = re.compile(rf"({PREFIX}|{PASSING_PREFIX})[0-9a-f]{{32}}\.(snapshot|tail|spares|part)")
_NAMED_BY_FORMAT_1 = re.compile(r"(passing-)?[0-9a-f]{32}\.(snapshot|tail)")


class SnapshotFolder:
    def __init__(self, catalog_folder: Path) -> None:
        self.folder = catalog_folder / "snapshots"

    def paths(self) -> list[Path]:
        """Of all our files, including unfinished ones and those of catalog format 1."""
        return [path for path in self.folder.glob("*") if self._is_ours(path.name)]

    def open(self, name: str) -> ArrayFile | None:
        try:
            file = (self.folder / name).open("rb")
        except OSError:
            return None
        return _owning(file, ArrayFile.read(file))

    def write(self, name: str | None, fill: Callable[[ArrayWriter], dict[str, Any]]) -> ArrayFile:
        """Write what `fill` appends, with the notes that it returns. No name, no trace on disk."""
        with CATALOG.writing_in(self.folder.parent):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft = self.folder / f"{PREFIX}{os.urandom(16).hex()}.part"
            file = os.fdopen(os.open(draft, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600), "w+b")
            try:
                if name is None:
                    draft.unlink(missing_ok=True)
                writer = ArrayWriter(file)
                written = writer.finish(fill(writer))
                if name is not None:
                    os.fsync(file.fileno())
                    with suppress(FileNotFoundError):  # another run is forgetting or tidying
                        draft.replace(self.folder / name)
                        self._tidy()
            except BaseException:
                draft.unlink(missing_ok=True)
                with suppress(OSError):
                    file.close()
                raise
        _owning(file, written)
        return written

    def remove(self, name: str) -> None:
        with CATALOG.writing_in(self.folder.parent):
            (self.folder / name).unlink(missing_ok=True)

    def _is_ours(self, name: str) -> bool:
        if _NAMED_BY_FORMAT_1.fullmatch(name):  # anyone might choose such a name
            return self.open(name) is not None
        return _OURS.fullmatch(name) is not None

    def _tidy(self) -> None:
        passing = []
        for path in sorted(self.paths(), key=os.path.getmtime):
            is_abandoned = (
                path.suffix == ".part" and time.time() - path.stat().st_mtime > ABANDONED_SECONDS
            )
            if is_abandoned or not path.name.startswith(PREFIX):
                path.unlink()
            elif path.name.startswith(PASSING_PREFIX):
                passing.append(path)
        for path in passing[:-MOST_PASSING]:
            path.unlink()


def _owning(file: IO[bytes], owner: ArrayFile | None) -> ArrayFile | None:
    """Close the file along with its owner."""
    if owner is None:
        file.close()
    else:
        weakref.finalize(owner, file.close)
    return owner
