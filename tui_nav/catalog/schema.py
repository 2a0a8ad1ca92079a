"""The catalog's tables. Its format version is the number of migrations that it has been through.

Each part of a picture has two columns in `pictures`, NAME and NAME_version. Those of a new part are
added when the catalog is opened, with an index if it is made on demand, and need no migration. All
statements must suit SQLite 3.26.
"""

APPLICATION_ID = int.from_bytes(b"tnav")
TABLES = frozenset({"identity", "files", "pictures", "thumbnails", "verdicts"})  # of every format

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
    (
        f"PRAGMA application_id = {APPLICATION_ID}",
        "ALTER TABLE files ADD COLUMN inode INTEGER",
        "ALTER TABLE files ADD COLUMN hang TEXT",  # a file that hung its decoder has no digest
        # Files that could have been swapped unnoticed get an inode that none has, and are hashed.
        """UPDATE files SET inode = -1 WHERE (size, mtime, ctime) IN (
            SELECT size, mtime, ctime FROM files GROUP BY 1, 2, 3 HAVING min(digest) < max(digest)
        )""",
        "ALTER TABLE pictures RENAME COLUMN descriptor TO pixels",
        "ALTER TABLE pictures RENAME COLUMN version TO pixels_version",
        "ALTER TABLE pictures ADD COLUMN metadata BLOB",
        "ALTER TABLE pictures ADD COLUMN metadata_version INTEGER",
        # The earlier verdicts of damage get none: some were wrong.
        "ALTER TABLE pictures ADD COLUMN damage_version INTEGER",
        # Of `look`, the blocks that are still in use move to its front, and zeros follow them.
        """UPDATE pictures SET
            metadata = substr(pixels, 1, 8), metadata_version = (reason IS NULL),
            pixels_version = (reason IS NULL),
            pixels = CAST(
                substr(pixels, 9, 169) || substr(pixels, 461, 127) || zeroblob(362)
                || substr(pixels, 667) AS BLOB
            )""",
        "DELETE FROM verdicts",
        "ALTER TABLE verdicts RENAME COLUMN same TO verdict",
    ),
    # What the latest searches for twins found, under a hash of the contents that they searched.
    ("CREATE TABLE outcomes (key BLOB NOT NULL UNIQUE, outcome BLOB NOT NULL)",),
]
