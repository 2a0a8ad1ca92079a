"""One worker process, which may crash or hang without harm to the one that feeds it."""

from __future__ import annotations

import logging
import os
import pickle
import select
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tui_nav.errors import ModelError, WorkerError
from tui_nav.log import logger

NICENESS = 10
MOST_OUTPUT_BYTES = 16_000
CRASHED = "the decoder crashed"
# Each worker is one core's worth of work, so its libraries must not start threads of their own.
_THREAD_COUNTS = """OPENBLAS_NUM_THREADS OMP_NUM_THREADS MKL_NUM_THREADS VECLIB_MAXIMUM_THREADS
    OPENCV_FOR_THREADS_NUM"""
_ENVIRONMENT = {
    **dict.fromkeys(_THREAD_COUNTS.split(), "1"),
    # Otherwise glibc returns each batch's memory to the system, and the next faults it in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}
_PIPE_BYTES = 1 << 20  # no pipe holds more


class Overdue(str):
    """The reason why a task has no results, where it is that the time was up."""


class Task(NamedTuple):
    function: Callable[[Sequence[Any]], list[Any]]
    items: Sequence[Any]
    seconds: float


class Answer(NamedTuple):
    results: list[Any] | str  # or the reason why there are none
    output: str = ""  # the last of what the worker printed or logged meanwhile


class Process:
    def __init__(self) -> None:
        serving = f"from {__name__} import serve; serve({os.getpid()})"
        try:
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-X", "faulthandler", "-c", serving],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0,  # Ctrl+C and Ctrl+Z are the parent's business
            )
        except OSError as error:
            raise WorkerError(
                f"cannot start a worker ({error.strerror}): try fewer --jobs"
            ) from error
        assert self._child.stdin
        assert self._child.stdout
        assert self._child.stderr
        self._tasks, self._answers = self._child.stdin, self._child.stdout
        self._stderr = self._child.stderr.fileno()
        os.set_blocking(self._stderr, False)
        self._output = b""
        self._waited = 0.0

    @property
    def is_alive(self) -> bool:
        return self._child.poll() is None

    def run(self, task: Task) -> Answer:
        """After a crash or a hang, the process has ended."""
        self._output = b""
        try:
            pickle.dump(pickle.dumps(task), self._tasks)
            self._tasks.flush()
            if not self._answers_within(task.seconds):
                return self._give_up(Overdue(f"not read within {task.seconds:g} seconds"))
            results = pickle.load(self._answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            return self._give_up(CRASHED)
        if isinstance(results, WorkerError):
            raise results
        return Answer(results, self._all_output())

    def kill(self) -> None:
        """Any thread may call this."""
        self._child.kill()

    def close(self) -> None:
        with suppress(BrokenPipeError), self._child:
            self.kill()

    def _answers_within(self, seconds: float) -> bool:
        pipes, deadline = select.poll(), self._own_time() + seconds
        for pipe in (self._answers, self._stderr):
            pipes.register(pipe, select.POLLIN)
        while True:
            left = max(deadline - self._own_time(), 0)
            if self._answers.fileno() in dict(pipes.poll(left * 1000)):
                return True
            if not left:
                return False
            self._read_output()

    def _own_time(self) -> float:
        """A clock that stands still while the worker waits for a processor, as on a busy server."""
        now = time.monotonic()
        with suppress(OSError), open(f"/proc/{self._child.pid}/schedstat") as file:  # only Linux
            self._waited = int(file.read().split()[1]) / 1e9
        return now - self._waited

    def _give_up(self, reason: str) -> Answer:
        output = self._all_output()
        self.close()
        return Answer(reason, output)

    def _all_output(self) -> str:
        self._read_output()
        return self._output.decode(errors="replace")

    def _read_output(self) -> None:
        with suppress(BlockingIOError):
            self._output = (self._output + os.read(self._stderr, _PIPE_BYTES))[-MOST_OUTPUT_BYTES:]


def serve(parent: int) -> None:
    """The worker's side: answer tasks for as long as the parent lives."""
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    os.nice(NICENESS)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a C library prints must not get into the answers
    logger.handlers = [logging.StreamHandler()]  # the log may be on another machine
    while True:
        pickle.dump(_results(pickle.load(sys.stdin.buffer)), answers)
        answers.flush()


def _results(pickled_task: bytes) -> list[Any] | str | WorkerError:
    try:
        task: Task = pickle.loads(pickled_task)
        return task.function(task.items)
    except ModuleNotFoundError as error:
        return not_installed(error)
    except ModelError as error:  # no file is at fault, and none would fare better
        return WorkerError(f"in a worker, {error}")
    except MemoryError:
        return "not enough memory"
    except Exception as error:
        logger.exception("unexpected error")
        return f"a fault in tui-nav ({type(error).__name__}); `tui-nav doctor` names the log"


def not_installed(error: ImportError) -> WorkerError:
    return WorkerError(f"a worker cannot run tui-nav ({error}): install it there")


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(1)
