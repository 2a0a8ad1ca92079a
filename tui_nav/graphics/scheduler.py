"""Decide when pictures are drawn: as pixels at once, and as blocks while those would lag."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

from tui_nav.graphics.cache import PictureCache
from tui_nav.graphics.link import Link
from tui_nav.graphics.painter import Painter, Placed, Spot
from tui_nav.graphics.terminal import Terminal

REPEAT = 0.1  # seconds within which the same key counts as held down
REPEAT_IN_TMUX = 0.25  # tmux signs the receipts itself, so nothing else slows pixels down
SHORTEST_REST = 0.05  # seconds after the last repeat, before pixels are sent
IDLE = 0.05  # seconds without a key or a paint, before the next page is prepared
LINGER = 0.4  # seconds that an old picture may stand in for one that is loading
RETRY = 0.5  # seconds until a full link is looked at again, should its receipts be lost
BATCH = 16_000  # characters sent for one receipt


class Output(Protocol):
    """The way to the terminal."""

    link: Link
    written: int

    def write(self, data: str) -> None: ...

    def send(self, pictures: str) -> None: ...

    def ask(self, questions: str) -> None: ...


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
        self.find_origin: Callable[[], tuple[int, int] | None] | None = None
        """Inside tmux: returns the place of our pane, or None if pixels must wait."""
        self.pixel_bytes = 0
        self._cache = cache
        self._spots = spots
        self._on_bug = on_bug
        self._key = ""
        self._typed_at = self._changed_at = self._held_until = 0.0
        self._waits_for_room = False
        self._timer: asyncio.TimerHandle | None = None
        self._preparing: asyncio.TimerHandle | None = None

    def start_over(self, terminal: Terminal, size: tuple[int, int]) -> None:
        """Trust nothing on the screen. Painting resumes when the text has been redrawn."""
        if self.output is not None and any(self.painter.size):
            # Text does not cover the slivers of pictures that a resize leaves between cells.
            clear = "\x1b[2J" if self.painter.terminal.overlays else ""
            self.output.write(self.painter.forget_pixels() + clear)
        self.painter = Painter(terminal, *size)
        self.note_change()

    def resend_pixels(self) -> None:
        """Trust the text on the screen, but no pixels."""
        if self.output is not None:
            self.output.write(self.painter.forget_pixels())
        self.paint_in(0)

    def note_key(self, key: str, typed_at: float) -> None:
        """Pixels wait only while a key repeats."""
        now, gap = time.monotonic(), typed_at - self._typed_at
        longest = REPEAT_IN_TMUX if self.painter.terminal.tmux else REPEAT
        is_repeat = key == self._key and gap < longest
        self._held_until = now + max(1.5 * gap, SHORTEST_REST) if is_repeat else 0
        self._key, self._typed_at = key, typed_at
        self._stop_preparing()
        self._cache.encode(())
        self.paint_in(IDLE)

    def note_change(self) -> None:
        """Note that other pictures are to be shown."""
        self._changed_at = time.monotonic()
        self._stop_preparing()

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
        self._guard(self._paint)

    def _guard(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:  # asyncio would only log it, to a stream that nobody sees
            self._on_bug(error)

    def _paint(self) -> None:
        self._stop_preparing()
        if self.output is None or not any(self.painter.size):
            return
        spots, now = self._spots(), time.monotonic()
        is_held, lingers = now < self._held_until, now < self._changed_at + LINGER
        blurred = [] if is_held else list(self.painter.blurred(spots))
        ready = [placed for placed in blurred if placed.patch.data]
        is_quick = sum(len(placed.patch.data) for placed in ready) < self.output.link.room
        # Blocks would delay JPEGs by half. But they are all that tmux can redraw from.
        terminal = self.painter.terminal
        skips_blocks = (is_quick or terminal.protocol == "iterm2") and not terminal.tmux
        coming = {placed.patch for placed in ready if skips_blocks}
        sketch = self.painter.sketch(spots, coming, linger=lingers, blank=not is_quick)
        self._waits_for_room = not (self._send(sketch) and self._send(self._sharpen(ready)))
        if len(ready) < len(blurred):
            self._cache.encode((placed.picture, placed.patch) for placed in blurred)
        elif not is_held:
            self._prepare_later()
        if is_held:
            self.paint_in(self._held_until - now)
        if lingers and not all(spot.picture for spot in spots):
            self.paint_in(self._changed_at + LINGER - now)
        if self._waits_for_room:
            self.paint_in(RETRY)

    def _prepare_later(self) -> None:
        self._preparing = asyncio.get_running_loop().call_later(IDLE, self._guard, self._prepare)

    def _stop_preparing(self) -> None:
        if self._preparing is not None:
            self._preparing.cancel()

    def _prepare(self) -> None:
        """Encoding would keep the interpreter from the threads that still write this page."""
        assert self.output is not None
        if self.output.link.idle:
            self._cache.prepare()
        else:
            self._prepare_later()

    def _sharpen(self, ready: Sequence[Placed]) -> Iterator[str]:
        origin = None
        for placed in ready:
            if self.find_origin and (origin := self.find_origin()) is None:
                return
            self.pixel_bytes += len(placed.patch.data)
            yield self.painter.sharpen(placed, origin)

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
