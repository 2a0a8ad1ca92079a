"""One image of a library."""

from __future__ import annotations

import os
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from tui_nav.library.collection import Collection
from tui_nav.library.fields import FIELDS, Field


@dataclass(frozen=True, slots=True, repr=False)
class Entry:
    """A row of a collection. Each of FIELDS is an attribute."""

    collection: Collection
    row: int

    def __repr__(self) -> str:
        return f"<Entry {self.path}>"

    def __fspath__(self) -> str:
        return _path(self.collection, self.row)

    def __getattr__(self, name: str) -> Any:
        if name not in FIELDS:
            raise AttributeError(f"an image has no field {name!r}")
        return FIELDS[name].of(self.collection, self.row)

    @property
    def path(self) -> Path:
        return Path(self)

    @property
    def digest(self) -> bytes:
        """A hash of the file's content."""
        return bytes(self.collection.files["digest"][self.row])


@dataclass(frozen=True, repr=False)
class Match:
    """A search result. Scores reach about 1, and compare only within one search.

    One from a search reads each field from its entry when asked, so that a million cost little.
    A copy or a pickle holds the fields alone, and leaves the collection behind.
    """

    path: Path
    score: float
    width: int
    height: int
    format: str
    bytes: int
    date: datetime  # when the picture was taken, or else the file's date, on the local clock
    color: str  # the mean sRGB color, as `#rrggbb`
    key: str
    # Each of these is None where the file does not say.
    camera: str | None
    lens: str | None
    iso: int | None
    exposure: float | None  # in seconds
    aperture: float | None  # the f-number
    focal_length: float | None  # in millimeters
    gps: tuple[float, float] | None  # degrees north and east
    tags: tuple[str, ...]  # in alphabetical order

    _collection: ClassVar[Collection | None] = None  # set with `_row` by `matches_at`

    def __repr__(self) -> str:
        return f"<Match {self.score:.3f} {self.path}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Match) and (self.score, self.path) == (other.score, other.path)

    def __hash__(self) -> int:
        return hash(os.fspath(self))

    def __fspath__(self) -> str:
        if self._collection is None:
            return os.fspath(self.path)
        return _path(self._collection, self._row)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or (entry := entry_of(self)) is None:
            raise AttributeError(f"a match has no field {name!r}")
        return getattr(entry, name)

    def __reduce__(self) -> tuple[type[Match], tuple[Any, ...]]:
        return Match, tuple(getattr(self, it.name) for it in fields(self))


@dataclass(frozen=True)
class _FromRow:
    """A field of a match that holds no value of its own. `__getattr__` would take twice as long."""

    field: Field

    def __get__(self, match: Match | None, _: type) -> Any:
        if match is None or match._collection is None:
            return self
        return self.field.of(match._collection, match._row)


for _name, _field in FIELDS.items():
    setattr(Match, _name, _FromRow(_field))


def matches_at(collection: Collection, rows: list[int], scores: list[float]) -> list[Match]:
    matches, new, assign = [], object.__new__, object.__setattr__
    for row, score in zip(rows, scores, strict=True):
        match = new(Match)
        assign(match, "_collection", collection)
        assign(match, "_row", row)
        assign(match, "score", score)
        matches.append(match)
    return matches


def entry_of(image: object) -> Entry | None:
    """The row that an image is tied to, if any."""
    if isinstance(image, Match) and image._collection is not None:
        return Entry(image._collection, image._row)
    return image if isinstance(image, Entry) else None


def _path(collection: Collection, row: int) -> str:
    return os.fsdecode(collection.prefix + collection.name(row))
