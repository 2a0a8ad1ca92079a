"""The progress bar, for work that takes long enough to need one."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Protocol

QUIET_SECONDS = 0.4


class Progress(Protocol):
    """As text, it says what is being done."""

    @property
    def done(self) -> int: ...

    @property
    def total(self) -> int | None: ...


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    started = time.monotonic()

    @cache
    def bar() -> Callable[[Progress], None]:
        from rich import progress as rich
        from rich.console import Console

        columns = rich.BarColumn(20), rich.TextColumn("{task.description}")
        display = rich.Progress(*columns, console=Console(stderr=True), transient=True)
        task = stack.enter_context(display).add_task("", total=None)
        return lambda now: display.update(
            task, description=str(now), completed=now.done if now.total else 0, total=now.total
        )

    def show(progress: Progress) -> None:
        if time.monotonic() - started > QUIET_SECONDS and sys.stderr.isatty():
            bar()(progress)

    with ExitStack() as stack:
        yield show
