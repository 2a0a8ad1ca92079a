"""What indexing tells while it runs, and when it is done."""

import time
from dataclasses import dataclass
from pathlib import Path

from tui_nav.library.collection import Collection
from tui_nav.text import counted, duration


@dataclass(frozen=True)
class Failure:
    path: Path
    reason: str
    is_damaged: bool  # there is evidence that its content is
    is_unread: bool  # nothing is known of it, and another try may do better


@dataclass(frozen=True)
class Report:
    """`added`, `changed` and `removed` count images since this library was last indexed."""

    images: int
    added: int
    changed: int
    removed: int
    decoded: int
    skipped: int  # videos, and pictures whose format is not read or needs an extra
    failed: list[Failure]
    missing_extras: list[str]
    skipped_by_suffix: dict[str, int]


@dataclass(frozen=True)
class Progress:
    """While the folder is scanned, `done` counts the files found and there is no `total`."""

    done: int
    total: int | None = None
    rate: float = 0  # files a second
    # Given now and then to those who browse. It may hold provisional data from camera previews.
    preview: Collection | None = None
    report: Report | None = None  # given last
    verb: str = "indexing"

    def __str__(self) -> str:
        if self.total is None:
            return f"scanning, {counted(self.done, 'file')}"
        count = f"{self.verb} {self.done:,}/{self.total:,}"
        if not self.rate:
            return count
        return (
            f"{count} · {self.rate:,.0f}/s · {duration((self.total - self.done) / self.rate)} left"
        )


def rate_since(started: float, done: int) -> float:
    """How many a second, since a time on the monotonic clock."""
    return done / max(time.monotonic() - started, 1e-3)


def failures_of(collection: Collection) -> list[Failure]:
    return [Failure(collection.path(name), *why) for name, why in collection.failures.items()]
