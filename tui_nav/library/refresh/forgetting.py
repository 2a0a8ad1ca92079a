"""Erasing what is stored about files."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import cache

import numpy as np

from tui_nav.catalog.location import cache_folder
from tui_nav.catalog.snapshots import Snapshots
from tui_nav.catalog.store import Catalog
from tui_nav.errors import FolderError
from tui_nav.library.examples import StrPath
from tui_nav.library.refresh.files import DIGEST_BYTES
from tui_nav.library.refresh.snapshot import VERSION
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
    named = {os.fsencode(spell(os.path.expanduser(it))) for it in given for spell in spellings}

    @cache
    def is_named(folder: bytes) -> bool:
        if folder in named or os.path.realpath(folder) in named:
            return True
        return folder != (parent := os.path.dirname(folder)) and is_named(parent)

    with closing(Catalog(cache_folder())) as catalog:
        doomed = {
            path: digest
            for path, digest in catalog.files()
            if (path in named or is_named(os.path.dirname(path)))
            and not (missing and os.path.exists(path))
        }
        # Records of where these pictures once lay, or of links to them, would keep them alive.
        pictures = set(doomed.values())
        traces = [
            path
            for path, digest in catalog.files()
            if digest in pictures and (not os.path.exists(path) or os.path.realpath(path) in doomed)
        ]
        digests = catalog.forget([*doomed, *traces])
        _drop_snapshots(
            Snapshots(catalog.folder),
            [*pictures, *digests],
            lambda root: not missing and is_named(root),
        )
    erase_log()  # all of it, since an error may spell a name in any way
    return len(doomed)


def _drop_snapshots(
    snapshots: Snapshots, digests: Sequence[bytes], is_named: Callable[[bytes], bool]
) -> None:
    """Remove every snapshot of a forgotten folder, or that tells of one of these pictures."""
    forgotten = np.array(digests, f"V{DIGEST_BYTES}")
    doomed = set()
    for name in snapshots.names():
        held = snapshots.open(name)
        if (
            held is None
            or held.notes["version"] != VERSION
            or is_named(os.fsencode(held.notes["root"]))
            or any(
                is_named(os.fsencode(f"{held.notes['root']}/{it}")) for it in held.notes["failures"]
            )
            or np.isin(held.arrays()["files"]["digest"], forgotten).any()
        ):
            doomed.add(name.partition(".")[0])
    for name in snapshots.names():
        if name.partition(".")[0] in doomed:
            snapshots.remove(name)
