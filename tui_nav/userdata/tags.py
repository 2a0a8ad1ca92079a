"""The stored tags, and the files that have them."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tui_nav.userdata.database import UserData

RECENT_KEYS = range(1, 10)

PRESENT = 0
MISSING = 1  # a scan of its folder did not find it
HANDED_ON = 2  # a new, equal file was taken for it. Its disk may only have been unmounted.


class TaggedFile(NamedTuple):
    """One without tags is a copy of a tagged file, known so as never to be taken for it."""

    path: bytes  # through no linked folder
    alias: bytes | None  # through one, as a library spells it
    inode: int
    digest: bytes
    since: int  # a file whose status last changed before this cannot be this one, moved
    state: int = PRESENT
    id: int | None = None


_COLUMNS = ", ".join(TaggedFile._fields)
_AT_PATH = f"path = ? AND state = {PRESENT}"


class TagStore:
    def __init__(self, data: UserData) -> None:
        self._data = data

    def revision(self) -> int:
        """It grows with every change."""
        return sum(it for (it,) in self._data.select("SELECT number FROM tag_revision"))

    def under(self, prefix: bytes) -> list[tuple[bytes, str]]:
        """Each tag of each file under a folder, with the file's name there."""
        queries = (
            f"""SELECT substr({it}, {len(prefix) + 1}), name FROM tagged_files, tags
            WHERE file = id AND {it} > ? AND {it} < ? AND state = {PRESENT}"""
            for it in ("path", "alias")
        )
        return self._data.select(" UNION ALL ".join(queries), (prefix, prefix[:-1] + b"0") * 2)

    def files(self) -> list[TaggedFile]:
        """Those with tags come first."""
        query = f"SELECT {_COLUMNS} FROM tagged_files WHERE id {{}} IN (SELECT file FROM tags)"
        rows = self._data.select(f"{query.format('')} UNION ALL {query.format('NOT')}")
        return list(map(TaggedFile._make, rows))

    def recent(self) -> dict[int, str]:
        """By their keys, the last used last."""
        return dict(self._data.select("SELECT key, name FROM recent_tags ORDER BY used"))

    @contextmanager
    def changing(self) -> Iterator["TagChanges"]:
        with self._data.transaction(write=True) as db:
            yield TagChanges(db, db.execute("SELECT number FROM tag_revision").fetchone()[0])
            db.execute("UPDATE tag_revision SET number = number + 1")


class TagChanges(NamedTuple):
    db: sqlite3.Connection
    revision: int  # before them

    def at(self, path: bytes) -> TaggedFile | None:
        query = f"SELECT {_COLUMNS} FROM tagged_files WHERE {_AT_PATH}"
        row = self.db.execute(query, [path]).fetchone()
        return TaggedFile(*row) if row else None

    def know(self, files: Iterable[TaggedFile]) -> None:
        """Add those whose paths are not known."""
        self.db.executemany(
            f"""INSERT INTO tagged_files ({_COLUMNS}) SELECT ?, ?, ?, ?, ?, ?, NULL
            WHERE NOT EXISTS (SELECT 1 FROM tagged_files WHERE path = ? AND state = {PRESENT})""",
            ((*it[:-1], it.path) for it in files),
        )

    def update(self, files: Iterable[TaggedFile]) -> None:
        self.db.executemany(
            f"REPLACE INTO tagged_files ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", files
        )

    def keep_as_handed_on(self, file: TaggedFile) -> None:
        """A second record of it, with the tags that it has now."""
        query = f"INSERT INTO tagged_files ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, {HANDED_ON}, NULL)"
        new = self.db.execute(query, file[:-2]).lastrowid
        self.db.execute("INSERT INTO tags SELECT ?, name FROM tags WHERE file = ?", (new, file.id))

    def drop_needless(self) -> None:
        """Of the files without tags, only present copies of tagged ones are worth knowing."""
        self.db.execute(
            f"""DELETE FROM tagged_files WHERE id NOT IN (SELECT file FROM tags)
            AND (state != {PRESENT} OR digest NOT IN
                (SELECT digest FROM tagged_files WHERE id IN (SELECT file FROM tags)))"""
        )

    def tag(self, paths: Sequence[bytes], name: str) -> None:
        query = f"INSERT OR IGNORE INTO tags SELECT id, ? FROM tagged_files WHERE {_AT_PATH}"
        self.db.executemany(query, ((name, it) for it in paths))

    def untag(self, paths: Sequence[bytes], name: str | None) -> None:
        """None stands for every tag."""
        query = f"""DELETE FROM tags WHERE name = coalesce(?, name)
            AND file IN (SELECT id FROM tagged_files WHERE {_AT_PATH})"""
        self.db.executemany(query, ((name, it) for it in paths))

    def use(self, name: str) -> None:
        """A tag keeps its key. A new one takes a free key, or that of the longest unused."""
        keys = dict(self.db.execute("SELECT name, key FROM recent_tags ORDER BY used"))
        free = [it for it in RECENT_KEYS if it not in keys.values()]
        key = keys.get(name) or [*free, *keys.values()][0]
        self.db.execute("REPLACE INTO recent_tags VALUES (?, ?, ?)", (key, name, self.revision))


def now() -> int:
    """As a file system would tell it, whose clock moves in ticks."""
    return time.time_ns() - 10_000_000
