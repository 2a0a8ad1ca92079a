"""Erasing what is stored about files."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress

import numpy as np

from tui_nav.catalog.arrayfile import ArrayFile
from tui_nav.catalog.location import cache_folder
from tui_nav.catalog.snapshots import SnapshotFolder
from tui_nav.catalog.store import Catalog
from tui_nav.errors import FolderError, PictureError
from tui_nav.imaging.files import read_file
from tui_nav.library.refresh.files import DIGEST_BYTES
from tui_nav.library.refresh.paths import StrPath, folders_above, meant
from tui_nav.library.refresh.recall import seen_files
from tui_nav.library.refresh.scan import scan
from tui_nav.library.refresh.snapshot import snapshot_version
from tui_nav.library.refresh.source import Source
from tui_nav.library.refresh.work import content_digest
from tui_nav.log import erase_log


def forget(images: StrPath | Iterable[StrPath], *, missing: bool = False) -> int:
    """Erase what is stored about a folder or some files, or about those of them that are gone.

    Returns the number of files forgotten.
    """
    given = [images] if isinstance(images, str | os.PathLike) else list(images)
    if "" in given:
        raise FolderError("an empty name is no folder: name the one to forget")
    # The catalog may know a file by a path that leads through links, and so may the user.
    spellings = (os.path.abspath, os.path.realpath)
    paths = {os.fsencode(spell(meant(it))) for it in given for spell in spellings}

    with closing(Catalog(cache_folder())) as catalog:
        named = _Named(paths if missing else paths | set(_former_paths(catalog, given)))
        doomed = {
            file.path: digest
            for file, digest in catalog.files()
            if named.covers(file.path) and not (missing and os.path.exists(file.path))
        }
        # Records of where these pictures once lay would keep them alive.
        pictures = set(doomed.values()) - {b""}
        traces = {
            file.path
            for file, digest in catalog.files()
            if digest in pictures and not os.path.exists(file.path)
        }
        pictures.update(catalog.forget(traces | doomed.keys()))
        forgotten = np.array(list(pictures), f"V{DIGEST_BYTES}")

        def tells(snapshot: ArrayFile) -> bool:
            root = os.fsencode(snapshot.notes["root"])
            failed = [os.path.join(root, os.fsencode(it)) for it in snapshot.notes["failures"]]
            return (
                (not missing and named.covers(root))
                or any(path in traces or named.covers(path) for path in failed)
                or bool(np.isin(snapshot.arrays()["files"]["digest"], forgotten).any())
            )

        _drop_snapshots(catalog.snapshots, tells)
    erase_log()  # all of it, since an error may spell a name in any way
    return len(doomed)


class _Named:
    """Some files and folders, and all paths that lead into them, through links or not."""

    def __init__(self, paths: set[bytes]) -> None:
        self._paths = paths
        # For each folder: its real path, and whether it is covered.
        self._folders = {b"/": (b"/", b"/" in paths)}

    def covers(self, path: bytes) -> bool:
        unknown = []
        for folder in folders_above(path):
            if folder in self._folders:
                break
            unknown.append(folder)
        for folder in reversed(unknown):
            self._folders[folder] = self._resolve(folder)
        return self._resolve(path)[1]

    def _resolve(self, path: bytes) -> tuple[bytes, bool]:
        folder, name = os.path.split(path)
        real, is_covered = self._folders.get(folder, (folder, False))
        real = os.path.join(real, name)
        if is_covered or path in self._paths or real in self._paths:
            return real, True
        if not os.path.islink(real):
            return real, False
        real = os.path.realpath(real)
        return real, not self._paths.isdisjoint([real, *folders_above(real)])


def _former_paths(catalog: Catalog, given: list[StrPath]) -> Iterator[bytes]:
    """Where the named files and folders lay when they were indexed, if they have moved since."""
    source = Source.of(given, hidden=True)
    present = [file for chunk in scan(source) for file in seen_files(source.root, chunk.files())]
    sizes = {file.size for file in present}
    gone = {
        file: digest
        for file, digest in catalog.files()
        if file.size in sizes and not os.path.exists(file.path)
    }
    gone_sizes, by_status = {file.size for file in gone}, defaultdict(list)
    for file in gone:
        by_status[file.size, file.mtime, file.ctime].append(file.path)

    tops = {os.path.normpath(os.path.join(source.root, it)) for it in source.folders}
    moved = set()  # the digests of files that were moved one by one, which alters their ctime
    for file in (it for it in present if it.size in gone_sizes):
        top = next((it for it in folders_above(file.path) if it in tops), b"")
        inner = file.path.removeprefix(top)
        renamed = [
            path.removesuffix(inner)
            for path in by_status.get((file.size, file.mtime, file.ctime), ())
            if path.endswith(inner)
        ]
        if former := [folder for folder in renamed if folder and not os.path.exists(folder)]:
            yield from former
        else:
            with suppress(PictureError):
                moved.add(content_digest(read_file(file.path)[0]))
    yield from (file.path for file, digest in gone.items() if digest in moved)


def _drop_snapshots(snapshots: SnapshotFolder, tells: Callable[[ArrayFile], bool]) -> None:
    """Remove those that tell of what was forgotten, and those that cannot be asked."""
    paths, doomed = snapshots.paths(), set()
    for path in paths:
        held = snapshots.open(path.name)
        if held is None or held.notes["version"] != snapshot_version() or tells(held):
            doomed.add(path.stem)
    for path in paths:
        if path.stem in doomed:  # a snapshot and its tail go together
            snapshots.remove(path.name)
