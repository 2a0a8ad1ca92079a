"""What the user's remembered answers mean for the findings of a library."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from tui_nav.library.check.finding import CopiedFolder, Duplicates, Finding
from tui_nav.library.check.findings import Findings
from tui_nav.library.check.kinds import KINDS
from tui_nav.library.check.removal import present_digest
from tui_nav.library.collection import ABSENT, Collection
from tui_nav.library.entry import Entry
from tui_nav.text import printable
from tui_nav.userdata.answers import Dismissal, StoredAnswers
from tui_nav.userdata.database import UserData


class Answers:
    """A file is kept by its path. A finding is dismissed by content, wherever its files go."""

    def __init__(self, user_data: UserData, collection: Collection) -> None:
        self.stored = StoredAnswers(user_data)
        self._collection = collection
        self._digest_on_disk = cache(present_digest)

    def kept(self) -> list[Path]:
        """The files and folders that bear on this library."""
        root = Path(os.fsdecode(self._collection.root))
        return [it for it in self.stored.kept() if it.is_relative_to(root) or it in root.parents]

    def dismiss(self, kind: str, finding: Finding) -> None:
        self.stored.dismiss(Dismissal(_topic(kind, finding), self._contents(finding.concerns())))

    def restore(self, kind: str, finding: Finding) -> None:
        for dismissal in self._matching(kind, finding, self._by_content()):
            self.stored.restore(dismissal)

    def applied(self, findings: Findings) -> Findings:
        """The findings without those that are dismissed by now."""
        whole, known = findings.whole or findings, self._by_content()
        answered = {topic.partition(" ")[0] for topic, _ in known}
        dismissed = [
            (kind, it)
            for kind in KINDS
            if kind in answered
            for it in whole.of(kind)
            if self._matching(kind, it, known)
        ]
        if not dismissed:
            return whole
        gone = {id(it) for _, it in dismissed}
        left: dict[str, Any] = {
            field: [it for it in getattr(whole, field) if id(it) not in gone]
            for field in {"duplicates", "folders", *(KINDS[kind].field for kind, _ in dismissed)}
        }
        # A folder that is meant to be a copy must not come back as hundreds of groups.
        meant = {
            path for _, it in dismissed if isinstance(it, CopiedFolder) for path in it.originals
        }
        left["duplicates"] = list(filter(None, (it.without(meant) for it in left["duplicates"])))
        wanted = {path for _, it in dismissed if isinstance(it, Duplicates) for path in it.paths}
        left["folders"] = [it.sparing(wanted, "dismissed") for it in left["folders"]]
        return replace(whole, **left, dismissed=dismissed, whole=whole)

    def _by_content(self) -> dict[tuple[str, bytes], list[Dismissal]]:
        known = defaultdict(list)
        for dismissal in self.stored.dismissals():
            for digest in dismissal.contents:
                known[dismissal.topic, digest].append(dismissal)
        return known

    def _matching(
        self, kind: str, finding: Finding, known: dict[tuple[str, bytes], list[Dismissal]]
    ) -> list[Dismissal]:
        """A group stays dismissed when it loses members, but not when it gains one."""
        paths = finding.concerns()
        (first,) = self._contents(paths[:1])
        if not (candidates := known.get((_topic(kind, finding), first))):
            return []
        contents = self._contents(paths)
        is_group = len(contents) > 1 and not isinstance(finding, CopiedFolder)
        return [
            it
            for it in candidates
            if contents == it.contents or (is_group and contents < it.contents)
        ]

    def _contents(self, paths: Iterable[Path]) -> frozenset[bytes]:
        """A file that cannot be read has only its name to be known by."""
        paths = list(paths)
        return frozenset(
            Entry(self._collection, row).digest
            if row != ABSENT
            else self._digest_on_disk(path) or os.fsencode(path)
            for path, row in zip(paths, self._collection.rows_of(paths).tolist(), strict=True)
        )


def _topic(kind: str, finding: Finding) -> str:
    return f"{kind} {printable(finding.claim)}".rstrip()
