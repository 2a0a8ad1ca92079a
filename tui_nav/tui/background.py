"""Indexing and checking, on a thread, while the screens go on answering keys."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from textual.message import Message

from tui_nav.errors import TuiNavError
from tui_nav.library.collection import Collection
from tui_nav.library.findings import Findings
from tui_nav.library.library import Library
from tui_nav.library.report import Progress, Report
from tui_nav.text import counted

P = TypeVar("P", bound=Progress)

STATUS_SECONDS = 0.25


@dataclass
class News(Message):
    activity: str
    is_busy: bool = True
    collection: Collection | None = None
    findings: Findings | None = None
    error: TuiNavError | None = None


class Background:
    def __init__(
        self, library: Library, tell: Callable[[News], object], against: str | None
    ) -> None:
        self._library = library
        self._tell = tell
        self._against = against
        self._stopping = False
        self._wanted = threading.Event()
        self._outcome = ""

    def run(self, *, refresh: bool) -> None:
        """Index, and then wait until the check is wanted or the app ends."""
        try:
            if refresh and (last := self._follow(self._library.indexing(previews=True))):
                self._outcome = _left_out(last.report)
            if not self._stopping:
                self._tell(News(self._outcome, False, self._library.collection))
                self._wanted.wait()
            if not self._stopping and (done := self._follow(self._library.checking(self._against))):
                self._tell(News(self._outcome, False, findings=done.findings))
        except TuiNavError as error:
            self._tell(News("stopped", False, error=error))

    def check(self) -> None:
        self._wanted.set()

    def stop(self) -> None:
        self._stopping = True
        self._wanted.set()

    def _follow(self, steps: Generator[P]) -> P | None:
        """Pass the progress on, and return the last step unless the work was stopped."""
        due, last = time.monotonic() + STATUS_SECONDS, None
        with closing(steps):
            for last in steps:
                if self._stopping:
                    return None
                if last.preview or time.monotonic() > due:
                    self._tell(News(str(last), collection=last.preview))
                    due = time.monotonic() + STATUS_SECONDS
        return last


def _left_out(report: Report | None) -> str:
    if report and report.skipped:
        return f"{report.skipped:,} skipped: install extra {', '.join(report.missing_extras)}"
    return (
        f"{counted(len(report.failed), 'file')} unreadable: 4" if report and report.failed else ""
    )
