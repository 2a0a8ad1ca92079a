"""Dask workers that see the same files under the same paths, and have tui-nav installed."""

from concurrent.futures import Future
from typing import Any

from tui_nav.errors import WorkerError
from tui_nav.extras import how_to_install
from tui_nav.workers.pool import LOST_SCHEDULER
from tui_nav.workers.process import Answer, Task
from tui_nav.workers.processes import ProcessPerThread

# Dask cannot end a thread that hangs, so each of its threads hands the work on to a process.
_processes = ProcessPerThread()


def _run(task: Task) -> Answer:
    return _processes.run(task)


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise WorkerError(f"--scheduler needs Dask: {how_to_install('cluster')}") from None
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

    def submit(self, task: Task) -> Future[Answer]:
        if self._client.status != "running":
            raise WorkerError(LOST_SCHEDULER)
        future: Future[Answer] = self._executor.submit(_run, task)
        return future

    def close(self) -> None:
        self._client.close()
