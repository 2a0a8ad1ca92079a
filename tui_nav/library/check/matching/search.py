"""Trying the proposed pairs, the most promising first, for as long as that finds twins."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import Rows
from tui_nav.library.check.judge import Judge
from tui_nav.library.check.matching.links import Families, Links, Pair
from tui_nav.library.check.matching.proposals import (
    PROPOSED,
    Ranking,
    Vectors,
    rankings,
    vectors_of,
)
from tui_nav.library.check.matching.trials import QUICK, THOROUGH
from tui_nav.library.check.matching.verdict import Verdict
from tui_nav.library.check.steps import Steps, checking


class Effort(NamedTuple):
    """Pairs up to this ratio are tried until so many have failed, and so many for each picture."""

    ratio: float
    failures: int
    failures_each: float

    def patience(self, pictures: int) -> int:
        return self.failures + round(self.failures_each * pictures)


# For the rankings by standing out in `look`, by nearness in it, and by standing out in shape.
QUICK_EFFORTS = Effort(0.8, 300, 0.08), Effort(np.inf, 24, 0.004), Effort(0.6, 40, 0.02)
THOROUGH_EFFORT = Effort(0.7, 150, 0.03)
FAILURES_FOR_A_TWIN = 3  # each twin that is found makes up for so many of the latest
MOST_TRIES = 6  # that fail, for one picture
LEAST_THOROUGH = 6  # among a few pictures, none can stand out
LEAST_ROUND = 24
LIKELY = 0.5  # pairs up to this ratio are tried in one round, so that each picture is decoded once


class Search:
    """Pictures are places in `contents`."""

    def __init__(self, judge: Judge, contents: Rows) -> None:
        self.links = Links()
        self._judge, self._contents = judge, contents
        self._failed: set[Pair] = set()
        self._failures = np.zeros(len(contents), int)

    def within(self) -> Steps[None]:
        """Link the twins among all of them."""
        vectors = yield from self._vectors()
        among = np.arange(len(self._contents))
        yield from self._try_all(vectors, among, among)
        # In a crowd, a picture's neighbors may all be its own family. Now the families meet.
        while True:
            sizes = np.bincount([self.links.families.of(it) for it in self.links.twins_of], None, 1)
            before, among = len(among), np.flatnonzero(sizes >= PROPOSED)
            if not 1 < len(among) < before:
                return
            yield from self._try_all(vectors, among, among)

    def across(self, theirs: int) -> Steps[None]:
        """Link each of the others to a twin among the first so many."""
        vectors = yield from self._vectors()
        for picture in range(theirs):
            self.links.families.join(0, picture)
        yield from self._try_all(vectors, np.arange(theirs, len(self._contents)), np.arange(theirs))

    def match(self, pairs: Iterable[Pair], *, thorough: bool = False) -> Steps[int]:
        """Link those that are twins, and count them. The lower of a pair comes first."""
        asked = {(int(self._contents[a]), int(self._contents[b])): (a, b) for a, b in pairs}
        answers = yield from self._judge.ask(THOROUGH if thorough else QUICK, list(asked))
        for contents, pair in asked.items():
            if answers[contents]:
                self.links.add(pair, Verdict.unpack(answers[contents]))
            else:
                self._failed.add(pair)
                self._failures[list(pair)] += 1
        return sum(map(bool, answers.values()))

    def _vectors(self) -> Steps[Vectors]:
        digests = self._judge.contents.digests(self._contents)
        return checking(vectors_of(self._judge.catalog, digests), len(digests))

    def _try_all(self, vectors: Vectors, ours: Rows, theirs: Rows) -> Steps[None]:
        ranked = yield from checking(rankings(vectors, ours, theirs), len(ours))
        likely, _ = self._next_round(
            [], filter(self._is_new, _within(ranked[0], LIKELY)), len(ours)
        )
        yield from self.match(likely)
        for ranking, effort in zip(ranked, QUICK_EFFORTS, strict=True):
            pairs = filter(self._is_new, _within(ranking, effort.ratio))
            yield from self._try(pairs, effort.patience(len(ours)))
        failed = [it for it in _within(ranked[0], THOROUGH_EFFORT.ratio) if it in self._failed]
        if len(failed) < LEAST_THOROUGH:
            anyhow = _within(ranked[0], np.inf)
            failed = list(islice(filter(self._failed.__contains__, anyhow), LEAST_THOROUGH))
        yield from self._try(iter(failed), THOROUGH_EFFORT.patience(len(ours)), thorough=True)

    def _is_new(self, pair: Pair) -> bool:
        return pair not in self._failed and min(self._failures[list(pair)]) < MOST_TRIES

    def _try(self, pairs: Iterator[Pair], patience: int, *, thorough: bool = False) -> Steps[None]:
        waiting: list[Pair] = []
        most = patience
        while patience > 0:
            chosen, waiting = self._next_round(waiting, pairs, max(patience, LEAST_ROUND))
            if not chosen:
                return
            found = yield from self.match(chosen, thorough=thorough)
            regained = 0 if thorough else FAILURES_FOR_A_TWIN * found
            patience = min(patience + regained - (len(chosen) - found), most)

    def _next_round(
        self, waiting: list[Pair], pairs: Iterator[Pair], wanted: int
    ) -> tuple[list[Pair], list[Pair]]:
        """Pairs that each join two families, and those that will if one of the former fails."""
        chosen: list[Pair] = []
        later: list[Pair] = []
        hoped, earlier = Families(), iter(waiting)
        for pair in chain(earlier, pairs):
            first, second = map(self.links.families.of, pair)
            if first != second:
                (chosen if hoped.join(first, second) else later).append(pair)
            if len(chosen) == wanted:
                break
        # Side by side, those that share a picture decode it once.
        chosen.sort(key=lambda it: hoped.of(self.links.families.of(it[0])))
        return chosen, [*later, *earlier]


def _within(ranking: Ranking, ratio: float) -> Iterator[Pair]:
    pairs = ranking.pairs[: ranking.ratios.searchsorted(ratio)]
    return zip(*pairs.T.tolist(), strict=True)
