"""Telling the tags and the catalog where files went. If that fails, a scan finds out."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from tui_nav.catalog.store import Catalog, SeenFile
from tui_nav.errors import CatalogError, UserDataError
from tui_nav.library.refresh.files import inode_of
from tui_nav.library.tags.following import note_steps
from tui_nav.userdata.journal import Step
from tui_nav.userdata.tags import TagStore


class Records:
    """Made before some steps. Files that land in the library then need not be read again."""

    def __init__(self, tags: TagStore, catalog: Catalog, root: Path, steps: Iterable[Step]) -> None:
        self._tags, self._catalog = tags, catalog
        self._before: dict[str, tuple[SeenFile, bytes]] = {}  # with the digest, by source
        inside = (it.source for it in steps if it.target.startswith(os.path.join(root, "")))
        seen = {it: file for it in inside if (file := _seen(it))}
        with suppress(CatalogError):
            recalled = catalog.recall_files(seen.values()) if seen else []
            for (source, file), it in zip(seen.items(), recalled, strict=True):
                if it and it.digest and it.inode == file.inode:
                    self._before[source] = file, it.digest

    def note(self, done: Sequence[Step]) -> None:
        digests = {}
        for step in (it for it in done if it.source in self._before):
            (old, digest), new = self._before[step.source], _seen(step.target)
            if new and (new.size, new.mtime) == (old.size, old.mtime):
                digests[new] = digest
        if digests:
            with suppress(CatalogError):
                self._catalog.add(digests, [])
        with suppress(UserDataError):
            note_steps(self._tags, done)


def _seen(path: str) -> SeenFile | None:
    try:
        it = os.stat(path)
    except OSError:
        return None
    file = SeenFile(os.fsencode(path), it.st_size, it.st_mtime_ns, it.st_ctime_ns, inode_of(it))
    return file if file.mtime.bit_length() < 64 else None
