"""The tables of the user's data. All statements must suit SQLite 3.26."""

APPLICATION_ID = int.from_bytes(b"tnau")
TABLES = frozenset({"tagged_files", "tags"})  # of every format

MIGRATIONS = [
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        """CREATE TABLE tagged_files (
            id INTEGER PRIMARY KEY,
            path BLOB NOT NULL,
            alias BLOB,
            inode INTEGER NOT NULL,
            digest BLOB NOT NULL,
            since INTEGER NOT NULL,
            state INTEGER NOT NULL
        )""",
        "CREATE INDEX tagged_files_by_path ON tagged_files (path)",
        "CREATE INDEX tagged_files_by_alias ON tagged_files (alias) WHERE alias IS NOT NULL",
        "CREATE TABLE tag_revision AS SELECT 0 AS number",
        "CREATE TABLE recent_tags (key INTEGER PRIMARY KEY, name TEXT NOT NULL, used INTEGER)",
        """CREATE TABLE tags (
            file INTEGER NOT NULL,
            name TEXT NOT NULL,
            PRIMARY KEY (file, name)
        ) WITHOUT ROWID""",
    ),
    (
        "CREATE TABLE kept (path BLOB PRIMARY KEY) WITHOUT ROWID",
        """CREATE TABLE dismissed (
            topic TEXT NOT NULL,
            contents TEXT NOT NULL,
            UNIQUE (topic, contents)
        )""",
    ),
]
