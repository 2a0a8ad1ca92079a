"""A check is a generator, so that it can tell how far it is and be stopped between two steps."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import TypeVar, cast

from tui_nav.library.check.findings import Findings
from tui_nav.library.report import Progress

Result = TypeVar("Result")
Item = TypeVar("Item")

STEP = 2048


@dataclass(frozen=True)
class CheckProgress(Progress):
    findings: Findings | None = None  # given last


Steps = Generator[CheckProgress, None, Result]


def checking(shares: Generator[float, None, Result], total: int) -> Steps[Result]:
    """The steps of work that yields the share of it that is done."""
    while True:
        try:
            yield CheckProgress(int(next(shares) * total), total, verb="checking")
        except StopIteration as end:
            return cast(Result, end.value)


def in_steps(items: list[Item]) -> Iterator[tuple[list[Item], CheckProgress]]:
    for start in range(0, len(items), STEP):
        yield items[start : start + STEP], CheckProgress(start, len(items), verb="checking")
