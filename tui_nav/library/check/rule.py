"""The one rule for all that is listed: removing every listed file loses nothing.

Whoever finds a file at fault brings the evidence about its content. All else is decided here.
A file that is kept for another may be listed in its turn, since whatever covers it covers both.
"""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from tui_nav.library.check.companions import Companions
from tui_nav.library.check.files import File
from tui_nav.library.check.folders import is_disposable, is_in_package
from tui_nav.library.check.links import Links
from tui_nav.library.check.reasons import CHANGED, COMPANIONS, CONFLICT, EXPOSED, UNPROVEN
from tui_nav.library.check.removal import Removal, present_digest
from tui_nav.library.dataset import Layout
from tui_nav.library.refresh.scan import is_set_aside
from tui_nav.library.tags.tags import Tags

MOST_TRIED = 8  # of the files that a copy could be the spare of


@dataclass
class Ruling:
    """What was decided for the files of one finding."""

    removals: list[Removal] = field(default_factory=list)
    withheld: dict[Path, str] = field(default_factory=dict)

    @property
    def fields(self) -> dict[str, Any]:
        return {"removals": self.removals, "withheld": self.withheld}

    def add(self, path: Path, outcome: Removal | str) -> "Ruling":
        if isinstance(outcome, str):
            self.withheld[path] = outcome
        else:
            self.removals.append(outcome)
        return self


class RemovalRule:
    """Each decision is a `Removal`, or the reason why the file stays."""

    def __init__(self, root: Path, keep: Sequence[Path], *, reread: bool) -> None:
        """`keep` are files and folders. With `reread`, bytes are compared again at once."""
        self.root = root
        self.links, self.layout, self.companions = Links(), Layout(), Companions()
        self.tags = Tags.under(os.fsencode(root))
        self.tags.refresh()
        self._keep = frozenset(keep)
        self._kept_folders = {_identity(it) for it in keep if it.is_dir()}
        self._lies_in_keep = cache(self._find_in_keep)
        self._digest_of, self._rereads = cache(present_digest), reread
        self._is_set_aside = cache(_lies_set_aside)

    def for_faulty(self, file: File) -> Removal | str:
        """A file that is damaged, or a suspect."""
        return self.protection(file) or Removal(file.path, file.digest, footprint=file.footprint)

    def for_spare(self, file: File, covering: Iterable[File]) -> Removal | str:
        """A duplicate. The content of each `covering` file has all that its content has."""
        reason = ""
        for kept in islice(covering, MOST_TRIED):
            label = self.layout.label_of(file.path)
            if label and label != self.layout.label_of(kept.path):
                reason = reason or "labeled"
            elif self.is_exposed(kept) and not self.is_exposed(file):
                reason = reason or EXPOSED
            elif isinstance(outcome := self._in_favor_of(kept, file), str):
                reason = reason or outcome
            elif self._rereads and not outcome.holds(self._digest_of, self.companions):
                reason = reason or CHANGED
            else:
                return outcome
        return reason or UNPROVEN

    def for_leak(self, file: File, twin: File) -> Removal | str:
        """The content of the twin has all that the file's has."""
        if self.have_conflicting_labels([file, twin]):
            return CONFLICT
        return self._in_favor_of(twin, file)

    def have_conflicting_labels(self, files: Iterable[File]) -> bool:
        return len({self.layout.label_of(it.path) for it in files} - {None}) > 1

    def is_kept(self, file: File) -> bool:
        """Whether the user has named it, with `keep` or `against`."""
        if file.is_named or file.path in self._keep:
            return True
        return bool(self._keep) and any(
            map(self._lies_in_keep, {file.path.parent, file.place.parent})
        )

    def is_exposed(self, file: File) -> bool:
        """Whether it lies where files get thrown out: in a backup, the trash, an app's library."""
        if self._is_set_aside(file.real.parent):
            return True
        if self.is_kept(file) or self.layout.label_of(file.path):
            return False
        folders = {file.path.parent, file.real.parent}
        return is_in_package(file.real) or any(is_disposable(it, self.root) for it in folders)

    def protection(self, file: File) -> str:
        """Why this name must stay, whatever is in the file."""
        if self.is_kept(file):
            return "to be kept"
        if file.place != file.path:
            return "in a linked folder"
        if is_in_package(file.place):
            return "in an app's library"
        if file.is_seen_twice:
            return "one file seen twice"
        if self.links.lead_through(file.place):
            return "linked to"
        return ""

    def _find_in_keep(self, folder: Path) -> bool:
        """By what folders are and not by their names, since a bind mount gives them a second."""
        return any(_identity(it) in self._kept_folders for it in (folder, *folder.parents))

    def _in_favor_of(self, kept: File, file: File) -> Removal | str:
        if reason := self.protection(file):
            return reason
        if self._is_set_aside(kept.real.parent) and not self._is_set_aside(file.place.parent):
            return EXPOSED
        if not self.companions.are_all_with(kept.path, of=file.path, digest_of=self._digest_of):
            return COMPANIONS
        if not self.tags.are_all_with(kept.path, of=file.path):
            return "own tags"
        return Removal(file.path, file.digest, kept.path, kept.digest, file.footprint)


def _lies_set_aside(folder: Path) -> bool:
    """Scans pass such a folder by, but a list or `keep` may lead into it."""
    return any(is_set_aside(bytes(it)) for it in (folder, *folder.parents))


def _identity(folder: Path) -> object:
    try:
        status = folder.stat()
    except OSError:
        return folder
    return status.st_dev, status.st_ino
