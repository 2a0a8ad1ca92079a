"""Decide when pictures are drawn: blocks at once, and pixels when the keys rest."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from tui_nav.graphics.cache import PictureCache
from tui_nav.graphics.link import Link
from tui_nav.graphics.painter import Painter, Spot
from tui_nav.graphics.terminal import Terminal

REST = 0.12  # seconds without a key or a new picture before pixels are sent
LINGER = 0.4  # seconds that an old picture may stand in for one that is loading
RETRY = 0.5  # seconds until a full link is looked at again, should its receipts be lost
BATCH = 16_000  # characters sent for one receipt


class Output(Protocol):
    """The way to the terminal."""

    link: Link

    def write(self, data: str) -> None: ...

    def send(self, pictures: str) -> None: ...


class PaintScheduler:
    """Paints `spots()` from the cache onto the terminal, no faster than the link allows."""

    def __init__(
        self,
        terminal: Terminal,
        cache: PictureCache,
        spots: Callable[[], Sequence[Spot]],
        on_bug: Callable[[Exception], None],
    ) -> None:
        self.output: Output | None = None
        self.painter = Painter(terminal, 0, 0)
        self._cache = cache
        self._spots = spots
        self._on_bug = on_bug
        self._postponed_at = 0.0
        self._waits_for_room = False
        self._timer: asyncio.TimerHandle | None = None

    def start_over(self, terminal: Terminal, size: tuple[int, int]) -> None:
        """Trust nothing on the screen. Painting resumes when the text has been redrawn."""
        if self.output is not None and any(self.painter.size):
            # Text does not cover the slivers of Sixel that a resize leaves between cells.
            clear = "\x1b[2J" if terminal.protocol == "sixel" else ""
            self.output.write(self.painter.free() + clear)
        self.painter = Painter(terminal, *size)
        self._postponed_at = time.monotonic()

    def postpone_pixels(self) -> None:
        """Note a key or a change of pictures, which puts pixels off."""
        self._postponed_at = time.monotonic()
        self._cache.encode(())
        self.paint_in(REST)

    def resume(self) -> None:
        """Go on, if the link was in the way."""
        if self._waits_for_room:
            self.paint_in(0)

    def paint_in(self, seconds: float) -> None:
        """Paint after this long at the latest."""
        loop = asyncio.get_running_loop()
        if self._timer is not None:
            if self._timer.when() <= loop.time() + seconds:
                return
            self._timer.cancel()
        self._timer = loop.call_later(seconds, self._on_timer)

    def _on_timer(self) -> None:
        self._timer = None
        try:
            self._paint()
        except Exception as error:  # asyncio would only log it, to a stream that nobody sees
            self._on_bug(error)

    def _paint(self) -> None:
        if self.output is None or not any(self.painter.size):
            return
        spots, rested = self._spots(), time.monotonic() - self._postponed_at
        self._waits_for_room = not self._send(self.painter.sketch(spots, rested < LINGER))
        if rested >= REST:
            blurred = self.painter.blurred(spots)
            self._cache.encode((picture, patch) for picture, patch, _ in blurred if not patch.data)
            self._waits_for_room = self._waits_for_room or not self._send(
                self.painter.sharpen(spots)
            )
        for moment in (REST, LINGER):
            if rested < moment:
                self.paint_in(moment - rested)
        if self._waits_for_room:
            self.paint_in(RETRY)

    def _send(self, pieces: Iterator[str]) -> bool:
        """Send pieces while the link has room, and tell whether that was all of them."""
        assert self.output is not None
        while self.output.link.room > 0:
            batch = ""
            while len(batch) < BATCH and (piece := next(pieces, "")):
                batch += piece
            if not batch:
                return True
            self.output.send(batch)
        return False
