"""A queue of background jobs that can be repeated, paused and cancelled."""

import logging
import math
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tui_nav.errors import TuiNavError
from tui_nav.frozen import frozen

CLOSING_SECONDS = 2.0  # to save finished work; a longer step is abandoned, which is safe
PAINTING_SECONDS = 0.08  # about the most that a screen of new thumbnails takes

# One run of a job. It returns the seconds until the next run, or None if there is to be none.
Run = Generator[None, None, float | None]


@frozen
class Job:
    name: str
    start: Callable[[], Run]
    # Gets a line for the user, and returns the seconds until another try, if there is to be one.
    on_error: Callable[[str], float | None]
    is_patient: bool = False  # it gives way even to jobs that are added later
    end: Callable[[], None] = lambda: None  # called once it is cancelled


@dataclass(eq=False)
class _Queued:
    job: Job
    due: float
    run: Run | None = None
    is_paused: bool = False
    is_cancelled: bool = False
    is_hurried: bool = False

    def ready_at(self, free_at: float) -> float:
        """`free_at` is when the user no longer waits for a key."""
        if self.is_cancelled or self.is_paused:
            return -math.inf if self.is_cancelled else math.inf
        return self.due if self.is_hurried else max(self.due, free_at)


class JobQueue:
    """One thread takes one step at a time, of the earliest added job that is ready.

    So a job gives way, pauses or ends wherever it yields. The methods are for any thread.
    """

    def __init__(self) -> None:
        self._queue: list[_Queued] = []
        self._changed = threading.Condition()
        self._is_closed = False
        self._free_at = -math.inf
        self._last: _Queued | None = None
        self._thread = threading.Thread(target=self._work, name="jobs", daemon=True)
        self._thread.start()

    def add(self, job: Job, delay: float = 0) -> None:
        with self._changed:
            if not self._is_closed:
                self._queue.append(_Queued(job, time.monotonic() + delay))
                self._changed.notify()

    def pause(self, name: str) -> None:
        self._set(name, is_paused=True)

    def resume(self, name: str) -> None:
        self._set(name, is_paused=False)

    def hurry(self, name: str, is_hurried: bool) -> None:
        """A hurried job ends its rest, and takes every other step."""
        self._set(name, is_hurried=is_hurried, due=0)

    def cancel(self, name: str) -> None:
        """Its generator is closed, so that it can save what it has done."""
        self._set(name, is_cancelled=True)

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Only hurried jobs take steps meanwhile, since all threads share the interpreter.

        The others then wait as long again, for the painting. So quick keys hardly hold them up.
        """
        began, self._free_at = time.monotonic(), math.inf
        try:
            yield
        finally:
            with self._changed:
                now = time.monotonic()
                self._free_at = now + min(now - began, PAINTING_SECONDS)
                self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            for queued in self._queue:
                self.cancel(queued.job.name)
            self._changed.notify()
        self._thread.join(CLOSING_SECONDS)

    def _set(self, name: str, **flags: float) -> None:
        with self._changed:
            for queued in self._queue:
                if queued.job.name == name:
                    vars(queued).update(flags)
            self._changed.notify()

    def _work(self) -> None:
        while queued := self._next():
            was_cancelled = queued.is_cancelled
            try:
                rest = _step(queued)
            except Exception as error:
                queued.run, rest = None, queued.job.on_error(_explained(queued.job, error))
            with self._changed:
                if rest is None or was_cancelled:
                    self._queue.remove(queued)
                else:
                    queued.due = time.monotonic() + rest

    def _next(self) -> _Queued | None:
        """Wait for a job to be ready, or for the end."""
        with self._changed:
            while self._queue or not self._is_closed:
                now, times = (
                    time.monotonic(),
                    {it: it.ready_at(self._free_at) for it in self._queue},
                )
                if ready := [it for it in times if times[it] <= now]:
                    self._last = min(ready, key=self._precedence)
                    return self._last
                wait = min(times.values(), default=math.inf) - now
                self._changed.wait(min(wait, threading.TIMEOUT_MAX))
        return None

    def _precedence(self, queued: _Queued) -> int:
        return -1 if queued.is_hurried and queued is not self._last else queued.job.is_patient


def _step(queued: _Queued) -> float | None:
    """Return the seconds until the job's next step, or None if that was its last."""
    if queued.is_cancelled:
        if queued.run:
            queued.run.close()
        queued.job.end()
        return None
    queued.run = queued.run or queued.job.start()
    try:
        next(queued.run)
    except StopIteration as end:
        queued.run = None
        rest: float | None = end.value
        return rest
    return 0


def _explained(job: Job, error: Exception) -> str:
    if isinstance(error, TuiNavError):
        return str(error)
    logging.getLogger(__name__).exception("The job %r failed", job.name)
    return f"A fault of ours stopped the {job.name}; `tui-nav doctor` names the log. {error!r}"
