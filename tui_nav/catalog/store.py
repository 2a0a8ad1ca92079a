"""What is known about files (by path) and pictures (by content), across all of a user's folders."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tui_nav.catalog.database import Database
from tui_nav.catalog.snapshots import SnapshotFolder
from tui_nav.descriptor import Records
from tui_nav.errors import DamagedCatalogError
from tui_nav.parts import (
    DAMAGE_VERSION,
    PARTS,
    Part,
    descriptor_parts,
    on_demand_parts,
    picture_record,
)

# About 2 GB. Homes have quotas, and further thumbnails are made when they are shown.
MOST_THUMBNAILS = 200_000
MOST_OUTCOMES = 32
MOST_VARIABLES = 999  # in one statement, before SQLite 3.32

DigestPair = tuple[bytes, bytes]
Row = tuple[Any, ...]


class SeenFile(NamedTuple):
    path: bytes
    size: int
    mtime: int
    ctime: int
    inode: int


class StoredPicture(NamedTuple):
    digest: bytes
    size: int
    reason: str | None = None
    descriptor: bytes | None = None
    thumbnail: bytes | None = None


class Known(NamedTuple):
    """A picture that needs no decoding. It has a reason if it is damaged."""

    digest: bytes
    reason: str | None


class Recalled(NamedTuple):
    """What became of a file when it last had this path, size and dates."""

    digest: bytes
    reason: str | None  # why it is damaged
    is_current: bool  # if not, the picture has to be decoded again
    inode: int | None  # None if it was stored without one
    hang: str | None  # why it has no digest


class Catalog:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.snapshots = SnapshotFolder(folder)
        self._database = Database(folder / "catalog.sqlite")
        self._thumbnail_count: int | None = None

    def close(self) -> None:
        self._database.close()

    def disk_bytes(self) -> int:
        """The space taken, with the snapshots."""
        blocks = 0
        for path in (self._database.path, *self.snapshots.paths()):
            with suppress(FileNotFoundError):
                blocks += path.stat().st_blocks
        return blocks * 512

    def identity(self) -> str:
        """Tells this catalog from any that was here before, such as one that has proved damaged."""
        with suppress(DamagedCatalogError):
            return self._token()
        return self._token()

    def _token(self) -> str:
        with self._database.transaction() as db:
            return str(db.execute("SELECT token FROM identity").fetchone()[0])

    def knows_files_under(self, root: bytes) -> bool:
        with self._database.transaction() as db:
            query = "SELECT 1 FROM files WHERE path > ? AND path < ?"
            return db.execute(query, _range_under(root)).fetchone() is not None

    def recall_files(self, files: Iterable[SeenFile]) -> list[Recalled | None]:
        columns = f"digest, reason, {_is_current()}, inode, hang"
        keys = "path", "size", "mtime", "ctime"
        joins = f"files USING ({', '.join(keys)}) LEFT JOIN pictures USING (digest)"
        rows = self._look_up(columns, joins, keys, [file[:4] for file in files])
        return [Recalled(*row) if row else None for row in rows]

    def recall_pictures(self, digests: Sequence[bytes]) -> dict[bytes, Known]:
        rows = self._select(
            f"digest, reason FROM pictures WHERE {_is_current()} AND digest", digests
        )
        return {row[0]: Known(*row) for row in rows}

    def known_sizes(self, sizes: Sequence[int]) -> list[int]:
        """Those of the byte counts that some stored picture has."""
        return [size for (size,) in self._select("DISTINCT size FROM pictures WHERE size", sizes)]

    def pictures(self, digests: Sequence[bytes]) -> Records:
        """A `picture_record` for each. A part that is missing is all zeros."""
        parts = [*descriptor_parts(), *on_demand_parts()]
        blobs = [f"CASE WHEN {_serves(part)} THEN {part.name} ELSE x'' END" for part in parts]
        flags = [f"{part.name}_version IS {part.version}" for part in PARTS]
        joins = f"pictures USING (digest) WHERE {_is_described()}"
        rows = self._look_up(", ".join(blobs + flags), joins, ["digest"], list(zip(digests)))
        if not all(rows):
            raise DamagedCatalogError(
                f"pictures have gone from the catalog in {self.folder}. Run the command again."
            )
        # As strings, NumPy fills the trimmed zeros in.
        layout = ",".join([f"S{part.record.itemsize}" for part in parts] + ["?"] * len(flags))
        return np.array(rows, layout).view(picture_record())

    def descriptors(self, digests: Sequence[bytes]) -> Records:
        return self.pictures(digests)["descriptor"]

    def having(self, part: Part, digests: Sequence[bytes]) -> set[bytes]:
        """Those of the pictures that have the current version of this part."""
        query = f"digest FROM pictures WHERE {part.name}_version = {part.version} AND digest"
        return {digest for (digest,) in self._select(query, digests)}

    def all_having(self, part: Part) -> Iterator[list[bytes]]:
        """`having` of all pictures, for a part that is made on demand, in short transactions."""
        query = f"""SELECT digest FROM pictures
            WHERE {part.name}_version = {part.version} AND digest > ? ORDER BY digest LIMIT 4096"""
        digests = [b""]
        while digests:
            with self._database.transaction() as db:
                digests = [digest for (digest,) in db.execute(query, digests[-1:])]
            yield digests

    def thumbnail(self, digest: bytes) -> bytes | None:
        with self._database.transaction() as db:
            row = db.execute("SELECT jpeg FROM thumbnails WHERE digest = ?", [digest]).fetchone()
        return row[0] if row else None

    def add(self, digests: Mapping[SeenFile, bytes], pictures: Sequence[StoredPicture]) -> None:
        """Store both at once, so that no file ever points to a picture that is not there."""
        with self._database.transaction(write=True) as db:
            db.executemany(
                "REPLACE INTO files (path, size, mtime, ctime, inode, digest) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                [(*file, digest) for file, digest in digests.items()],
            )
            _add_pictures(db, pictures)
            if thumbnails := [(it.digest, it.thumbnail) for it in pictures if it.thumbnail]:
                if self._thumbnail_count is None:
                    self._thumbnail_count = _count_thumbnails(db)
                del thumbnails[max(MOST_THUMBNAILS - self._thumbnail_count, 0) :]
                db.executemany("REPLACE INTO thumbnails VALUES (?, ?)", thumbnails)
                self._thumbnail_count += len(thumbnails)

    def add_hang(self, files: Iterable[SeenFile], reason: str) -> None:
        """Remember that decoding these files never ended."""
        with self._database.transaction(write=True) as db:
            db.executemany(
                "REPLACE INTO files (path, size, mtime, ctime, inode, digest, hang) "
                "VALUES (?, ?, ?, ?, ?, x'', ?)",
                [(*file, reason) for file in files],
            )

    def add_parts(self, part: Part, records: Mapping[bytes, bytes]) -> None:
        """Store one part of pictures, by their digests."""
        with self._database.transaction(write=True) as db:
            db.executemany(
                f"UPDATE pictures SET {part.name} = ?, {part.name}_version = {part.version} "
                "WHERE digest = ?",
                [(_trimmed(record), digest) for digest, record in records.items()],
            )

    def drop_parts(self, part: Part, digests: Sequence[bytes]) -> None:
        """Without a part of their descriptor, pictures are decoded and judged as new ones are."""
        with self._database.transaction(write=True) as db:
            query = f"UPDATE pictures SET {part.name}_version = 0 WHERE digest = ?"
            db.executemany(query, zip(digests))

    def verdicts(self, pairs: Iterable[DigestPair], test: str) -> dict[DigestPair, int]:
        """What this test has said of pairs of pictures, as numbers that only it understands."""
        query = "SELECT verdict FROM verdicts WHERE first = ? AND second = ? AND test = ?"
        with self._database.transaction() as db:
            rows = {pair: db.execute(query, (*pair, test)).fetchone() for pair in pairs}
        return {pair: row[0] for pair, row in rows.items() if row}

    def add_verdicts(self, verdicts: Mapping[DigestPair, int], test: str) -> None:
        with self._database.transaction(write=True) as db:
            rows = [(*pair, test, int(verdict)) for pair, verdict in verdicts.items()]
            db.executemany("REPLACE INTO verdicts VALUES (?, ?, ?, ?)", rows)

    def outcome(self, key: bytes) -> bytes | None:
        with self._database.transaction() as db:
            row = db.execute("SELECT outcome FROM outcomes WHERE key = ?", [key]).fetchone()
        return row[0] if row else None

    def add_outcome(self, key: bytes, outcome: bytes) -> None:
        with self._database.transaction(write=True) as db:
            added = db.execute("REPLACE INTO outcomes VALUES (?, ?)", [key, outcome]).lastrowid
            db.execute("DELETE FROM outcomes WHERE rowid <= ? - ?", [added, MOST_OUTCOMES])

    def files(self) -> Iterator[tuple[SeenFile, bytes]]:
        """Every file with its digest, read in short transactions."""
        query = """SELECT path, size, mtime, ctime, inode, digest FROM files
            WHERE path > ? ORDER BY path LIMIT 10000"""
        last = b""
        while True:
            with self._database.transaction() as db:
                rows = db.execute(query, [last]).fetchall()
            if not rows:
                return
            yield from ((SeenFile(*row[:-1]), row[-1]) for row in rows)
            last = rows[-1][0]

    def forget(self, paths: Iterable[bytes]) -> list[bytes]:
        """Drop these files, and all pictures that no file has any longer. Returns their digests."""
        with self._database.transaction(write=True) as db:
            db.executemany("DELETE FROM files WHERE path = ?", zip(paths))
            query = "SELECT digest FROM pictures WHERE digest NOT IN (SELECT digest FROM files)"
            orphans = db.execute(query).fetchall()
            db.executemany("DELETE FROM pictures WHERE digest = ?", orphans)
            db.executemany("DELETE FROM thumbnails WHERE digest = ?", orphans)
            db.execute("DELETE FROM outcomes")
            db.execute("""DELETE FROM verdicts WHERE first NOT IN (SELECT digest FROM pictures)
                OR second NOT IN (SELECT digest FROM pictures)""")
        self._thumbnail_count = None
        return [digest for (digest,) in orphans]

    def _look_up(
        self, columns: str, joins: str, keys: Sequence[str], wanted: Sequence[Row]
    ) -> list[Row]:
        """For each of the wanted values of the keys, the row that joins it, or an empty one."""
        found: list[Row] = [()] * len(wanted)
        most, marks = MOST_VARIABLES // len(keys), ", ?" * len(keys)
        for start in range(0, len(wanted), most):
            some = wanted[start : start + most]
            values = ", ".join([f"({place}{marks})" for place in range(len(some))])
            query = f"""WITH wanted (place, {", ".join(keys)}) AS (VALUES {values})
                SELECT place, {columns} FROM wanted CROSS JOIN {joins}"""
            with self._database.transaction() as db:
                for row in db.execute(query, list(chain(*some))):
                    found[start + row[0]] = row[1:]
        return found

    def _select(self, query: str, values: Sequence[object]) -> list[Any]:
        """The rows of a query that ends with a column, which must hold one of these values."""
        rows = []
        for start in range(0, len(values), MOST_VARIABLES):
            some = values[start : start + MOST_VARIABLES]
            with self._database.transaction() as db:
                rows += db.execute(
                    f"SELECT {query} IN ({','.join('?' * len(some))})", some
                ).fetchall()
        return rows


def _serves(part: Part) -> str:
    return f"{part.name}_version BETWEEN {part.oldest} AND {part.version}"


def _is_described() -> str:
    return " AND ".join(map(_serves, descriptor_parts()))


def _is_current() -> str:
    return f"({_is_described()} OR damage_version IS {DAMAGE_VERSION})"


def _add_pictures(db: sqlite3.Connection, pictures: Sequence[StoredPicture]) -> None:
    """Parts that are made on demand stay as they are."""
    columns: dict[str, list[Any]] = {
        "digest": [it.digest for it in pictures],
        "size": [it.size for it in pictures],
        "reason": [it.reason for it in pictures],
        "damage_version": [None if it.descriptor else DAMAGE_VERSION for it in pictures],
    }
    start = 0
    for part in descriptor_parts():
        end = start + part.record.itemsize
        columns[part.name] = [
            it.descriptor and _trimmed(it.descriptor[start:end]) for it in pictures
        ]
        columns[f"{part.name}_version"] = [part.version if it.descriptor else 0 for it in pictures]
        start = end
    updates = ", ".join(f"{name} = excluded.{name}" for name in columns if name != "digest")
    db.executemany(
        f"INSERT INTO pictures ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))}) "
        f"ON CONFLICT (digest) DO UPDATE SET {updates}",
        zip(*columns.values(), strict=True),
    )


def _trimmed(record: bytes) -> bytes:
    """Reading fills the zeros in again, and most of the metadata is the padding of texts."""
    return record.rstrip(b"\0")


def _count_thumbnails(db: sqlite3.Connection) -> int:
    """Near the cap, those of pictures that were edited away make room first."""
    counting = "SELECT count(*) FROM thumbnails"
    if db.execute(counting).fetchone()[0] > 0.9 * MOST_THUMBNAILS:
        db.execute("DELETE FROM thumbnails WHERE digest NOT IN (SELECT digest FROM files)")
    return int(db.execute(counting).fetchone()[0])


def _range_under(root: bytes) -> tuple[bytes, bytes]:
    """Paths under a folder sort between these two, as "0" is the character after "/"."""
    return root.rstrip(b"/") + b"/", root.rstrip(b"/") + b"0"
