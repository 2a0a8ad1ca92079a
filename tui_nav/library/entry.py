"""One image of a library."""

import os
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

from tui_nav.color import to_hex
from tui_nav.descriptor import NO_DATE
from tui_nav.imaging.formats import FORMATS
from tui_nav.library.collection import Collection


@dataclass(frozen=True, slots=True, repr=False)
class Entry:
    collection: Collection
    row: int

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.path}>"

    def __fspath__(self) -> str:
        return os.fsdecode(self.collection.prefix + self.collection.name(self.row))

    @property
    def path(self) -> Path:
        return Path(self)

    @property
    def width(self) -> int:
        return int(self._facts["width"])

    @property
    def height(self) -> int:
        return int(self._facts["height"])

    @property
    def format(self) -> str:
        return FORMATS[int(self._facts["format"])]

    @property
    def digest(self) -> bytes:
        """A hash of the file's content."""
        return bytes(self.collection.files["digest"][self.row])

    @property
    def bytes(self) -> int:
        return int(self.collection.files["size"][self.row])

    @property
    def date(self) -> datetime:
        """When the picture was taken, or else the file's date, on the local clock."""
        if (taken := int(self._facts["taken"])) != NO_DATE:
            return datetime(1970, 1, 1) + timedelta(seconds=taken)
        return datetime.fromtimestamp(int(self.collection.files["mtime"][self.row]) // 10**9)

    @property
    def color(self) -> str:
        """The mean sRGB color, as `#rrggbb`."""
        return to_hex(self._facts["color"])

    @property
    def key(self) -> str:
        return self.collection.tree.key(int(self.collection.leaves[self.row]))

    @property
    def _facts(self) -> np.void:
        facts: np.void = self.collection.facts[self.row]
        return facts


@dataclass(frozen=True, slots=True, repr=False)
class Match(Entry):
    """A search result. Scores reach about 1, and compare only within one search."""

    score: float

    def __repr__(self) -> str:
        return f"<Match {self.score:.3f} {self.path}>"
