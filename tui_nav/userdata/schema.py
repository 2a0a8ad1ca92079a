"""The tables of the user's data. All statements must suit SQLite 3.26."""

APPLICATION_ID = int.from_bytes(b"tnau")
TABLES = frozenset({"tagged_files", "tags"})  # of every format

MIGRATIONS = [
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE tagged_files (
            id INTEGER PRIMARY KEY,
            path BLOB NOT NULL
        )""",
        """CREATE TABLE tags (
            file INTEGER NOT NULL,
            name TEXT NOT NULL,
            PRIMARY KEY (file, name)
        ) WITHOUT ROWID""",
    ),
]
