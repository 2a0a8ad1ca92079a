"""The tags of the files under one folder, as the filter and the screens read them."""

from __future__ import annotations

import os
import threading
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary, ref

import numpy as np

from tui_nav.errors import QueryError, UserDataError
from tui_nav.library.collection import ABSENT, At, Collection, Mask, remembered
from tui_nav.library.names import folded
from tui_nav.library.refresh.files import name_id
from tui_nav.library.terms import Counts, Term, Test
from tui_nav.userdata.database import UserData, data_folder
from tui_nav.userdata.tags import TagStore

MOST_TAG_BYTES = 200  # so that it can be a folder's name

Names = tuple[str, ...]

_open: WeakValueDictionary[tuple[Path, bytes], Tags] = WeakValueDictionary()


class Tags:
    """They are read when they are first needed, and then held until `refresh`."""

    def __init__(self, root: bytes) -> None:
        self.data = UserData()
        self.store = TagStore(self.data)
        self.changes = 0  # so far, for those who keep what they derive
        self._prefix = os.path.join(root, b"")
        self._lock = threading.RLock()
        self._by_id: dict[int, Names] | None = None
        self._revision = 0  # of the store, when they were read
        self._followed: Callable[[], object] = lambda: None  # the files of that collection

    @staticmethod
    def under(root: bytes) -> Tags:
        """A library and its collections share one."""
        return _open.setdefault((data_folder(), root), Tags(root))

    def by_id(self) -> dict[int, Names]:
        """By the id of each file's name."""
        return self._read() if self._by_id is None else self._by_id

    def of(self, path: Path) -> Names:
        return self.by_id().get(self._id(path), ())

    def are_all_with(self, kept: Path, *, of: Path) -> bool:
        return {*self.of(of)} <= {*self.of(kept)}

    def read_or_do_without(self) -> str:
        """For those who must go on. Returns why there are no tags, if they cannot be read."""
        try:
            self.by_id()
        except UserDataError as error:
            self._by_id, self._revision = {}, -1
            return str(error)
        return ""

    def refresh(self) -> None:
        """Take in what other runs, and moves, have changed."""
        if self._by_id is not None and self.store.revision() != self._revision:
            self._read()

    def follow(self, collection: Collection) -> None:
        """Find the tagged files in a new collection. If that fails, a later scan does it."""
        with suppress(UserDataError):
            if self._followed() is not collection.files and self.store.revision():
                from tui_nav.library.tags.following import follow

                if follow(self.store, collection):
                    self._followed = ref(collection.files)
            self.refresh()

    def add(self, collection: Collection, paths: Sequence[Path], tag: str) -> None:
        from tui_nav.library.tags.following import with_copies

        tag = clean_tag(tag)
        self.follow(collection)
        files, copies = with_copies(collection, paths)
        with self._lock:
            with self.store.changing() as changes:
                changes.know([*files, *copies])
                changes.tag([it.path for it in files], tag)
                changes.use(tag)
            self._change(changes.revision, paths, lambda tags: {*tags, tag})

    def remove(self, collection: Collection, paths: Sequence[Path], tag: str | None) -> None:
        """None stands for every tag."""
        from tui_nav.library.tags.following import real_paths

        tag = None if tag is None else clean_tag(tag)
        self.follow(collection)
        with self._lock:
            with self.store.changing() as changes:
                changes.untag(real_paths(map(os.fsencode, paths)), tag)
            self._change(changes.revision, paths, lambda tags: set(tags) - {tag} if tag else set())

    def _change(
        self, revision: int, paths: Sequence[Path], change: Callable[[Names], set[str]]
    ) -> None:
        """What is held follows a change of our own, without being read again."""
        if self._by_id is None or revision != self._revision:
            self.refresh()
            return
        after = self._by_id.copy()  # other threads may be going through it
        for id in map(self._id, paths):
            if tags := change(after.pop(id, ())):
                after[id] = tuple(sorted(tags))
        self._by_id, self._revision, self.changes = after, revision + 1, self.changes + 1

    def _read(self) -> dict[int, Names]:
        with self._lock:
            revision, found = self.store.revision(), dict[int, Names]()
            for name, tag in self.store.under(self._prefix):
                id = name_id(name)
                found[id] = tuple(sorted((*found[id], tag))) if id in found else (tag,)
            self._by_id, self._revision, self.changes = found, revision, self.changes + 1
            return found

    def _id(self, path: Path) -> int:
        return name_id(os.fsencode(path).removeprefix(self._prefix))


@remembered
def tags_of(collection: Collection) -> Tags:
    return Tags.under(collection.root)


def clean_tag(text: str) -> str:
    tag = unicodedata.normalize("NFC", text).strip()
    if not 0 < len(tag.encode(errors="replace")) <= MOST_TAG_BYTES:
        raise QueryError(f"a tag needs a name, of at most {MOST_TAG_BYTES} bytes")
    return tag.encode(errors="replace").decode()


def show_tags(tags: Names) -> str:
    return " ".join(f"#{it}" for it in tags)


def tag_column(collection: Collection, at: At) -> Any:
    by_id, ids = tags_of(collection).by_id(), collection.files["id"][at]
    if not ids.ndim:
        return by_id.get(int(ids), ())
    return np.fromiter((by_id.get(it, ()) for it in ids.tolist()), object, len(ids))


def has_tag(collection: Collection, is_wanted: Callable[[str], bool] = bool) -> Mask:
    by_id = tags_of(collection).by_id()
    wanted = {tags for tags in set(by_id.values()) if any(map(is_wanted, tags))}
    ids = np.array([id for id, tags in by_id.items() if tags in wanted], np.uint64)
    rows = collection.rows_of_ids(np.sort(ids))
    mask = np.zeros_like(collection.alive)
    mask[rows[rows != ABSENT]] = True
    return mask


def _parse(word: str, value: str) -> Test:
    """A whole tag, in any letter case. Commas part several, of which any will do."""
    if not value.strip():
        raise QueryError("tag: needs a name, as in tag:keep. has:tag takes any")
    wanted = {folded(it.strip()) for it in (value, *value.split(","))}
    wanted |= {it.removeprefix("#") for it in wanted}  # as captions show it
    return lambda collection: has_tag(collection, lambda tag: folded(tag) in wanted)


def _values(collection: Collection, among: Mask, typed: str) -> Counts:
    rows = np.flatnonzero(among & has_tag(collection))
    counts = Counter(tag for tags in tag_column(collection, rows) for tag in tags)
    return {tag: count for tag, count in counts.most_common() if folded(typed) in folded(tag)}


TAG_TERM = Term(_parse, _values)
