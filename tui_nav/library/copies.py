"""Finding the near copies among distinct contents: propose, confirm, group."""

import os
import time
from collections.abc import Callable, Generator
from contextlib import closing
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tui_nav.checks.candidates import NOBODY, propose
from tui_nav.checks.groups import Choices, Pair, follow, leading_to
from tui_nav.descriptor import Records
from tui_nav.imaging.formats import FORMATS
from tui_nav.library.confirming import Judge, Original
from tui_nav.library.contents import Contents
from tui_nav.library.entry import Entry
from tui_nav.library.findings import CheckProgress

Step = TypeVar("Step")
Result = TypeVar("Result")
Steps = Generator[CheckProgress, None, Result]

MOST_ROUNDS = 12  # so that a crowd of lookalikes costs only a few comparisons each
# Pictures taken moments apart are separate shots. A larger gap may be a corrected clock.
SERIES_SECONDS = 900


def near_copies(
    judge: Judge, ours: Contents, theirs: Contents | None = None
) -> Steps[dict[int, int]]:
    """For each of our contents that is a copy, the better one of ours, or else one of `theirs`."""
    sides = [theirs, ours] if theirs else [ours]
    anchors = len(theirs.rows) if theirs else 0

    def column(name: str) -> NDArray[Any]:
        return np.concatenate([getattr(side.collection, name)[side.rows] for side in sides])

    @cache
    def original(place: int) -> Original:
        side, content = (sides[0], place) if place < anchors else (ours, place - anchors)
        entry = Entry(side.collection, int(side.rows[content]))
        return Original(entry.digest, os.fsencode(entry), entry.width * entry.height)

    choices = yield from _choices(column("facts"), column("miniatures"), anchors)
    if theirs:
        choices = leading_to(anchors, choices)
    verdicts: dict[Pair, bool] = {}
    leaders, wanted = follow(choices, verdicts)
    started = time.monotonic()
    for _ in range(MOST_ROUNDS):
        questions = [(original(first), original(second)) for first, second in wanted]
        progress = partial(_comparing, started, len(verdicts), len(wanted))
        answers = yield from _telling(judge.decide(questions), progress)
        verdicts.update(zip(wanted, answers, strict=True))
        leaders, wanted = follow(choices, verdicts)
        if not wanted:
            break
    return {
        it - anchors: leader for it, leader in leaders.items() if not theirs or leader < anchors
    }


def _choices(facts: Records, miniatures: NDArray[np.uint8], anchors: int) -> Steps[Choices]:
    # Only the first frame of an animation is ever seen, and only the preview of a raw file.
    places = np.flatnonzero(~facts["several_frames"] & (facts["format"] != FORMATS.index("RAW")))
    found = yield from _telling(
        propose(miniatures, places, int(places.searchsorted(anchors))),
        lambda share: CheckProgress(int(share * len(places)), len(places), verb="checking"),
    )
    later, rank = np.nonzero(found != NOBODY)
    later, earlier = places[later], places[found[later, rank]]
    apart = np.abs(facts["taken"][later].astype(float) - facts["taken"][earlier])
    is_one_shot = (apart == 0) | (apart > SERIES_SECONDS)
    choices: dict[int, list[int]] = {}
    for picture, candidate in np.column_stack([later, earlier])[is_one_shot].tolist():
        choices.setdefault(picture, []).append(candidate)
    return choices


def _comparing(started: float, before: int, wanted: int, settled: int) -> CheckProgress:
    rate = (before + settled) / max(time.monotonic() - started, 1e-3)
    return CheckProgress(before + settled, before + wanted, rate, verb="comparing")


def _telling(
    work: Generator[Step, None, Result], progress: Callable[[Step], CheckProgress]
) -> Steps[Result]:
    with closing(work):
        while True:
            try:
                step = next(work)
            except StopIteration as end:
                result: Result = end.value
                return result
            yield progress(step)
