"""Textual's link to the terminal, made safe for replies, slow links and job control."""

import io
import os
import select
import signal
import termios
import threading
import time
from codecs import getincrementaldecoder
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from textual import events
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

from tui_nav.graphics.link import Link
from tui_nav.graphics.replies import ROLL_CALL, ReplyFilter, answers_roll_call
from tui_nav.graphics.terminal import Terminal
from tui_nav.graphics.tty import redirected

ESCAPE_DELAY = 0.03  # seconds until a lone ESC is the key
REPLY_DELAY = 1.0  # seconds that the rest of a reply may take


class _Output(io.TextIOBase):
    """Standard output that outlives a hangup. If Textual's writer died, the app would hang."""

    def write(self, text: str) -> int:
        data = memoryview(text.encode(errors="replace"))
        with suppress(OSError):
            while data:
                data = data[os.write(1, data) :]
        return len(text)


class TerminalDriver(LinuxDriver):
    """Calls `on_room` when pictures have arrived, and `on_replies` with the answers to `ask`.

    `on_leave` is called before the screen is given up.
    """

    def __init__(
        self,
        app: App[Any],
        terminal: Terminal,
        *,
        mouse: bool,
        on_room: Callable[[], None],
        on_replies: Callable[[str], None],
        on_leave: Callable[[], None],
    ) -> None:
        # A shell ignores this signal where it could not resume us, as in $(...).
        self._inherited_stop = signal.getsignal(signal.SIGTSTP)
        super().__init__(app, mouse=mouse)
        self.link = Link(terminal.round_trip or 0)
        self.written = 0
        self._in_tmux = terminal.tmux
        self._replies = b""
        self._answered = threading.Event()
        self._asked_at = 0.0
        self._answers = terminal.round_trip is not None
        self._unread = terminal.unread
        self._on_room, self._on_replies, self._on_leave = on_room, on_replies, on_leave
        self._file = _Output()  # type: ignore[assignment]
        self._muted = ExitStack()
        signal.signal(signal.SIGCONT, signal.SIG_DFL)
        self._loop.add_signal_handler(signal.SIGTSTP, self._sleep)
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            self._loop.add_signal_handler(number, self._end, number)

    def write(self, data: str) -> None:
        self.written += len(data.encode(errors="replace"))
        super().write(data)

    def ask(self, questions: str) -> None:
        """Write questions that end with the roll call."""
        self._answered.clear()
        self._asked_at = time.monotonic()
        self.write(questions)

    def send(self, pictures: str) -> None:
        """Write, and count the bytes against the link until the terminal has them."""
        if self._answers:
            self.link.sent(len(pictures.encode()))
            pictures += ROLL_CALL
        self.write(pictures)

    def start_application_mode(self) -> None:
        # C libraries and worker processes write their warnings straight to descriptor 2.
        with open(os.devnull, "w") as nowhere:
            self._muted.enter_context(redirected(2, nowhere.fileno()))
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def stop_application_mode(self) -> None:
        with self._muted:
            self._disable_mouse_support()
            if self._key_thread is not None and self._key_thread.is_alive():
                self.link.drain()
                self._answered.wait(self._asked_at + REPLY_DELAY - time.monotonic())
            self._on_leave()
            super().stop_application_mode()

    def run_input_thread(self) -> None:
        """Read as Textual does, but take the terminal's replies out first."""
        parser, reply_filter = XTermParser(), ReplyFilter()
        decode = getincrementaldecoder("utf-8")("replace").decode
        data, self._unread = self._unread, b""
        with suppress(OSError, EOFError):  # what was typed since had its Enter translated
            data += self._read(0).replace(b"\n", b"\r")
        last_input = time.monotonic()
        while not self.exit_event.is_set():
            keys, replies = reply_filter.feed(data)
            for reply in replies:
                self._take(reply)
            if data:
                last_input = time.monotonic()
            elif reply_filter.held == b"\x1b" and self.link.idle:
                reply_filter.release()
                self.process_message(events.Key("escape", "\x1b"))
            elif time.monotonic() - last_input > REPLY_DELAY:
                keys = reply_filter.release()
            text = decode(keys)
            for message in (*(parser.feed(text) if text else ()), *parser.tick()):
                self.process_message(message)
            try:
                data = self._read(ESCAPE_DELAY)
            except (OSError, EOFError):
                self._loop.call_soon_threadsafe(self._end, signal.SIGHUP)
                return

    def _request_terminal_sync_mode_support(self) -> None:
        """tmux 3.7 redraws the pane after each synchronized update, and drops pictures for it."""
        if not self._in_tmux:
            super()._request_terminal_sync_mode_support()

    def _take(self, reply: bytes) -> None:
        if not answers_roll_call(reply):
            self._replies += reply
        elif self._replies:
            replies, self._replies = (self._replies + reply).decode("ascii", "replace"), b""
            self._answered.set()
            self._loop.call_soon_threadsafe(self._on_replies, replies)
        else:
            self.link.received()
            self._loop.call_soon_threadsafe(self._on_room)

    def _read(self, patience: float) -> bytes:
        if not select.select([self.fileno], [], [], patience)[0]:
            return b""
        if data := os.read(self.fileno, 4096):
            return data
        raise EOFError

    def _end(self, number: int) -> None:
        self._app.exit(return_code=128 + number)

    def _sleep(self) -> None:
        """Stop the whole job, as Ctrl+Z does: the shell waits for every part of a pipeline."""
        self.suspend_application_mode()
        signal.signal(signal.SIGTSTP, self._inherited_stop)
        os.killpg(0, signal.SIGTSTP)
        with suppress(termios.error):
            termios.tcdrain(self.fileno)  # after `bg`, this stops us again until `fg`
        self._loop.add_signal_handler(signal.SIGTSTP, self._sleep)
        self.resume_application_mode()
