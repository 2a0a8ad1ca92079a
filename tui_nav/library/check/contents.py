"""The files of all libraries in a check, sorted by content."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Rows
from tui_nav.library.check.files import Disk, File, Role, related
from tui_nav.library.collection import Collection
from tui_nav.library.entry import Entry
from tui_nav.library.refresh.files import DIGEST_BYTES, STATUS

SAVING = ["width", "height", "format", "quality"]  # the facts that the frames of a burst share


class Side(NamedTuple):
    """Some rows of a library, and what they are in the check."""

    collection: Collection
    rows: Rows
    role: Role


class Contents:
    """Distinct contents are numbered, the most promising first: most pixels, least loss, oldest."""

    def __init__(self, sides: Sequence[Side], disk: Disk) -> None:
        self._sides, self._disk = sides, disk
        side = np.repeat(np.arange(len(sides)), [len(it.rows) for it in sides])
        rows = np.concatenate([it.rows for it in sides])
        facts = np.concatenate([it.collection.facts[it.rows] for it in sides])
        files = np.concatenate([it.collection.files[it.rows] for it in sides])
        pixels = facts["width"].astype(np.int64) * facts["height"]
        best_first = np.lexsort((files["mtime"], ~facts["quality"], -pixels))
        digests = files["digest"][best_first].view(f"S{DIGEST_BYTES}")
        _, firsts, digest_number = np.unique(digests, return_index=True, return_inverse=True)
        content = firsts.argsort().argsort()[digest_number]
        by_content = best_first[content.argsort(kind="stable")]
        self._side, self._rows, self._content = side[by_content], rows[by_content], np.sort(content)
        self._starts = self._content.searchsorted(np.arange(len(firsts) + 1))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def counts(self, *roles: Role) -> NDArray[np.intp]:
        """How many files of each content have one of these roles."""
        return np.bincount(self._content[self._has_role(roles)], minlength=len(self))

    def column(self, name: str, contents: Rows) -> NDArray[Any]:
        """The values of one of a collection's arrays."""
        firsts, like = self._starts[contents], getattr(self._sides[0].collection, name)
        values = np.empty((len(contents), *like.shape[1:]), like.dtype)
        for number, side in enumerate(self._sides):
            is_here = self._side[firsts] == number
            values[is_here] = getattr(side.collection, name)[self._rows[firsts[is_here]]]
        return values

    def of_rows(self, collection: Collection, rows: Rows) -> Rows:
        """The contents of any array of rows of one of the libraries."""
        is_there = np.array([it.collection is collection for it in self._sides])[self._side]
        contents = np.empty(len(collection.alive), np.intp)
        contents[self._rows[is_there]] = self._content[is_there]
        return contents[rows]

    def digests(self, contents: Rows) -> list[bytes]:
        return list(self.column("files", contents)["digest"].tolist())

    def paths(self, contents: Rows, *roles: Role) -> list[Path]:
        """For each, one of its files that has one of these roles."""
        places = np.flatnonzero(self._has_role(roles))
        firsts = places[self._content[places].searchsorted(contents)]
        paths = np.empty(len(contents), object)
        for number, side in enumerate(self._sides):
            is_here = self._side[firsts] == number
            paths[is_here] = side.collection.paths(self._rows[firsts[is_here]])
        return list(map(Path, paths))

    def entry(self, content: int) -> Entry:
        """One of its files."""
        return self._entry(self._starts[content])

    def files(self, content: int) -> list[File]:
        """Those that still have the content, as far as their sizes and dates tell."""
        places = range(self._starts[content], self._starts[content + 1])
        found = (
            unchanged(self._entry(it), self._disk, self._sides[self._side[it]].role)
            for it in places
        )
        return related(list(filter(None, found)))

    def _has_role(self, roles: Sequence[Role]) -> NDArray[np.bool_]:
        return np.asarray(np.array([it.role in roles for it in self._sides])[self._side])

    def _entry(self, place: int) -> Entry:
        return Entry(self._sides[self._side[place]].collection, int(self._rows[place]))


def unchanged(entry: Entry, disk: Disk, role: Role = Role.CHECKED) -> File | None:
    file = disk.file(entry.path, entry.digest, role)
    if file is None:
        return None
    now = file.status.st_size, file.status.st_mtime_ns, file.status.st_ctime_ns
    return file if now == entry.collection.files[entry.row][STATUS].item() else None
