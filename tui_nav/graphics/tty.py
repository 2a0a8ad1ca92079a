"""Reach the terminal even when the standard streams are pipes."""

import fcntl
import os
import struct
import sys
import termios
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from tui_nav.errors import TerminalError


def open_terminal() -> int:
    """Return a new descriptor of the controlling terminal."""
    try:
        return os.open("/dev/tty", os.O_RDWR)
    except OSError:
        raise TerminalError(
            "there is no terminal to draw on. Use `tui-nav find` in scripts, or `ssh -t`."
        ) from None


def measure_cell(descriptor: int) -> tuple[int, int] | None:
    """Return the width and height of a cell in pixels, if the kernel was told."""
    window = fcntl.ioctl(descriptor, termios.TIOCGWINSZ, bytes(8))
    rows, columns, width, height = struct.unpack("4H", window)
    if 0 < columns <= width and 0 < rows <= height:
        return width // columns, height // rows
    return None


@contextmanager
def redirected(descriptor: int, target: int) -> Iterator[None]:
    """Make `descriptor` refer to what `target` does, for a while."""
    saved = os.dup(descriptor)
    os.dup2(target, descriptor)
    try:
        yield
    finally:
        os.dup2(saved, descriptor)
        os.close(saved)


@contextmanager
def on_terminal() -> Iterator[None]:
    """Put standard input, output and error on the terminal, and back afterwards."""
    with ExitStack() as stack:
        terminal = open_terminal()
        stack.callback(os.close, terminal)
        _flush()
        for descriptor in (0, 1, 2):
            stack.enter_context(redirected(descriptor, terminal))
        stack.callback(_flush)
        yield


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
