"""The catalog's SQLite file. A damaged one is cleared."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from tui_nav.catalog.location import CATALOG
from tui_nav.catalog.schema import APPLICATION_ID, MIGRATIONS, TABLES
from tui_nav.catalog.snapshots import SnapshotFolder
from tui_nav.errors import DamagedCatalogError, TuiNavError
from tui_nav.parts import PARTS, on_demand_parts
from tui_nav.sqlite import SqliteFile

_APPLICATION_ID_AT = 68


class Database(SqliteFile):
    place = CATALOG
    tables = TABLES
    settings = """
        PRAGMA page_size = 8192;
        PRAGMA synchronous = NORMAL;
        PRAGMA secure_delete = ON;
        PRAGMA cache_size = -32768;
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path, MIGRATIONS)

    def _additions(self, connection: sqlite3.Connection) -> list[str]:
        present = {name for _, name, *_ in connection.execute("PRAGMA table_info(pictures)")}
        wanted = (column for part in PARTS for column in (part.name, f"{part.name}_version"))
        columns = [f"ALTER TABLE pictures ADD COLUMN {it}" for it in wanted if it not in present]
        indexes = {name for _, name, *_ in connection.execute("PRAGMA index_list(pictures)")}
        return columns + [
            f"CREATE INDEX pictures_with_{name} ON pictures ({name}_version, digest) "
            f"WHERE {name}_version IS NOT NULL"
            for name in (part.name for part in on_demand_parts())
            if f"pictures_with_{name}" not in indexes
        ]

    def _on_damage(self) -> TuiNavError:
        with CATALOG.writing_in(self.path.parent), suppress(FileNotFoundError):
            if not self._was_ours():
                return self._not_ours()
            Path(f"{self.path}-journal").unlink(missing_ok=True)
            self.path.unlink()
        return DamagedCatalogError(
            f"the catalog in {self.path.parent} was damaged and has been cleared. "
            "Run the command again to rebuild it."
        )

    def _was_ours(self) -> bool:
        """Whether a file that makes no sense still has our mark, or our snapshots beside it."""
        with self.path.open("rb") as file:
            file.seek(_APPLICATION_ID_AT)
            is_marked = int.from_bytes(file.read(4)) == APPLICATION_ID
        return is_marked or bool(SnapshotFolder(self.path.parent).paths())
