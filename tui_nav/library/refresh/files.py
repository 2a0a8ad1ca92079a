"""Files as a table, cheap enough to hold a million of."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from tui_nav.descriptor import Records, Rows
from tui_nav.frozen import frozen

DIGEST_BYTES = 16
LARGEST = 2**63 - 1  # that can be stored; a file may claim any date or inode
FILE = np.dtype(
    [
        ("id", "<u8"),  # a hash of the name
        ("size", "<i8"),
        ("mtime", "<i8"),
        ("ctime", "<i8"),
        ("inode", "<i8"),
        ("digest", f"V{DIGEST_BYTES}"),  # a hash of the content, once it is known
        ("sidecars", "<u8"),  # changes with them; 0 without any
        ("date", "<i8"),  # from a sidecar or the name, or NO_DATE
    ]
)
STATUS = ["size", "mtime", "ctime"]
SEEN = [*STATUS, "inode"]  # all that a scan learns of a file

_SUFFIX = re.compile(
    rb"(\.[a-z]{3,4})(?!_original)(?:[?&#;].*|[:!@%_-][^.]*|\.\d+)\Z"  # not ExifTool's backups
    rb"|(\.\d?[a-z][\w~]{0,12})\Z",
    re.DOTALL,
)

name_id = xxh3_64_intdigest


def inode_of(status: os.stat_result) -> int:
    return status.st_ino & LARGEST


def content_keys(digests: NDArray[np.void]) -> NDArray[np.uint64]:
    """Half of each digest, which tells as many pictures apart as a library can hold."""
    return np.array(digests[:, None].view(np.uint64)[:, 0])


class Fault(NamedTuple):
    """Why a file gave no picture."""

    reason: str
    is_damaged: bool = False  # there is evidence that its content is
    is_unread: bool = False  # nothing is known of it, and another try may do better


@dataclass
class Skipped:
    """Videos, pictures in formats that are not read, and those that need a missing extra."""

    suffixes: dict[str, int] = field(default_factory=dict)  # how many files have each
    extras: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return sum(self.suffixes.values())

    def __str__(self) -> str:
        commonest = sorted(self.suffixes.items(), key=lambda it: (-it[1], it[0]))
        return ", ".join(f"{count:,} {suffix or 'without a suffix'}" for suffix, count in commonest)

    def add(self, name: bytes, extra: str | None) -> None:
        suffix = os.fsdecode(suffix_of(os.path.basename(name)))
        self.suffixes[suffix] = self.suffixes.get(suffix, 0) + 1
        if extra and extra not in self.extras:
            self.extras = sorted([*self.extras, extra])


def suffix_of(name: bytes) -> bytes:
    """In lower case, and without what a download may have appended: `.JPG?x=1` is `.jpg`."""
    found = _SUFFIX.search(name.lower())
    return found[1] or found[2] if found else b""


@frozen
class Files:
    """Names are paths relative to the library's root, as the file system spells them."""

    names: list[bytes] = field(default_factory=list)
    records: Records = field(default_factory=lambda: np.zeros(0, FILE))

    @classmethod
    def of(cls, names: list[bytes], statuses: Sequence[int]) -> Files:
        """`statuses` holds the SEEN values of one file after the other."""
        records = np.zeros(len(names), FILE)
        records["id"] = np.fromiter(map(name_id, names), np.uint64, len(names))
        for place, column in enumerate(SEEN):
            records[column] = statuses[place :: len(SEEN)]
        return cls(names, records)

    @classmethod
    def join(cls, tables: Iterable[Files]) -> Files:
        tables = [cls(), *tables]
        names = [name for table in tables for name in table.names]
        return cls(names, np.concatenate([table.records for table in tables]))

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, choice: Rows | NDArray[np.bool_] | slice) -> Files:
        if isinstance(choice, slice):
            return Files(self.names[choice], self.records[choice])
        rows = np.flatnonzero(choice) if choice.dtype == bool else choice
        return Files([self.names[row] for row in rows.tolist()], self.records.take(rows))

    def sorted(self) -> Files:
        return self[np.array(sorted(range(len(self)), key=self.names.__getitem__), np.intp)]
