"""Timing whole commands."""

import subprocess
import sysconfig
import time
from collections.abc import Callable
from pathlib import Path

from tests.terminal import FakeTerminal

TUI_NAV = Path(sysconfig.get_path("scripts"), "tui-nav")


def run(*command: object, input: bytes = b"") -> None:
    subprocess.run([str(word) for word in command], input=input, capture_output=True, check=True)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def best_of(runs: int, work: Callable[[], object]) -> float:
    return min(seconds(work) for _ in range(runs))


def until_thumbnails(command: list[str]) -> float:
    started = time.monotonic()
    with FakeTerminal(command, size=(160, 48)) as terminal:
        terminal.wait_until(lambda: "▆".encode() in terminal.output)
        return time.monotonic() - started
