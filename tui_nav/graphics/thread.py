"""A background thread that works on the latest requests only."""

import asyncio
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

# Seconds between collections. Waking the event loop for each small result would cost more, in
# fights over the interpreter lock, than the work itself.
GATHER = 0.008

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class LatestOnlyThread(Generic[K, V]):
    """For the event loop's thread, on which it also hands over results and exceptions."""

    def __init__(
        self, on_results: Callable[[dict[K, V]], None], on_bug: Callable[[Exception], None]
    ) -> None:
        self._pool = ThreadPoolExecutor(1, "pictures")
        self._futures: dict[K, Future[V]] = {}
        self._on_results, self._on_bug = on_results, on_bug
        self._timer: asyncio.TimerHandle | None = None

    def run(self, tasks: Mapping[K, Callable[[], V]]) -> None:
        """Start the tasks that are new, and drop the waiting ones that are not among `tasks`."""
        for key in self._futures.keys() - tasks.keys():
            if self._futures[key].cancel():
                del self._futures[key]
        for key, task in tasks.items():
            if key not in self._futures:
                self._futures[key] = self._pool.submit(task)
        self._plan_collection()

    def forget(self) -> None:
        """Drop even the results of the tasks that have started."""
        self.run({})
        self._futures.clear()

    def close(self) -> None:
        """Wait for the running task, whose files and catalog may be closed next."""
        self.forget()
        self._pool.shutdown()

    def _plan_collection(self) -> None:
        if self._futures and self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(GATHER, self._collect)

    def _collect(self) -> None:
        self._timer = None
        done = [key for key, future in self._futures.items() if future.done()]
        try:
            if done:
                self._on_results({key: self._futures.pop(key).result() for key in done})
        except Exception as error:
            self._on_bug(error)
        self._plan_collection()
