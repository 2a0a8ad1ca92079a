"""Local worker processes, each fed over a pipe by a thread of its own.

The standard pools break when one worker dies, cannot end a task that hangs, and need a `__main__`
guard in the user's script. Pebble on loky mends all that, but adds 0.3 seconds to every run.
"""

from __future__ import annotations

import os
import pickle
import select
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from tui_nav.errors import WorkerError

T = TypeVar("T")

TASK_SECONDS = 60
NICENESS = 10
# Each worker is one core's worth of work, so its libraries must not start threads of their own.
_ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class Processes:
    def __init__(self, count: int) -> None:
        self.count = count
        self._threads = ThreadPoolExecutor(count, "tui-nav-worker")
        self._processes: dict[int, subprocess.Popen[bytes]] = {}  # by the thread that feeds it
        self._starting = threading.Lock()
        self._is_closed = False

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        return self._threads.submit(self._call, function, arguments)

    def close(self) -> None:
        with self._starting:
            self._is_closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            _end(process)

    def _call(self, function: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
        process = self._own_process()
        assert process.stdin
        assert process.stdout
        answer = select.poll()
        answer.register(process.stdout, select.POLLIN)
        try:
            pickle.dump(pickle.dumps((function, arguments)), process.stdin)
            process.stdin.flush()
            if not answer.poll(TASK_SECONDS * 1000):
                raise TimeoutError(f"not read within the limit of {TASK_SECONDS} seconds")
            result, error = pickle.load(process.stdout)
        except BaseException:
            _end(process)
            raise
        if error:
            raise error
        return result

    def _own_process(self) -> subprocess.Popen[bytes]:
        with self._starting:
            process = self._processes.get(threading.get_ident())
            if self._is_closed:
                raise WorkerError("the work was stopped")
            if process is None or process.poll() is not None:
                process = self._processes[threading.get_ident()] = _start()
            return process


def _start() -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,  # Ctrl+C and Ctrl+Z are the parent's business
        )
    except OSError as error:
        raise WorkerError(f"cannot start a worker ({error.strerror}): try fewer --jobs") from error


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), process:
        process.kill()


def _serve(parent: int) -> None:
    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    os.nice(NICENESS)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a C library prints must not get into the answers
    while True:
        task = pickle.load(sys.stdin.buffer)
        try:
            function, arguments = pickle.loads(task)
            answer: tuple[object, Exception | None] = function(*arguments), None
        except Exception as error:
            answer = None, error
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
