"""Follow our pane in tmux, which tells its programs of neither a move nor a redraw."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from tui_nav.graphics import tmux
from tui_nav.graphics.identify import identify
from tui_nav.graphics.probe import PATIENCE, THROUGH_TMUX, may_ask
from tui_nav.graphics.scheduler import Output, PaintScheduler
from tui_nav.graphics.terminal import Terminal

POLL = 0.5  # seconds between looks
FRESH = 0.1  # seconds for which a look is trusted to place pictures
BREATH = 0.002  # seconds until a busy tmux is first tried again
LONGEST_PAUSE = 4.0  # seconds between two attempts to replace lost pixels
REDRAW_BYTES = 4  # at the least, for each cell of a picture that tmux draws again
TRIES = 3  # to ask a terminal that does not answer


class _Bytes(NamedTuple):
    """What we had written at some moment."""

    all: int
    pixels: int


class PaneWatch:
    """Lets pixels out only while the pane's place is known, and has lost ones sent again.

    tmux counts the bytes that it writes. Fewer than we gave it mean that it has dropped pictures,
    and many more that it may have redrawn the pane over them.
    """

    def __init__(
        self,
        terminal: Terminal,
        scheduler: PaintScheduler,
        output: Output,
        on_change: Callable[[Terminal], None],
    ) -> None:
        assert terminal.pane is not None
        self._terminal, self._scheduler, self._output = terminal, scheduler, output
        self._on_change = on_change
        self._pane = terminal.pane
        self._count_from(self._pane, _Bytes(0, 0))
        self._rates = deque([0.0] * 5, maxlen=5)  # bytes a second that tmux wrote for others
        self._pixel_bytes = 0  # when `_pane` was seen
        self._wiped = 0  # the bytes of pixels before the last wipe
        self._looked_at, self._breath = 0.0, BREATH
        self._hurry = asyncio.Event()
        self._replies = {_identity(self._pane.client): terminal.replies}
        self._asked, self._asked_at = self._pane.client, 0.0
        self._tries_left = 0 if terminal.replies else TRIES
        self._has_lost, self._resent_at, self._pause = False, 0.0, 0.0

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._hurry.wait(), POLL)
            await asyncio.to_thread(self._output.link.wait_until_idle)
            is_awaited, sent = self._hurry.is_set(), self._written()
            self._hurry.clear()
            if pane := await asyncio.to_thread(tmux.look):
                await self._follow(pane)
                if sent == self._written():
                    self._count(pane, sent)
                self._ask(pane)
                self._looked_at = time.monotonic()
                if is_awaited and self._is_placed():
                    self._scheduler.paint_in(0)

    def origin(self) -> tuple[int, int] | None:
        """Return the place of the pane if it is certain. Otherwise painting resumes once it is."""
        if time.monotonic() - self._looked_at > FRESH:
            self._hurry.set()
            return None
        if not self._is_placed():
            return None
        # While tmux lags, a neighbor's scrolling makes it drop our pictures and redraw our pane.
        if not self._output.link.idle or tmux.is_behind(self._pane.client):
            self._breath = min(1.3 * self._breath, POLL)
            self._scheduler.paint_in(self._breath)
            return None
        self._breath = BREATH
        return self._pane.origin

    def hurry(self) -> None:
        """Note a sign that the pane has changed."""
        self._looked_at = 0
        self._hurry.set()

    def hear(self, replies: str) -> None:
        """Take the answer of the terminal behind tmux."""
        self._replies[_identity(self._asked)], self._tries_left = replies, 0
        self.hurry()

    def leave(self) -> None:
        """Leave no pixels to the shell."""
        if self._has_remains():
            self._wipe()

    def _has_remains(self) -> bool:
        return self._terminal.is_konsole and self._scheduler.pixel_bytes > self._wiped

    def _wipe(self) -> None:
        self._wiped = self._scheduler.pixel_bytes
        tmux.redraw(self._pane.client, clear=self._terminal.is_konsole)

    def _is_placed(self) -> bool:
        pane = self._pane
        fits = pane.is_whole or not self._terminal.overlays
        return fits and pane.origin is not None and pane.size == self._scheduler.painter.size

    def _written(self) -> _Bytes:
        return _Bytes(self._output.written, self._scheduler.pixel_bytes)

    async def _follow(self, pane: tmux.Pane) -> None:
        before, has_drawn = self._pane, self._scheduler.pixel_bytes > self._pixel_bytes
        self._pane, self._pixel_bytes = pane, self._scheduler.pixel_bytes
        if _place(pane) != _place(before):
            self._looked_at = 0
            # The last pictures may have landed on what is now another pane.
            if self._has_remains() or (has_drawn and self._terminal.overlays):
                await asyncio.to_thread(self._wipe)
                redrawn = await asyncio.to_thread(tmux.look)
                pane = replace(pane, written=redrawn.written) if redrawn else pane
            self._count_from(pane, self._written())
            self._has_lost, self._pause = False, 0
            if has_drawn or self._terminal.overlays or pane.client.id != before.client.id:
                self._scheduler.resend_pixels()
            self._scheduler.paint_in(0)
        replies = self._replies.get(_identity(pane.client), "")
        now = identify(replace(self._terminal, pane=pane, replies=replies), pane.client.cell)
        if pane.origin is not None and now != self._terminal:
            self._terminal = now
            self._on_change(now)

    def _count_from(self, pane: tmux.Pane, sent: _Bytes) -> None:
        self._counted, self._sent, self._counted_at = pane, sent, time.monotonic()

    def _count(self, pane: tmux.Pane, sent: _Bytes) -> None:
        pixels = sent.pixels - self._sent.pixels
        text = sent.all - self._sent.all - pixels
        surplus = pane.written - self._counted.written - pixels
        # tmux spells our text in its own way, and the other panes go on as they did.
        others = median(self._rates) * (time.monotonic() - self._counted_at)
        redraw = 2 * (text + others) + REDRAW_BYTES * self._scheduler.painter.sharp_cells
        is_dropped = surplus < 0 or pane.discarded != self._counted.discarded
        is_redrawn = surplus > redraw
        if not text and not pixels:
            self._rates.append(surplus / (time.monotonic() - self._counted_at))
        self._count_from(pane, sent)
        if is_dropped or (self._terminal.overlays and is_redrawn):
            self._has_lost |= self._scheduler.painter.sharp_cells > 0 or pixels > 0
        elif not self._has_lost and time.monotonic() > self._resent_at + 3 * POLL:
            self._pause = 0
        # The bursts of a busy neighbor look like one redraw after another.
        if self._has_lost and time.monotonic() > self._resent_at + self._pause:
            self._has_lost, self._resent_at = False, time.monotonic()
            self._pause = min(2 * self._pause + POLL, LONGEST_PAUSE)
            self._scheduler.resend_pixels()

    def _ask(self, pane: tmux.Pane) -> None:
        """Ask a new terminal what it can, and a resized one for its cells."""
        if not may_ask(pane) or not self._is_placed():
            return
        if pane.client != self._asked:
            self._asked, self._asked_at, self._tries_left = pane.client, 0, TRIES
        if self._tries_left and time.monotonic() > self._asked_at + PATIENCE:
            self._asked_at, self._tries_left = time.monotonic(), self._tries_left - 1
            self._output.ask(THROUGH_TMUX)


def _place(pane: tmux.Pane) -> Hashable:
    return pane.client, pane.origin, pane.is_whole, pane.size


def _identity(client: tmux.Client) -> Hashable:
    """Terminals that agree in this give the same answers."""
    return client.name or client.id, client.cell
