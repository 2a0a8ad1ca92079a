"""Keeping workers fed with batches, and finding the one item that brings a worker down."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, Generic, NamedTuple, TypeVar

from tui_nav.errors import WorkerError
from tui_nav.workers.pool import LOST_WORKERS, Workers

Item = TypeVar("Item")
Result = TypeVar("Result")

PULSE_SECONDS = 0.1


class Batch(NamedTuple, Generic[Item, Result]):
    """`function` runs in a worker and gives one result an item, so both must be picklable."""

    function: Callable[[Sequence[Item]], list[Result]]
    items: Sequence[Item]
    # Takes each item's result, or the reason why it has none.
    receive: Callable[[Sequence[Item], Sequence[Result | str]], None]


class Dispatcher:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._urgent: deque[Batch[Any, Any]] = deque()

    def add_first(self, batch: Batch[Any, Any]) -> None:
        self._urgent.append(batch)

    def run(self, batches: Iterator[Batch[Any, Any]]) -> Iterator[None]:
        """Work through all batches, yielding several times a second."""
        running: dict[Future[Any], Batch[Any, Any]] = {}
        while True:
            while len(running) < 2 * self._workers.count and (
                batch := self._urgent.popleft() if self._urgent else next(batches, None)
            ):
                running[self._workers.submit(batch.function, batch.items)] = batch
            if not running:
                return
            done, _ = wait(running, PULSE_SECONDS, FIRST_COMPLETED)
            for future in done:
                self._settle(running.pop(future), future)
            yield

    def _settle(self, batch: Batch[Any, Any], future: Future[Any]) -> None:
        if future.cancelled():
            raise WorkerError(LOST_WORKERS)
        error = future.exception()
        if error is None:
            batch.receive(batch.items, future.result())
        elif isinstance(error, WorkerError):
            raise error
        elif isinstance(error, ImportError):
            raise WorkerError(f"a worker cannot run tui-nav ({error}): install it there") from error
        elif len(batch.items) > 1:
            for item in batch.items:
                self.add_first(batch._replace(items=[item]))
        elif isinstance(error, TimeoutError):
            batch.receive(batch.items, [str(error)])
        else:
            batch.receive(batch.items, ["the decoder crashed"])
