"""The SQLite file: private to its owner, versioned, shared between threads and processes."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tui_nav.catalog.location import cannot_write, writing_in
from tui_nav.catalog.schema import APPLICATION_ID, MIGRATIONS, TABLES
from tui_nav.catalog.snapshots import SnapshotFolder
from tui_nav.errors import CatalogError, DamagedCatalogError
from tui_nav.parts import PARTS

WAIT_SECONDS = 120  # for another run's transaction
NAP_SECONDS = 0.2  # SQLite waits no longer than this at a time, since it is deaf to Ctrl+C

# The rollback journal stays, since WAL needs shared memory that a home on NFS does not have.
_SETTINGS = """
    PRAGMA page_size = 8192;
    PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON;
    PRAGMA cache_size = -32768;
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_APPLICATION_ID_AT = 68


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._closings = 0  # a thread that waits for the catalog gives up when this changes
        self._connection: sqlite3.Connection | None = None

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Keep it short: readers and the one writer wait for each other."""
        with self._lock, self._explaining(), self._begin(write) as connection:
            yield connection

    def close(self) -> None:
        self._closings += 1
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _begin(self, write: bool) -> sqlite3.Connection:
        """Take all the locks that the transaction will need, so that only this has to wait."""
        deadline, closings = time.monotonic() + WAIT_SECONDS, self._closings
        while time.monotonic() < deadline and closings == self._closings:
            try:
                self._connection = self._connection or self._connect()
                self._connection.rollback()
                self._connection.execute("BEGIN EXCLUSIVE" if write else "BEGIN")
                self._version(self._connection)
                return self._connection
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
        raise CatalogError(
            f"another tui-nav holds the catalog in {self.path.parent}. "
            "If it is suspended, resume it with fg or end it."
        )

    def _connect(self) -> sqlite3.Connection:
        if not self.path.exists():
            with writing_in(self.path.parent):
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
        connection = sqlite3.connect(
            self.path, timeout=NAP_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.executescript(_SETTINGS)
            version = self._version(connection)
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            if tables and not tables >= TABLES:
                raise self._not_ours()
            if version < len(MIGRATIONS) or _missing_columns(connection):
                self._migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        connection.execute("PRAGMA auto_vacuum = FULL")  # so that `forget` gives the space back
        with connection:
            connection.execute("BEGIN EXCLUSIVE")
            for migration in MIGRATIONS[self._version(connection) :]:
                for statement in migration:
                    connection.execute(statement)
            for column in _missing_columns(connection):
                connection.execute(f"ALTER TABLE pictures ADD COLUMN {column}")
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise CatalogError(
                f"the catalog in {self.path.parent} was written by a newer tui-nav. "
                "Upgrade, or set TUI_NAV_CACHE to another folder."
            )
        return version

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            self.close()
            if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE:
                raise cannot_write(self.path.parent, str(error)) from error
            with writing_in(self.path.parent), suppress(FileNotFoundError):
                if not self._was_ours():
                    raise self._not_ours() from error
                Path(f"{self.path}-journal").unlink(missing_ok=True)
                self.path.unlink()
            raise DamagedCatalogError(
                f"the catalog in {self.path.parent} was damaged and has been cleared. "
                "Run the command again to rebuild it."
            ) from error

    def _was_ours(self) -> bool:
        """Whether a file that makes no sense still has our mark, or our snapshots beside it."""
        with self.path.open("rb") as file:
            file.seek(_APPLICATION_ID_AT)
            is_marked = int.from_bytes(file.read(4)) == APPLICATION_ID
        return is_marked or bool(SnapshotFolder(self.path.parent).paths())

    def _not_ours(self) -> CatalogError:
        return CatalogError(
            f"{self.path} is not a catalog of tui-nav. "
            "Move it away, or set TUI_NAV_CACHE to another folder."
        )


def _missing_columns(connection: sqlite3.Connection) -> list[str]:
    present = {name for _, name, *_ in connection.execute("PRAGMA table_info(pictures)")}
    wanted = (column for part in PARTS for column in (part.name, f"{part.name}_version"))
    return [column for column in wanted if column not in present]
