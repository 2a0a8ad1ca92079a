"""A library's files sorted by content, and which of them can still be trusted."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import Rows
from tui_nav.library.collection import Collection
from tui_nav.library.examples import absolute
from tui_nav.library.fields import FIELDS
from tui_nav.library.refresh.files import DIGEST_BYTES, STATUS


class File(NamedTuple):
    path: Path
    size: int
    identity: tuple[int, int]  # device and inode, which all links to a file share
    is_link: bool
    has_links: bool = False  # removing it might leave a link to nothing

    @property
    def place(self) -> Path:
        """Where the name really lies, if the way to it leads through linked folders."""
        return absolute(self.path)


class Contents:
    """The distinct contents among some rows, best first: most pixels, least loss, oldest."""

    def __init__(self, collection: Collection, rows: Rows) -> None:
        self.collection = collection
        facts = collection.facts[rows]
        pixels = facts["width"].astype(np.int64) * facts["height"]
        age = collection.files["mtime"][rows], FIELDS["date"].column(collection, rows)
        rows = rows[np.lexsort((collection.name_sizes[rows], *age, ~facts["quality"], -pixels))]
        digests = collection.files["digest"][rows].view(f"S{DIGEST_BYTES}")
        digests, firsts, content = np.unique(digests, return_index=True, return_inverse=True)
        self._by_content = rows[np.argsort(firsts[content], kind="stable")]
        order = firsts.argsort()
        self.digests, self.counts = digests[order], np.bincount(content)[order]
        self._starts = self.counts.cumsum() - self.counts
        self.rows: Rows = self._by_content[self._starts]
        """One row for each content."""

    def files(self, content: int) -> list[File]:
        """The files that still have this content, under all their names: best first, links last."""
        start = self._starts[content]
        rows = self._by_content[start : start + self.counts[content]].tolist()
        return sorted(filter(None, map(self._unchanged, rows)), key=lambda it: it.is_link)

    def _unchanged(self, row: int) -> File | None:
        path = self.collection.path(self.collection.name(row))
        try:
            status = os.lstat(path)
            if is_link := stat.S_ISLNK(status.st_mode):
                status = os.stat(path)
        except OSError:
            return None
        now = status.st_size, status.st_mtime_ns, status.st_ctime_ns
        if now != self.collection.files[row][STATUS].item():
            return None
        return File(path, status.st_size, (status.st_dev, status.st_ino), is_link)


def distinct(files: list[File]) -> list[File]:
    """Each file under its first name. One with links is kept anyway, so it leads its equals."""
    firsts: dict[tuple[int, int], File] = {}
    for file in files:
        first = firsts.setdefault(file.identity, file)
        if file.is_link and file is not first:
            firsts[file.identity] = first._replace(has_links=True)
    return sorted(firsts.values(), key=lambda it: (it.is_link, not it.has_links))
