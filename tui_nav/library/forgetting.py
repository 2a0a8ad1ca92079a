"""Erasing what is stored about files."""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing

import numpy as np

from tui_nav.catalog.location import cache_folder
from tui_nav.catalog.snapshots import Snapshots
from tui_nav.catalog.store import Catalog
from tui_nav.indexing.files import DIGEST_BYTES
from tui_nav.indexing.scan import Source
from tui_nav.library.examples import StrPath
from tui_nav.library.shelf import VERSION


def forget(images: StrPath | Iterable[StrPath], *, missing: bool = False) -> int:
    """Erase what is stored about a folder or a list of files, or about those that are gone.

    Returns the number of files forgotten.
    """
    if isinstance(images, str | os.PathLike):
        root, listed = os.fsencode(os.path.realpath(os.path.expanduser(images))), None
    else:
        source = Source.of_files(images, ())
        root, listed = source.root, {os.path.join(source.root, it) for it in source.listed or ()}

    def chosen(path: bytes) -> bool:
        return (listed is None or path in listed) and not (missing and os.path.exists(path))

    with closing(Catalog(cache_folder())) as catalog:
        count, digests = catalog.forget(root, chosen)
        if count or digests or not missing:
            _drop_snapshots(Snapshots(catalog.folder), root, digests)
    return count


def _drop_snapshots(snapshots: Snapshots, root: bytes, digests: Sequence[bytes]) -> None:
    """Remove every snapshot that may tell of files under `root`, or of one of these pictures."""
    forgotten = np.array(digests, f"V{DIGEST_BYTES}")
    doomed = set()
    for name in snapshots.names():
        held = snapshots.open(name)
        if (
            held is None
            or held.notes["version"] != VERSION
            or os.path.commonpath([root, own := os.fsencode(held.notes["root"])]) in (root, own)
            or np.isin(held.arrays()["files"]["digest"], forgotten).any()
        ):
            doomed.add(name.partition(".")[0])
    for name in snapshots.names():
        if name.partition(".")[0] in doomed:
            snapshots.remove(name)
