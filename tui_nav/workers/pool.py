"""Where work on files runs: in local processes, or on a Dask cluster."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from tui_nav.errors import WorkerError

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")

LOST_WORKERS = "lost the scheduler: start it, and run again to finish the job"

# Where cgroups, version 2 and version 1, state a container's processor time and its period.
CPU_QUOTAS = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])
CGROUP = Path("/sys/fs/cgroup")


class Workers(Protocol):
    """A task that crashes or hangs its worker fails with an exception, and harms no other."""

    @property
    def count(self) -> int: ...

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T]: ...

    def close(self) -> None: ...


def workers_for(tasks: int, jobs: int | None = None, scheduler: str | None = None) -> Workers:
    """Workers for so many small tasks."""
    from tui_nav.workers.processes import Processes

    if scheduler:
        return Cluster(scheduler)
    if jobs is not None and jobs < 1:
        raise WorkerError(f"cannot work with {jobs} jobs: give 1 or more")
    return Processes(min(jobs or default_jobs(), 1 + tasks // 2))


def default_jobs() -> int:
    """All the cores that this process may use, but only a share of a large shared server."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    for names in CPU_QUOTAS:
        with suppress(OSError, ValueError):  # no such file, or no limit
            quota, period = map(int, " ".join((CGROUP / it).read_text() for it in names).split())
            cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return min(cores, max(8, cores // 2), 32)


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
            raise WorkerError(LOST_WORKERS)
        future: Future[T] = self._executor.submit(function, *arguments)
        return future

    def close(self) -> None:
        self._client.close()
