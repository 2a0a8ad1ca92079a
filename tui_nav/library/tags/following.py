"""Finding each tagged file again after it was moved or edited, and never a copy in its place."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

from tui_nav.descriptor import Rows
from tui_nav.errors import QueryError
from tui_nav.library.check.removal import present_digest
from tui_nav.library.collection import ABSENT, Collection
from tui_nav.library.refresh.files import FILE, inode_of, name_id
from tui_nav.userdata.journal import Step
from tui_nav.userdata.tags import HANDED_ON, MISSING, PRESENT, TaggedFile, TagStore, now

Key = Callable[[TaggedFile], Hashable]

_COARSE_TICK = 10_000_000  # FAT and SSHFS, whose times are multiples of this, keep no ctime


def follow(store: TagStore, collection: Collection) -> bool:
    """Bring the records up to date with a scan. False if another run has changed them meanwhile."""
    revision, search = store.revision(), _Search(collection, store.files())
    search.run()
    if not (search.found or search.missing or search.arrivals):
        return True
    with store.changing() as changes:
        if changes.revision != revision:
            return False
        for file in search.handed_on:
            changes.keep_as_handed_on(file)
        changes.update(new._replace(since=now(), id=old.id) for old, new in search.found.items())
        changes.update(it._replace(state=MISSING) for it in search.missing)
        changes.know(it._replace(since=now()) for it in search.arrivals)
        changes.drop_needless()
    return True


def note_steps(store: TagStore, steps: Sequence[Step]) -> None:
    """Our own moves and copies need no search, although a scan may have come upon them first."""
    if not steps or not store.revision():
        return
    with store.changing() as changes:
        for step in steps:
            target = os.fsencode(step.target)
            file, former = changes.at(os.fsencode(step.source)), changes.at(target)
            inode = _inode_at(target)
            if former and (file or former.inode != inode):
                changes.update([former._replace(state=MISSING)])
            if file and inode is not None:
                there = file._replace(path=target, alias=None, inode=inode, since=now())
                (changes.update if step.kind == "move" else changes.know)([there])


def with_copies(
    collection: Collection, paths: Sequence[Path]
) -> tuple[list[TaggedFile], list[TaggedFile]]:
    """New records for any files, and for their copies in the collection."""
    rows = collection.rows_of(paths)
    known = rows[rows != ABSENT]
    copies = np.setdiff1d(collection.rows_with(collection.files["digest"][known]), known)
    others = [_read(path) for path, row in zip(paths, rows, strict=True) if row == ABSENT]
    return _records(collection, known) + others, _records(collection, copies)


def real_paths(paths: Iterable[bytes]) -> list[bytes]:
    real = cache(lambda folder: os.path.join(os.path.realpath(folder), b""))
    parts = (it.rpartition(b"/") for it in paths)
    return [real(folder + slash) + name for folder, slash, name in parts]


class _Search:
    """Pairs the records that are out of date with the files that have none, surest signs first."""

    def __init__(self, collection: Collection, records: list[TaggedFile]) -> None:
        self._collection = collection
        self.found: dict[TaggedFile, TaggedFile] = {}  # each record, with what it is now
        self.handed_on: list[TaggedFile] = []
        self.missing: list[TaggedFile] = []
        self.arrivals: list[TaggedFile] = []  # copies of tagged files

        rows = _rows_of(collection, records)
        digests = np.array([it.digest for it in records], FILE["digest"])
        inodes = np.array([it.inode for it in records], np.int64)
        is_settled = (rows != ABSENT) & np.array([it.state == PRESENT for it in records], bool)
        there = collection.files[rows[is_settled]]
        is_settled[is_settled] = (there["digest"] == digests[is_settled]) & (
            there["inode"] == inodes[is_settled]
        )
        self._is_free = collection.alive.copy()
        self._is_free[rows[is_settled]] = False
        self._open = [records[it] for it in np.flatnonzero(~is_settled)]
        self._known = {it.digest for it in records}
        self._free: dict[bytes, TaggedFile] = {}  # by path; `since` is when each last changed
        same_inode = np.flatnonzero(np.isin(collection.files["inode"], inodes[~is_settled]))
        self._offer(np.concatenate([collection.rows_with(digests), same_inode, rows]))

    def run(self) -> None:
        prefix = self._collection.prefix
        if not self._free:  # only files of this library can then be found to be missing
            self._open = [it for it in self._open if it.path.startswith(prefix)]
        inodes = {it: _inode_at(it.path) for it in self._open}
        live = [it for it in self._open if it.state != HANDED_ON]
        lost = [it for it in live if inodes[it] is None or it.state == MISSING]

        # Renamed, also where another file has taken its name.
        self._pair([it for it in live if inodes[it] != it.inode], lambda it: (it.inode, it.digest))
        # Edited, or reached through a linked folder.
        self._pair_once([it for it in live if it.state == PRESENT], lambda it: it.path)
        self._pair_once(live, lambda it: (it.path, it.digest))
        # Moved to another file system.
        self.handed_on = self._pair(lost, lambda it: it.digest, is_new=True)
        # Both moved and edited.
        absent = [it for it in live if inodes[it] is None]
        self._pair_once(absent, lambda it: (it.inode, os.path.basename(it.path)), is_new=True)
        self._pair_in_moved_folders([it for it in absent if it.state == PRESENT])
        # Its disk is back.
        self._pair_once(self._open, lambda it: (it.path, it.digest))

        self.missing = [
            it
            for it in live
            if it.state == PRESENT and it not in self.found and self._has_left(it, inodes[it])
        ]
        self.arrivals = [it for it in self._free.values() if it.digest in self._known]

    def _has_left(self, record: TaggedFile, inode: int | None) -> bool:
        """From then on, another picture under its name is not taken for an edit."""
        if inode is not None:
            return record.path in self._new_paths
        is_here = record.path.startswith(self._collection.prefix)
        return is_here and os.path.isdir(os.path.dirname(record.path))

    @cached_property
    def _new_paths(self) -> set[bytes]:
        return {it.path for it in self.found.values()}

    def _offer(self, rows: Rows) -> None:
        """Only files that are as the scan saw them count, since it may be long ago."""
        rows = np.setdiff1d(rows, [ABSENT])
        rows = rows[self._is_free[rows]]
        self._is_free[rows] = False
        times = self._collection.files[["ctime", "mtime"]][rows].tolist()
        for file, (ctime, mtime) in zip(_records(self._collection, rows), times, strict=True):
            if _inode_at(file.path) == file.inode:
                keeps_ctime = ctime != mtime or ctime % _COARSE_TICK
                self._free[file.path] = file._replace(since=ctime if keeps_ctime else now())

    def _pair(
        self, records: list[TaggedFile], key: Key, *, is_new: bool = False
    ) -> list[TaggedFile]:
        """Among equals, those go together whose paths end alike for longest."""
        keys = set(map(key, self._free.values()))
        records = [it for it in records if it not in self.found and key(it) in keys]
        for depth in range(max((it.path.count(b"/") for it in records), default=0), -1, -1):
            self._pair_once(records, partial(_with_end, key, depth), is_new=is_new)
        return [it for it in records if it in self.found]

    def _pair_once(self, records: list[TaggedFile], key: Key, *, is_new: bool = False) -> None:
        """With `is_new`, the file must have come to its place since the record was made."""
        if not (records := [it for it in records if it not in self.found]):
            return
        files = defaultdict(list)
        for file in sorted(self._free.values(), key=lambda it: it.since):
            files[key(file)].append(file)
        for record in records:
            some = files.get(key(record))
            if some and (not is_new or some[-1].since >= record.since):
                self.found[record] = self._free.pop(some.pop().path)

    def _pair_in_moved_folders(self, lost: list[TaggedFile]) -> None:
        """A folder that is gone went where its other tagged files were found."""
        folder = os.path.dirname
        moves = {folder(old.path): folder(new.path) for old, new in self.found.items()}
        moves = {old: new for old, new in moves.items() if not os.path.isdir(old)}
        guesses = {
            it: os.path.join(moves[folder(it.path)], os.path.basename(it.path))
            for it in lost
            if it not in self.found and folder(it.path) in moves
        }
        self._offer(self._collection.rows_of(Path(os.fsdecode(it)) for it in guesses.values()))
        self._pair_once(list(guesses), lambda it: guesses.get(it, it.path))


def _with_end(key: Key, depth: int, file: TaggedFile) -> Hashable:
    return key(file), *file.path.split(b"/")[::-1][:depth]


def _rows_of(collection: Collection, records: list[TaggedFile]) -> Rows:
    prefix = collection.prefix
    paths = (it.alias if it.alias and it.alias.startswith(prefix) else it.path for it in records)
    ids = np.fromiter((name_id(it.removeprefix(prefix)) for it in paths), np.uint64, len(records))
    return collection.rows_of_ids(ids)


def _records(collection: Collection, rows: Rows) -> list[TaggedFile]:
    spelled, since = list(map(os.fsencode, collection.paths(rows))), now()
    facts = collection.files[["inode", "digest"]][rows].tolist()
    return [
        TaggedFile(path, None if alias == path else alias, inode, digest, since)
        for path, alias, (inode, digest) in zip(real_paths(spelled), spelled, facts, strict=True)
    ]


def _read(path: Path) -> TaggedFile:
    [real] = real_paths([os.fsencode(path)])
    if not (digest := present_digest(path)):
        raise QueryError(f"cannot tag {path}: it is not a file that can be read")
    return TaggedFile(real, None, _inode_at(real) or 0, digest, now())


def _inode_at(path: bytes) -> int | None:
    try:
        return inode_of(os.stat(path))
    except OSError:
        return None
