"""Which files the catalog knows without their being read."""

import os
from collections import Counter
from collections.abc import Iterator

from tui_nav.catalog.store import Catalog, Recalled, SeenFile
from tui_nav.errors import PictureError
from tui_nav.imaging.files import read_file
from tui_nav.library.refresh.files import SEEN, STATUS, Fault, Files
from tui_nav.library.refresh.work import content_digest
from tui_nav.search.arrays import spread

RECALL_FILES = 2048
MANY_RENUMBERED = 1000
RENUMBERED_SAMPLE = 32
OUTDATED_VERDICT = "judged by an earlier version of tui-nav: refresh, to read it again"

Settled = dict[int, bytes | Fault]  # by row: the picture's digest, or why there is no picture


def seen_files(root: bytes, files: Files) -> list[SeenFile]:
    prefix, statuses = os.path.join(root, b""), files.records[SEEN].tolist()
    return [SeenFile(prefix + name, *it) for name, it in zip(files.names, statuses, strict=True)]


def recall(catalog: Catalog, root: bytes, files: Files, *, reading: bool) -> Iterator[Settled]:
    """Without `reading`, no file is going to be read, so what was stored has to do."""
    renumbered: dict[int, Recalled] = {}
    for start in range(0, len(files), RECALL_FILES):
        seen = seen_files(root, files[start : start + RECALL_FILES])
        settled: Settled = {}
        unnumbered = {}
        for row, (file, it) in enumerate(zip(seen, catalog.recall_files(seen), strict=True), start):
            if it is None:
                continue
            if it.hang:
                settled[row] = Fault(it.hang, is_unread=True)
            elif not it.is_current:
                if it.reason and not reading:
                    settled[row] = Fault(OUTDATED_VERDICT, is_unread=True)
            elif reading and it.inode not in (file.inode, None):
                renumbered[row] = it
            else:
                settled[row] = outcome_of(it.digest, it.reason)
                if reading and it.inode is None:
                    unnumbered[file] = it.digest
        if unnumbered:
            catalog.add(unnumbered, [])
        yield settled
    if len(renumbered) > MANY_RENUMBERED:
        yield _only_renumbered(root, files, renumbered)


def outcome_of(digest: bytes, reason: str | None) -> bytes | Fault:
    return digest if reason is None else Fault(reason, is_damaged=True)


def _only_renumbered(root: bytes, files: Files, renumbered: dict[int, Recalled]) -> Settled:
    """Those that need no hashing, though their inodes have changed.

    Only its inode betrays a file whose folder was swapped with one written in the same clock tick.
    But FAT and SSHFS renumber all files at every mount, and hashing them all would take hours. If a
    sample is unchanged, only those that could have been swapped with each other are still in doubt.
    """
    statuses = dict(zip(renumbered, files.records[list(renumbered)][STATUS].tolist(), strict=True))
    counts = Counter(statuses.values())
    rows = [row for row, status in statuses.items() if counts[status] == 1]
    for row in (rows[place] for place in spread(len(rows), RENUMBERED_SAMPLE)):
        try:
            data, _ = read_file(os.path.join(root, files.names[row]))
        except PictureError:
            return {}
        if content_digest(data) != renumbered[row].digest:
            return {}
    return {row: outcome_of(renumbered[row].digest, renumbered[row].reason) for row in rows}
