"""Indexing and checking, on a thread, while the screens go on answering keys."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

from textual.message import Message

from tui_nav.library.check.findings import Findings
from tui_nav.library.collection import Collection
from tui_nav.library.library import Library
from tui_nav.library.report import Progress, Report

P = TypeVar("P", bound=Progress)

STATUS_SECONDS = 0.25
FAREWELL_SECONDS = 2.0  # to save finished work; a longer step is abandoned, which is safe


@dataclass
class News(Message):
    activity: str
    is_busy: bool = True
    is_indexed: bool = False
    preview: Collection | None = None
    findings: Findings | None = None
    error: Exception | None = None


class Background:
    def __init__(
        self,
        library: Library,
        tell: Callable[[News], object],
        against: str | None,
        *,
        refresh: bool,
    ) -> None:
        self._library = library
        self._tell = tell
        self._against = against
        self._refresh = refresh
        self._stopping = False
        self._check_wanted = threading.Event()

    def start(self, delay: float) -> None:
        self._thread = threading.Timer(delay, self._run)
        self._thread.daemon = True
        self._thread.start()

    def check(self) -> None:
        self._check_wanted.set()

    def stop(self) -> None:
        self._stopping = True
        self._thread.cancel()
        self._check_wanted.set()
        self._thread.join(FAREWELL_SECONDS)

    def _run(self) -> None:
        """Index, and then wait until the check is wanted or the app ends."""
        try:
            last = self._follow(self._library.indexing(previews=True)) if self._refresh else None
            outcome = _left_out(last.report) if last and last.report else ""
            if not self._stopping:
                len(self._library)  # may search the catalog, which must not hold up a key
                self._tell(News(outcome, False, is_indexed=True))
                self._check_wanted.wait()
            if not self._stopping and (done := self._follow(self._library.checking(self._against))):
                self._tell(News(outcome, False, findings=done.findings))
        except Exception as error:
            self._tell(News("stopped", False, error=error))

    def _follow(self, steps: Generator[P]) -> P | None:
        """Pass the progress on, and return the last step unless the work was stopped."""
        due, last = time.monotonic() + STATUS_SECONDS, None
        with closing(steps):
            for last in steps:
                if self._stopping:
                    return None
                if last.preview or time.monotonic() > due:
                    self._tell(News(str(last), preview=last.preview))
                    due = time.monotonic() + STATUS_SECONDS
        return last


def _left_out(report: Report) -> str:
    if report.skipped:
        return f"{report.skipped:,} skipped: install extra {', '.join(report.missing_extras)}"
    return f"{len(report.failed):,} unreadable (see Check)" if report.failed else ""
