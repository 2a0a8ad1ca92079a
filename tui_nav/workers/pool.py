"""Where work on files runs: in local processes, or on a Dask cluster."""

import math
import os
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from tui_nav.errors import WorkerError
from tui_nav.workers.process import Answer, Task

LOST_SCHEDULER = "lost the scheduler: start it, and run again to finish the job"

# Where cgroups, version 2 and version 1, state a container's processor time and its period.
CPU_QUOTAS = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])
MEMORY_LIMITS = ("memory.max", "memory/memory.limit_in_bytes")
CGROUP = Path("/sys/fs/cgroup")


class Workers(Protocol):
    """A task that crashes or hangs its worker is answered with the reason, and harms no other."""

    @property
    def count(self) -> int: ...

    def submit(self, task: Task) -> Future[Answer]: ...

    def close(self) -> None: ...


def workers_for(
    tasks: int, jobs: int | None = None, scheduler: str | None = None, worker_bytes: int = 0
) -> Workers:
    """Workers for so many small tasks. By default they take a quarter of the memory at most."""
    from tui_nav.workers.cluster import Cluster
    from tui_nav.workers.processes import Processes

    if scheduler:
        return Cluster(scheduler)
    if jobs is not None and jobs < 1:
        raise WorkerError(f"cannot work with {jobs} jobs: give 1 or more")
    if worker_bytes and not jobs:
        jobs = min(default_jobs(), max(_memory() // 4 // worker_bytes, 1))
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


def _memory() -> int:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for name in MEMORY_LIMITS:
        with suppress(OSError, ValueError):  # no such file, or no limit
            memory = min(memory, int((CGROUP / name).read_text()))
    return memory
