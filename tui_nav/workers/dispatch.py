"""Keeping workers fed with batches, and finding the one item that brings a worker down."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from traceback import format_exception
from typing import Any, Generic, NamedTuple, TypeVar

from tui_nav.errors import WorkerError
from tui_nav.log import logger
from tui_nav.workers.pool import LOST_SCHEDULER, Workers
from tui_nav.workers.process import CRASHED, Answer, Task, not_installed

Item = TypeVar("Item")
Result = TypeVar("Result")

PULSE_SECONDS = 0.1
ITEM_SECONDS = 60
BATCH_SECONDS = 15  # a batch that takes longer blames nothing: its items are tried one by one
MOST_NAMED_CHARACTERS = 8000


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
        running: dict[Future[Answer], Batch[Any, Any]] = {}
        while True:
            while len(running) < 2 * self._workers.count and (
                batch := self._urgent.popleft() if self._urgent else next(batches, None)
            ):
                seconds = ITEM_SECONDS if len(batch.items) == 1 else BATCH_SECONDS
                running[self._workers.submit(Task(batch.function, batch.items, seconds))] = batch
            if not running:
                return
            done, _ = wait(running, PULSE_SECONDS, FIRST_COMPLETED)
            for future in done:
                self._settle(running.pop(future), _answer(future))
            yield

    def _settle(self, batch: Batch[Any, Any], answer: Answer) -> None:
        results, output = answer
        if isinstance(results, str) or output:
            event = results if isinstance(results, str) else "a worker printed this"
            logger.error("%s, working on %s\n%s", event, _named(batch.items), output)
        if not isinstance(results, str):
            batch.receive(batch.items, results)
        elif len(batch.items) == 1:
            batch.receive(batch.items, [results])
        else:
            for item in batch.items:
                self.add_first(batch._replace(items=[item]))


def _answer(future: Future[Answer]) -> Answer:
    if future.cancelled():
        raise WorkerError(LOST_SCHEDULER)
    error = future.exception()
    if error is None:
        return future.result()
    if isinstance(error, WorkerError):
        raise error
    if isinstance(error, ImportError):
        raise not_installed(error) from error
    return Answer(CRASHED, "".join(format_exception(error)))  # as when Dask loses its own worker


def _named(items: Sequence[object]) -> str:
    names = ", ".join(os.fsdecode(it) if isinstance(it, bytes) else repr(it) for it in items)
    return names[:MOST_NAMED_CHARACTERS]
