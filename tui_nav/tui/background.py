"""The screens' jobs. They run on the queue's thread, and change the browser by sending moves."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial

from tui_nav.browsing.browser import Browser, Move
from tui_nav.browsing.view import Work
from tui_nav.descriptor import Records
from tui_nav.library.api import Collection, Library, Report, Subjects, warming
from tui_nav.tui.jobs import Job, Run
from tui_nav.userdata.journal import Journal

Send = Callable[[Move], object]

REFRESH = "refresh"
STATUS_SECONDS = 0.25
LEAST_REST = 2.0  # seconds between two scans
REST_FACTOR = 30  # times as long as a scan took, so that watching costs a thirtieth of a core
RETRY_SECONDS = 60.0


class Refresher:
    """Indexes the library, and scans it again and again for as long as the screens run."""

    def __init__(self, library: Library, send: Send) -> None:
        self._library = library
        self._send = send
        self._shown: Collection | None = None  # None: the screens wait for a run to end
        self._preview: Collection | None = None

    @property
    def collection(self) -> Collection | None:
        """What the screens were last given."""
        return self._preview or self._shown

    @property
    def is_previewing(self) -> bool:
        return self._preview is not None

    def take_in(self, subjects: Subjects, files: Records) -> None:
        """Give the screens what the catalog has of these files' subjects."""
        if self._preview:
            self._preview = subjects.taken_in(self._preview, files)
            self._send(partial(_previewed, self._preview))
        elif self._shown:
            subjects.take_in(files)
            self._show_subjects()

    def save(self, subjects: Subjects) -> None:
        """Have the next run open with the subjects that were taken in."""
        if self._shown:
            subjects.save()
            self._show_subjects()

    def _show_subjects(self) -> None:
        self._shown = self._library.collection
        self._send(lambda browser: browser.arrive(self._library.collection))

    def job(self, *, scan: bool) -> Job:
        return Job(REFRESH, self._scan if scan else self._load, self._fail)

    def _load(self) -> Run:
        len(self._library)  # may search the catalog, which must not hold up a key
        yield
        self._shown = self._library.collection
        self._send(partial(_indexed, self._library, ""))
        return None

    def _scan(self) -> Run:
        show, spent, scanned = throttled(REFRESH, self._send), 0.0, 0.0
        with closing(self._library.indexing(previews=True)) as steps:
            while True:
                began, step = time.monotonic(), next(steps)
                spent += time.monotonic() - began  # not the time in which it gave way
                if step.report:
                    break
                if step.total is None:
                    scanned = spent
                # A file that cannot be read is tried on each run, and gives a preview of no news.
                if step.preview and len(step.preview) != len(self._shown or ()):
                    self._shown, self._preview = None, step.preview
                    self._send(partial(_previewed, step.preview))
                if self._shown is None:  # a scan that finds nothing new goes unnoticed
                    show(step)
                yield
        self._preview = None
        has_news = self._shown is not self._library.collection
        if has_news:
            yield from warming(self._library.collection, self._library.spares())
            self._shown = self._library.collection
            self._send(partial(_indexed, self._library, _left_out(step.report)))
        # Reading new files is paid for once, but all else on each run.
        return max(LEAST_REST, REST_FACTOR * (scanned if has_news else spent))

    def _fail(self, reason: str) -> float | None:
        self._shown = None
        self._send(partial(_not_indexed, reason))
        return RETRY_SECONDS


def job_for(work: Work, send: Send) -> Job:
    """The job that does what a view needs."""

    def run() -> Generator[None]:
        show = throttled(work.name, send)
        with closing(work.steps()) as steps:
            for step in steps:
                show(step)
                yield
        send(partial(end, "", partial(work.finish, step)))

    def fail(reason: str) -> None:
        send(partial(end, reason, partial(work.fail, reason)))

    def end(notice: str, outcome: Move, browser: Browser) -> None:
        del browser.progress[work.name]
        browser.notice = notice or browser.notice
        outcome(browser)

    return Job(work.name, run, fail)


def warming_job(browser: Browser) -> Job:
    """For the images that the screens open with. If it fails, so will a search, which tells why."""
    return Job("warming", lambda: warming(browser.collection, browser.state.spares), lambda _: None)


def recovery_job(library: Library, send: Send) -> Job:
    """Puts in order the files of an action that was cut off. If it cannot, `U` tells why."""

    def run() -> Generator[None]:
        yield
        if Journal(library.user_data).has_work_under_way():
            library.actions().recover()
            send(_recovered)

    return Job("recovery", run, lambda reason: None)


def throttled(name: str, send: Send) -> Callable[[object], None]:
    """Shows a job's progress a few times a second."""
    due = time.monotonic() + STATUS_SECONDS

    def show(step: object) -> None:
        nonlocal due
        if getattr(step, "preview", None) or time.monotonic() > due:
            send(lambda browser: browser.progress.update({name: str(step)}))
            due = time.monotonic() + STATUS_SECONDS

    return show


def _recovered(browser: Browser) -> None:
    browser.notice = "An action on files was cut off, and nothing was lost. U undoes what it did."


def _previewed(collection: Collection, browser: Browser) -> None:
    browser.is_indexed = False
    browser.arrive(collection)


def _indexed(library: Library, left_out: str, browser: Browser) -> None:
    """This move may have waited its turn, so the library is asked for what it holds by now."""
    browser.progress.pop(REFRESH, None)
    browser.is_indexed, browser.trouble, browser.left_out = True, "", left_out
    browser.arrive(library.collection)


def _not_indexed(reason: str, browser: Browser) -> None:
    browser.progress.pop(REFRESH, None)
    if reason != browser.trouble:
        browser.notice = reason
    browser.is_indexed, browser.trouble = False, reason


def _left_out(report: Report) -> str:
    if report.missing_extras:
        return f"{report.skipped:,} skipped: install extra {', '.join(report.missing_extras)}"
    if report.failed:
        return f"{len(report.failed):,} unreadable (see Check)"
    suffixes = " ".join(sorted(report.skipped_by_suffix)[:3])
    return f"{report.skipped:,} skipped: {suffixes}" if report.skipped else ""
