"""Send no faster than the terminal receives.

SSH buffers megabytes, so a write that returns says nothing. Instead each batch of pictures ends
with a question, and its answer is the receipt.
"""

import threading
import time
from collections import deque
from typing import NamedTuple

BACKLOG = 0.05  # seconds of output that may wait in front of the next key's effect
FIRST_WINDOW, SMALLEST_WINDOW = 160_000, 32_000  # bytes
LOST = 3.0  # seconds after which a receipt is no longer waited for


class _Batch(NamedTuple):
    sent_at: float
    size: int
    delivered_before: int
    crowded: bool


class Link:
    """Counts the bytes on their way. Receipts may come in on another thread."""

    def __init__(self, round_trip: float) -> None:
        self._round_trip = round_trip
        self._batches: deque[_Batch] = deque()
        self._rates: deque[float] = deque(maxlen=16)
        self._delivered = 0
        self._changed = threading.Condition()

    @property
    def idle(self) -> bool:
        return self._in_flight() == 0

    @property
    def room(self) -> int:
        """How many more bytes may be sent now."""
        return self._window() - self._in_flight()

    def sent(self, size: int) -> None:
        with self._changed:
            crowded = self._in_flight() + size > self._window() / 2
            self._batches.append(_Batch(time.monotonic(), size, self._delivered, crowded))

    def received(self) -> None:
        with self._changed:
            if not self._batches:
                return
            batch = self._batches.popleft()
            took = max(time.monotonic() - batch.sent_at, 1e-4)
            self._delivered += batch.size
            self._round_trip = min(self._round_trip, took)
            # A batch on an empty link shows how little we sent, not how much would fit.
            if batch.crowded:
                self._rates.append((self._delivered - batch.delivered_before) / took)
            self._changed.notify_all()

    def wait_until_idle(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.idle, LOST)

    def drain(self) -> None:
        """Wait for the last receipts, which would otherwise be typed into the shell."""
        with self._changed:
            self.wait_until_idle()
            self._batches.clear()

    def _window(self) -> int:
        with self._changed:
            if not self._rates:
                return FIRST_WINDOW
            return max(int(max(self._rates) * (self._round_trip + BACKLOG)), SMALLEST_WINDOW)

    def _in_flight(self) -> int:
        with self._changed:
            recently = time.monotonic() - LOST
            return sum(batch.size for batch in self._batches if batch.sent_at > recently)
