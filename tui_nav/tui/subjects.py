"""The jobs that install the model and compute subjects, behind the screens."""

import math
import time
from collections.abc import Generator
from contextlib import closing
from functools import partial

from tui_nav.browsing.browser import Browser
from tui_nav.library.api import Collection, Library, Progress, Query, Results, likeliest
from tui_nav.model.location import is_installed
from tui_nav.tui.background import Refresher, Send, throttled
from tui_nav.tui.jobs import Job, JobQueue, Run

SUBJECTS, INSTALL = "subjects", "installation"
ROUND_SECONDS = 1.0  # after which the matches improve, and the next images are chosen
CHOOSING_FACTOR = 10  # a round takes at least so many times as long as choosing its images did
LEAST_ROUND = 8
MOST_UNSAVED = 2000  # so many are recalled quickly, and saving moves the rows under the screens
IDLE_SECONDS = 2.0
WAITING_SECONDS = 0.1  # for the first images, while the user waits too


class SubjectsJob:
    """One worker, after all other jobs. Once the user asks: all workers, in turn with the rest."""

    def __init__(
        self, library: Library, refresher: Refresher, jobs: JobQueue, send: Send, *, computing: bool
    ) -> None:
        self._library, self._refresher, self._jobs, self._send = library, refresher, jobs, send
        self._is_computing = computing  # if not, the catalog alone has to answer
        self._wish: Query | None = None
        self._was_asked = self._is_hurried = False
        self._subjects = library.subjects(jobs=1)
        self._recalled: object = None  # the files of the last collection that was looked up
        self._finished: Collection | None = None
        self._rate, self._seconds = 0.0, ROUND_SECONDS
        self.is_paused = False

    def start(self) -> None:
        self._jobs.add(Job(SUBJECTS, self._round, self._fail, is_patient=True, end=self._end))

    def want(self, wish: Query | None) -> None:
        """Say what the user is looking for, if that takes subjects. For any thread."""
        if wish != self._wish:
            self._wish, self._was_asked = wish, self._was_asked or wish is not None
            self._jobs.hurry(SUBJECTS, wish is not None)

    def toggle_pause(self) -> None:
        self.is_paused = not self.is_paused
        (self._jobs.pause if self.is_paused else self._jobs.resume)(SUBJECTS)
        self._send(self._tell_pause)

    def _round(self) -> Run:
        collection, wish = self._refresher.collection, self._wish
        if collection is None or (self._refresher.is_previewing and wish is None):
            return WAITING_SECONDS if wish else IDLE_SECONDS
        if collection is self._finished or not is_installed():
            return IDLE_SECONDS
        if self._recalled is not collection.files and not self._refresher.is_previewing:
            yield from self._recall(collection)
            return 0
        missing = self._subjects.missing(collection, collection.rows)
        if not len(missing) or not self._is_computing:
            self._finish(collection)
            return 0
        if self._was_asked and not self._is_hurried:
            self._subjects.close()
            self._subjects, self._is_hurried = self._library.subjects(), True
        began = time.monotonic()
        count = max(LEAST_ROUND, round(self._rate * self._seconds))
        rows = likeliest(Results(collection, wish or Query()), missing, count)
        chosen = time.monotonic()
        self._seconds = max(ROUND_SECONDS, CHOOSING_FACTOR * (chosen - began))
        with closing(self._subjects.computing(collection, rows)) as steps:
            for _ in steps:
                yield
        rate = len(rows) / (time.monotonic() - began)
        self._rate += (rate - self._rate) * (0.3 if self._rate else 1)
        self._refresher.take_in(self._subjects, collection.files[rows])
        done = len(collection) - len(missing) + len(rows)
        self._send(
            partial(self._tell, str(Progress(done, len(collection), self._rate, verb=SUBJECTS)))
        )
        return 0

    def _recall(self, collection: Collection) -> Generator[None]:
        """Take in what other libraries and stopped runs have left in the catalog."""
        recalled = 0
        for files in self._subjects.recalling(collection, collection.rows):
            if len(files):
                self._refresher.take_in(self._subjects, files)
                recalled += len(files)
            yield
        self._recalled = collection.files
        if recalled > MOST_UNSAVED:
            self._refresher.save(self._subjects)

    def _finish(self, collection: Collection) -> None:
        self._subjects.close()
        self._finished = collection
        if self._rate:
            self._rate = 0
            self._refresher.save(self._subjects)
            self._send(partial(self._tell, ""))

    def _end(self) -> None:
        self._subjects.close()

    def _fail(self, reason: str) -> float:
        """Other words have it try again."""
        self._subjects.close()
        self._send(partial(_stopped, reason))
        return math.inf

    def _tell(self, progress: str, browser: Browser) -> None:
        if not self.is_paused:
            browser.background = progress

    def _tell_pause(self, browser: Browser) -> None:
        browser.background = "subjects paused (: resumes)" if self.is_paused else ""


def _stopped(reason: str, browser: Browser) -> None:
    browser.notice, browser.background = reason, "subjects stopped"


def install_job(send: Send) -> Job:
    def run() -> Generator[None]:
        from tui_nav.model.install import installing

        show = throttled(INSTALL, send)
        with closing(installing()) as steps:
            for step in steps:
                show(step)
                yield
        end("The model is installed. Press w, and say what the picture shows.")

    def end(notice: str) -> None:
        send(partial(_installed, notice))

    return Job(INSTALL, run, end)


def _installed(notice: str, browser: Browser) -> None:
    browser.progress.pop(INSTALL, None)
    browser.notice = notice
