"""The journal: every change to the user's files, written down before it is made.

An action has a file of three lines: its heading, one byte of state for each group, and the groups.
The states are overwritten in place, so that undoing needs no room on a disk that has run full.
"""

from __future__ import annotations

import fcntl
import json
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from tui_nav.errors import UserDataError
from tui_nav.userdata.database import UserData

FORMAT_VERSION = 1
MOST_KEPT = 100
NOT_DONE, UNDER_WAY, DONE = b"-?+"


class Step(NamedTuple):
    """Paths are absolute, and lead through no linked folder."""

    kind: Literal["copy", "link", "move"]
    source: str
    target: str
    size: int  # of the source
    link: str = ""  # what the target says, if it is a symbolic link
    source_link: str = ""  # what a symbolic link said before it was moved

    def reversed(self) -> Step:
        return Step(self.kind, self.target, self.source, self.size, self.source_link, self.link)


Group = Sequence[Step]  # files that go together, or not at all


class Heading(NamedTuple):
    verb: str
    root: str  # of the library
    folder: str  # where the files go
    images: int
    new_folders: Sequence[str]  # each after those above it


class Action:
    """One file of the journal."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._reading(), path.open("rb") as file:
            first = file.readline()
            content = json.loads(first)
            if content.pop("version") > FORMAT_VERSION:
                cause = f"the journal in {path.parent} was written by a newer tui-nav"
                raise UserData.place.refusal(cause, "Upgrade")
            self.heading = Heading(**content)
            self.time = int(path.stem) / 1e9
            self.states = bytearray(file.readline().rstrip())
            self._states_at, self._groups_at = len(first), file.tell()

    @cached_property
    def groups(self) -> list[Group]:
        with self._reading():
            content = json.loads(self.path.read_bytes()[self._groups_at :])
            return [[Step(*step) for step in group] for group in content]

    def numbers(self, state: int) -> list[int]:
        """Of the groups that are in this state."""
        return [number for number, it in enumerate(self.states) if it == state]

    def note(self, states: Mapping[int, int]) -> None:
        if not states:
            return
        for number, state in states.items():
            self.states[number] = state
        with UserData.place.writing_in(self.path.parent), self.path.open("r+b") as file:
            changed = self.states[min(states) : max(states) + 1]
            os.pwrite(file.fileno(), changed, self._states_at + min(states))
            os.fsync(file.fileno())

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UserData.place.refusal(f"cannot read {self.path}", "Move it away") from error


class Journal:
    def __init__(self, data: UserData) -> None:
        self._folder = data.path.with_name("journal")

    def actions(self) -> Iterator[Action]:
        """The newest first."""
        return map(Action, self._paths())

    def has_work_under_way(self) -> bool:
        return any(UNDER_WAY in it.states for it in self.actions())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One run at a time changes files. So what is under way by now was cut off."""
        with UserData.place.writing_in(self._folder.parent):
            self._folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.mkdir(mode=0o700, exist_ok=True)
            lock = (self._folder / "lock").open("ab")
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                is_busy = isinstance(error, BlockingIOError)
                cause = "another tui-nav is changing files" if is_busy else error.strerror
                raise UserDataError(f"cannot lock the journal: {cause}. Try later.") from error
            yield

    def add(self, heading: Heading, groups: Sequence[Group]) -> Action:
        paths, draft = self._paths(), self._folder / "draft"
        # The order of the names is that of the actions, even if the clock is set back.
        number = max([time.time_ns(), *(int(it.stem) + 1 for it in paths[:1])])
        path = self._folder / f"{number}.action"
        lines = (
            json.dumps({"version": FORMAT_VERSION, **heading._asdict()}),
            chr(NOT_DONE) * len(groups),
            json.dumps(groups),
        )
        with UserData.place.writing_in(self._folder.parent):
            try:
                with draft.open("w") as file:
                    print(*lines, sep="\n", file=file, flush=True)
                    os.fsync(file.fileno())
                draft.rename(path)
            finally:
                draft.unlink(missing_ok=True)
            sync_folder(self._folder)
            for old in paths[MOST_KEPT - 1 :]:
                old.unlink()
        return Action(path)

    def _paths(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]*.action"), reverse=True)


def sync_folder(folder: str | Path) -> None:
    """Have its names outlive a power cut. Some file systems cannot, and need not."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
