"""The catalog's tables. Its format version is the number of migrations that it has been through."""

MIGRATIONS = [
    (
        # Snapshots name the catalog that they were derived from.
        "CREATE TABLE identity AS SELECT hex(randomblob(8)) AS token",
        """CREATE TABLE files (
            path BLOB PRIMARY KEY,
            size INTEGER NOT NULL,
            mtime INTEGER NOT NULL,
            ctime INTEGER NOT NULL,
            digest BLOB NOT NULL
        ) WITHOUT ROWID""",
        # A picture has either a descriptor or the reason why it is broken.
        """CREATE TABLE pictures (
            digest BLOB NOT NULL UNIQUE,
            size INTEGER NOT NULL,
            version INTEGER NOT NULL,
            reason TEXT,
            descriptor BLOB
        )""",
        "CREATE INDEX pictures_by_size ON pictures (size)",
        "CREATE TABLE thumbnails (digest BLOB NOT NULL UNIQUE, jpeg BLOB NOT NULL)",
        # Whether two pictures that looked alike proved to be copies of each other.
        """CREATE TABLE verdicts (
            first BLOB,
            second BLOB,
            test TEXT,
            same INTEGER NOT NULL,
            PRIMARY KEY (first, second, test)
        ) WITHOUT ROWID""",
    ),
]
