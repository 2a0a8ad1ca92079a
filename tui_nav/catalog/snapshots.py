"""The folder of snapshots: array files that are derived from the catalog and replaced whole."""

import os
import tempfile
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from tui_nav.catalog.arrayfile import ArrayFile, ArrayWriter
from tui_nav.catalog.location import writing_in

# Every list of paths and every choice of --exclude is a library, so these are not kept forever.
PASSING_PREFIX = "passing-"
MOST_PASSING = 16
ABANDONED_SECONDS = 600


class Snapshots:
    def __init__(self, catalog_folder: Path) -> None:
        self.folder = catalog_folder / "snapshots"

    def names(self) -> list[str]:
        """Of all but those that are being written."""
        self._tidy()
        return [path.name for path in self.folder.glob("*") if path.suffix != ".part"]

    def open(self, name: str) -> ArrayFile | None:
        try:
            file = (self.folder / name).open("rb")
        except OSError:
            return None
        return _owning(file, ArrayFile.read(file))

    def write(self, name: str | None, fill: Callable[[ArrayWriter], dict[str, Any]]) -> ArrayFile:
        """Write what `fill` appends, with the notes that it returns. No name, no trace on disk."""
        with writing_in(self.folder.parent):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            handle, temporary = tempfile.mkstemp(".part", dir=self.folder)
            file = os.fdopen(handle, "w+b")
            try:
                if name is None:
                    os.remove(temporary)
                writer = ArrayWriter(file)
                written = writer.finish(fill(writer))
                if name is not None:
                    os.fsync(handle)
                    os.replace(temporary, self.folder / name)
                    self._tidy()
            except BaseException:
                Path(temporary).unlink(missing_ok=True)
                with suppress(OSError):
                    file.close()
                raise
        _owning(file, written)
        return written

    def remove(self, name: str) -> None:
        with writing_in(self.folder.parent):
            (self.folder / name).unlink(missing_ok=True)

    def _tidy(self) -> None:
        with suppress(FileNotFoundError):  # another run is tidying too
            for path in self.folder.glob("*.part"):
                if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                    path.unlink()
            passing = sorted(self.folder.glob(f"{PASSING_PREFIX}*"), key=os.path.getmtime)
            for path in passing[:-MOST_PASSING]:
                path.unlink()


def _owning(file: IO[bytes], owner: ArrayFile | None) -> ArrayFile | None:
    """Close the file along with its owner."""
    if owner is None:
        file.close()
    else:
        weakref.finalize(owner, file.close)
    return owner
