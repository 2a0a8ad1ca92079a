"""The answers to findings: files and folders to keep, and findings that are wrong."""

import os
from pathlib import Path
from typing import NamedTuple

from tui_nav.userdata.database import UserData


class Dismissal(NamedTuple):
    topic: str  # what was said of the contents
    contents: frozenset[bytes]  # their digests

    @property
    def row(self) -> tuple[str, str]:
        return self.topic, " ".join(sorted(it.hex() for it in self.contents))


class StoredAnswers(NamedTuple):
    user_data: UserData

    def kept(self) -> list[Path]:
        rows = self.user_data.select("SELECT path FROM kept")
        return [Path(os.fsdecode(path)) for (path,) in rows]

    def keep(self, path: Path | None, *, instead_of: Path | None = None) -> None:
        with self.user_data.transaction(write=True) as db:
            if instead_of:
                db.execute("DELETE FROM kept WHERE path = ?", [os.fsencode(instead_of)])
            if path:
                db.execute("INSERT OR IGNORE INTO kept VALUES (?)", [os.fsencode(path)])

    def dismissals(self) -> list[Dismissal]:
        return [
            Dismissal(topic, frozenset(map(bytes.fromhex, contents.split())))
            for topic, contents in self.user_data.select("SELECT topic, contents FROM dismissed")
        ]

    def dismiss(self, dismissal: Dismissal) -> None:
        with self.user_data.transaction(write=True) as db:
            db.execute("INSERT OR IGNORE INTO dismissed VALUES (?, ?)", dismissal.row)

    def restore(self, dismissal: Dismissal) -> None:
        with self.user_data.transaction(write=True) as db:
            db.execute("DELETE FROM dismissed WHERE topic = ? AND contents = ?", dismissal.row)
