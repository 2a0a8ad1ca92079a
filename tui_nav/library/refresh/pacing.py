"""When to show those who browse what has been indexed so far."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

LEAST_PAUSE_SECONDS = 0.5
PAUSE = 4  # times as long as the last preview took, so that most time goes to indexing
GROWTH = 3  # a library that has grown so much is shown without that pause


class PreviewPacer:
    """Files can be shown once they are `settled`, or `glanced` at by their embedded previews."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._pause_ends = time.monotonic()
        self._shown = 0, 0

    def is_due(self, settled: int, glanced: int) -> bool:
        if (settled, glanced) == self._shown:
            return False
        before, now = sum(self._shown), settled + glanced
        has_grown = before > 0 and now >= GROWTH * before
        has_become_complete = before < self._total <= now
        return has_grown or has_become_complete or time.monotonic() >= self._pause_ends

    @contextmanager
    def showing(self, settled: int, glanced: int) -> Iterator[None]:
        started = time.monotonic()
        yield
        ended = time.monotonic()
        self._pause_ends = ended + max(LEAST_PAUSE_SECONDS, PAUSE * (ended - started))
        self._shown = settled, glanced
