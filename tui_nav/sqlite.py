"""An SQLite file: private to its owner, versioned, shared between threads and processes.

The rollback journal stays, since WAL needs shared memory that a home on NFS does not have.
"""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar, NamedTuple

from tui_nav.errors import TuiNavError

WAIT_SECONDS = 120  # for another run's transaction
NAP_SECONDS = 0.2  # SQLite waits no longer than this at a time, since it is deaf to Ctrl+C

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Place(NamedTuple):
    """What to say of a store that cannot be used."""

    noun: str
    variable: str  # of the environment, which names its folder
    error: type[TuiNavError]

    def refusal(self, cause: str, remedy: str) -> TuiNavError:
        return self.error(f"{cause}. {remedy}, or set {self.variable} to another folder.")

    def cannot_write(self, folder: Path, cause: str) -> TuiNavError:
        cause = f"cannot write the {self.noun} in {folder}: {cause.lower()}"
        return self.refusal(cause, "Make room or allow writing there")

    @contextmanager
    def writing_in(self, folder: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self.cannot_write(folder, error.strerror or str(error)) from error


class SqliteFile:
    """Its format version is the number of migrations that it has been through."""

    place: ClassVar[Place]
    settings: ClassVar[str]
    tables: ClassVar[frozenset[str]]  # of every format

    def __init__(self, path: Path, migrations: Sequence[Sequence[str]]) -> None:
        self.path = path
        self._migrations = migrations
        self._lock = threading.RLock()
        self._closings = 0  # a thread that waits for the file gives up when this changes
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
        raise self.place.error(
            f"another tui-nav holds the {self.place.noun} in {self.path.parent}. "
            "If it is suspended, resume it with fg or end it."
        )

    def _connect(self) -> sqlite3.Connection:
        with self.place.writing_in(self.path.parent):
            if not self.path.exists():
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
        connection = sqlite3.connect(
            self.path, timeout=NAP_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.executescript(self.settings)
            version = self._version(connection)
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            if tables and not tables >= self.tables:
                raise self._not_ours()
            if version < len(self._migrations) or self._additions(connection):
                self._migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        connection.execute("PRAGMA auto_vacuum = FULL")  # so that deleting gives the space back
        with connection:
            connection.execute("BEGIN EXCLUSIVE")
            for migration in self._migrations[self._version(connection) :]:
                for statement in migration:
                    connection.execute(statement)
            for statement in self._additions(connection):
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(self._migrations)}")

    def _additions(self, connection: sqlite3.Connection) -> list[str]:
        """The statements that add what is missing and needs no new format."""
        return []

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(self._migrations):
            cause = f"the {self.place.noun} in {self.path.parent} was written by a newer tui-nav"
            raise self.place.refusal(cause, "Upgrade")
        return version

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            self.close()
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
                raise self._on_damage() from error
            raise self.place.cannot_write(self.path.parent, str(error)) from error

    def _on_damage(self) -> TuiNavError:
        """Deal with a file that makes no sense, and say so."""
        raise NotImplementedError

    def _not_ours(self) -> TuiNavError:
        cause = f"{self.path} is not a {self.place.noun} of tui-nav"
        return self.place.refusal(cause, "Move it away")
