"""Finding the near copies among distinct contents: propose, confirm, group."""

import os
import time
from collections.abc import Callable, Generator
from contextlib import closing
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Rows
from tui_nav.imaging.formats import FORMATS
from tui_nav.library.check.candidates import NOBODY, propose
from tui_nav.library.check.confirming import Judge, Original
from tui_nav.library.check.contents import Contents
from tui_nav.library.check.findings import CheckProgress
from tui_nav.library.check.groups import Choices, Pair, follow, leading_to
from tui_nav.library.entry import Entry

Step = TypeVar("Step")
Result = TypeVar("Result")
Steps = Generator[CheckProgress, None, Result]

MOST_ROUNDS = 12  # so that a crowd of lookalikes costs only a few comparisons each
# Pictures taken moments apart are separate shots. A larger gap may be a corrected clock.
SERIES_SECONDS = 900


class Lineup:
    """Contents in one row of places: the anchors, if there are any, and then ours."""

    def __init__(self, ours: Contents, theirs: Contents | None) -> None:
        self._sides = theirs or ours, ours
        self.anchors = len(theirs.rows) if theirs else 0
        self._rows = np.concatenate([self._sides[0].rows[: self.anchors], ours.rows])

    def __len__(self) -> int:
        return len(self._rows)

    def column(self, name: str, places: Rows) -> NDArray[Any]:
        theirs, ours = (getattr(side.collection, name) for side in self._sides)
        is_ours = places >= self.anchors
        values = np.empty((len(places), *ours.shape[1:]), ours.dtype)
        values[is_ours] = ours[self._rows[places[is_ours]]]
        values[~is_ours] = theirs[self._rows[places[~is_ours]]]
        return values

    def original(self, place: int) -> Original:
        entry = Entry(self._sides[place >= self.anchors].collection, int(self._rows[place]))
        return Original(entry.digest, os.fsencode(entry), entry.width * entry.height)


def near_copies(
    judge: Judge, ours: Contents, theirs: Contents | None = None
) -> Steps[dict[int, int]]:
    """For each of our contents that is a copy, its match in `theirs`, or else our better one."""
    lineup = Lineup(ours, theirs)
    anchors, original = lineup.anchors, cache(lineup.original)
    choices = yield from _choices(lineup)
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


def _choices(lineup: Lineup) -> Steps[Choices]:
    facts = lineup.column("facts", np.arange(len(lineup)))
    # Only the first frame of an animation is ever seen, and only the preview of a raw file.
    places = np.flatnonzero(~facts["several_frames"] & (facts["format"] != FORMATS.index("RAW")))
    found = yield from _telling(
        propose(
            partial(lineup.column, "miniatures"), places, int(places.searchsorted(lineup.anchors))
        ),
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
