"""Where work on files runs: in local processes, or on a Dask cluster."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import redirect_stderr, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from tui_nav.errors import WorkerError

if TYPE_CHECKING:
    from pebble import ProcessPool

T = TypeVar("T")

TASK_SECONDS = 60
NICENESS = 10
# Each worker is one core's worth of work, so its libraries must not start threads of their own.
_ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class Workers(Protocol):
    """A task that crashes or hangs its worker fails with an exception, and harms no other."""

    @property
    def count(self) -> int: ...

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]: ...

    def close(self) -> None: ...


def workers_for(tasks: int, jobs: int | None = None, scheduler: str | None = None) -> Workers:
    """Workers for so many small tasks."""
    if scheduler:
        return Cluster(scheduler)
    if jobs is not None and jobs < 1:
        raise WorkerError(f"cannot work with {jobs} jobs: give 1 or more")
    return Processes(min(jobs or default_jobs(), 1 + tasks // 2))


def default_jobs() -> int:
    """All the cores that this process may use, but only a share of a large shared server."""
    from loky import cpu_count  # heeds CPU affinity and container limits

    cores: int = cpu_count()
    return min(cores, max(8, cores // 2), 32)


class Processes:
    """Pebble loses only the task that crashed; loky's processes need no `__main__` guard."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: ProcessPool | None = None

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        if self._pool:
            with suppress(RuntimeError):  # a worker that is killed while idle breaks the pool
                return self._pool.schedule(function, arguments, timeout=TASK_SECONDS)
            self.close()
        self._pool = self._start()
        # The first task starts the processes, which are handed the descriptor of sys.stderr.
        # Textual's stand-in for it has none that is valid.
        with redirect_stderr(sys.__stderr__):
            return self._pool.schedule(function, arguments, timeout=TASK_SECONDS)

    def close(self) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()
        self._pool = None

    def _start(self) -> ProcessPool:
        from loky.backend.context import LokyContext
        from pebble import CONSTS, ProcessPool

        CONSTS.sleep_unit = 0.02  # closing the pool waits this long
        context = LokyContext()
        context.Process = partial(context.Process, env=_ONE_THREAD)
        return ProcessPool(self.count, 0, _settle_in, [os.getpid()], context)


def _settle_in(parent: int) -> None:
    os.nice(NICENESS)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):  # C libraries write warnings straight to the terminal
        os.dup2(nowhere, stream)

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


class Cluster:
    """Dask workers that see the same files under the same paths, and have tui-nav installed."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise WorkerError("--scheduler needs the extra 'cluster': install it") from None
        connect: Any = Client
        try:
            self._client = connect(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise WorkerError(
                f"cannot reach the scheduler at {address}: check the address, and that it runs"
            ) from error
        self._executor = self._client.get_executor(pure=False)
        self.count = sum(self._client.nthreads().values())
        if not self.count:
            self.close()
            raise WorkerError(f"the scheduler at {address} has no workers: start some")

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]:
        if self._client.status != "running":
            raise WorkerError("lost the scheduler: start it, and run again to finish the job")
        future: Future[T] = self._executor.submit(function, *arguments)
        return future

    def close(self) -> None:
        self._client.close()
