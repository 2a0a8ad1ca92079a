"""What is known about files (by path) and pictures (by content), across all of a user's folders."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tui_nav.catalog.database import Database
from tui_nav.descriptor import DESCRIPTOR, DESCRIPTOR_VERSION, Records
from tui_nav.errors import DamagedCatalogError

# About 2 GB. Homes have quotas, and further thumbnails are made when they are shown.
MOST_THUMBNAILS = 200_000

Pair = tuple[bytes, bytes]


class SeenFile(NamedTuple):
    path: bytes
    size: int
    mtime: int
    ctime: int


class StoredPicture(NamedTuple):
    digest: bytes
    size: int
    reason: str | None = None
    descriptor: bytes | None = None
    thumbnail: bytes | None = None


class Known(NamedTuple):
    """A picture that needs no decoding. It has a reason if it is broken."""

    digest: bytes
    reason: str | None


class Catalog:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._database = Database(folder / "catalog.sqlite")
        self._thumbnail_count: int | None = None

    def close(self) -> None:
        self._database.close()

    def disk_bytes(self) -> int:
        """The space taken, with the snapshots."""
        blocks = 0
        for path in self.folder.rglob("*"):
            with suppress(FileNotFoundError):  # another run's journal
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

    def recall_files(self, files: Iterable[SeenFile]) -> list[Known | None]:
        """The picture of each file, if it was seen before just as it is now."""
        query = f"""SELECT digest, reason FROM files JOIN pictures USING (digest)
            WHERE path = ? AND files.size = ? AND mtime = ? AND ctime = ?
            AND version = {DESCRIPTOR_VERSION}"""
        with self._database.transaction() as db:
            return [(row := db.execute(query, file).fetchone()) and Known(*row) for file in files]

    def recall_pictures(self, digests: Sequence[bytes]) -> dict[bytes, Known]:
        return {row[0]: Known(*row) for row in self._pictures("reason", digests)}

    def known_sizes(self, sizes: list[int]) -> list[int]:
        """Those of the byte counts that some stored picture has."""
        query = "SELECT value FROM json_each(?) WHERE value IN (SELECT size FROM pictures)"
        with self._database.transaction() as db:
            return [size for (size,) in db.execute(query, [json.dumps(sizes)])]

    def descriptors(self, digests: Sequence[bytes]) -> Records:
        found = dict(self._pictures("descriptor", digests))
        data = b"".join([found.get(digest) or b"" for digest in digests])
        if len(data) != len(digests) * DESCRIPTOR.itemsize:
            raise DamagedCatalogError(
                f"pictures have gone from the catalog in {self.folder}. Run the command again."
            )
        return np.frombuffer(data, DESCRIPTOR)

    def thumbnail(self, digest: bytes) -> bytes | None:
        with self._database.transaction() as db:
            row = db.execute("SELECT jpeg FROM thumbnails WHERE digest = ?", [digest]).fetchone()
        return row[0] if row else None

    def add(self, digests: Mapping[SeenFile, bytes], pictures: Sequence[StoredPicture]) -> None:
        """Store both at once, so that no file ever points to a picture that is not there."""
        with self._database.transaction(write=True) as db:
            files = [(*file, digest) for file, digest in digests.items()]
            db.executemany("REPLACE INTO files VALUES (?, ?, ?, ?, ?)", files)
            db.executemany(
                f"REPLACE INTO pictures VALUES (?, ?, {DESCRIPTOR_VERSION}, ?, ?)",
                [(it.digest, it.size, it.reason, it.descriptor) for it in pictures],
            )
            if thumbnails := [(it.digest, it.thumbnail) for it in pictures if it.thumbnail]:
                if self._thumbnail_count is None:
                    self._thumbnail_count = _count_thumbnails(db)
                del thumbnails[max(MOST_THUMBNAILS - self._thumbnail_count, 0) :]
                db.executemany("REPLACE INTO thumbnails VALUES (?, ?)", thumbnails)
                self._thumbnail_count += len(thumbnails)

    def verdicts(self, pairs: Iterable[Pair], test: str) -> dict[Pair, int]:
        """What this test has said of pairs of pictures, as numbers that only it understands."""
        query = "SELECT same FROM verdicts WHERE first = ? AND second = ? AND test = ?"
        with self._database.transaction() as db:
            rows = {pair: db.execute(query, (*pair, test)).fetchone() for pair in pairs}
        return {pair: row[0] for pair, row in rows.items() if row}

    def add_verdicts(self, verdicts: Mapping[Pair, int], test: str) -> None:
        with self._database.transaction(write=True) as db:
            rows = [(*pair, test, int(verdict)) for pair, verdict in verdicts.items()]
            db.executemany("REPLACE INTO verdicts VALUES (?, ?, ?, ?)", rows)

    def files(self) -> Iterator[tuple[bytes, bytes]]:
        """Every path with its digest, read in short transactions."""
        query, last = "SELECT path, digest FROM files WHERE path > ? ORDER BY path LIMIT 10000", b""
        while True:
            with self._database.transaction() as db:
                rows = db.execute(query, [last]).fetchall()
            if not rows:
                return
            yield from rows
            last = rows[-1][0]

    def forget(self, paths: Iterable[bytes]) -> list[bytes]:
        """Drop these files, and all pictures that no file has any longer. Returns their digests."""
        with self._database.transaction(write=True) as db:
            db.executemany("DELETE FROM files WHERE path = ?", zip(paths))
            query = "SELECT digest FROM pictures WHERE digest NOT IN (SELECT digest FROM files)"
            orphans = db.execute(query).fetchall()
            db.executemany("DELETE FROM pictures WHERE digest = ?", orphans)
            db.executemany("DELETE FROM thumbnails WHERE digest = ?", orphans)
            db.execute("""DELETE FROM verdicts WHERE first NOT IN (SELECT digest FROM pictures)
                OR second NOT IN (SELECT digest FROM pictures)""")
        self._thumbnail_count = None
        return [digest for (digest,) in orphans]

    def _pictures(self, column: str, digests: Sequence[bytes]) -> list[tuple[bytes, Any]]:
        with self._database.transaction() as db:
            return db.execute(
                f"""SELECT digest, {column} FROM pictures WHERE version = {DESCRIPTOR_VERSION}
                AND digest IN ({",".join("?" * len(digests))})""",
                digests,
            ).fetchall()


def _count_thumbnails(db: sqlite3.Connection) -> int:
    """Near the cap, those of pictures that were edited away make room first."""
    counting = "SELECT count(*) FROM thumbnails"
    if db.execute(counting).fetchone()[0] > 0.9 * MOST_THUMBNAILS:
        db.execute("DELETE FROM thumbnails WHERE digest NOT IN (SELECT digest FROM files)")
    return int(db.execute(counting).fetchone()[0])


def _range_under(root: bytes) -> tuple[bytes, bytes]:
    """Paths under a folder sort between these two, as "0" is the character after "/"."""
    return root.rstrip(b"/") + b"/", root.rstrip(b"/") + b"0"
