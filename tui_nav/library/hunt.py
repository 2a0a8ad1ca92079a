"""The hunt for a remembered picture, in terms of files."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_nav.errors import QueryError
from tui_nav.library.collection import ABSENT
from tui_nav.library.entry import Entry
from tui_nav.library.examples import StrPath, absolute
from tui_nav.library.query import Results
from tui_nav.search.hunt import Belief

QUICK_UNDOS = 4
COLOR_TRUST = 1.5  # the power of a color score in the first belief


class Round(NamedTuple):
    shown: tuple[Path, ...]
    picked: Path | None  # None: none was close


class Hunt:
    """Ask for a screen, pick the image closest to the one you remember, and ask again."""

    def __init__(self, start: Results, seed: int | None) -> None:
        self.collection = collection = start.collection
        self.rounds: list[Round] = []
        self._seed = np.random.SeedSequence(seed).entropy
        self._shown: tuple[Path, ...] = ()
        log_odds = np.full(len(start.mask), -np.inf, np.float32)
        log_odds[start.mask] = COLOR_TRUST * np.log(start.scores + 0.02) if start.query.ranks else 0
        # By the number of rounds: the first belief, and the last few for a quick undo.
        self._beliefs = {0: Belief(collection.vectors, collection.layouts, log_odds)}

    def screen(self, count: int = 24) -> list[Path]:
        """The images to choose from. None is offered again after a pick, so they may run out."""
        random = np.random.default_rng(
            np.random.SeedSequence(self._seed, spawn_key=[len(self.rounds)])
        )
        rows = self._beliefs[len(self.rounds)].screen(count, random).tolist()
        self._shown = tuple(Entry(self.collection, row).path for row in rows)
        return list(self._shown)

    def pick(self, path: StrPath | None) -> None:
        """Say which image of the last screen is closest, or with None that none is close."""
        picked = None if path is None else Path(path) if path in self._shown else absolute(path)
        if not self._shown or picked not in (None, *self._shown):
            raise QueryError("pick an image of the last screen, and ask for a screen first")
        self.follow([*self.rounds, Round(self._shown, picked)])

    def undo(self) -> None:
        """Take back the last pick."""
        self.follow(self.rounds[:-1])

    def follow(self, rounds: Sequence[Round]) -> None:
        """Stand where these rounds lead. They may come from a hunt in an earlier collection."""
        beliefs = {
            count: belief
            for count, belief in self._beliefs.items()
            if list(rounds[:count]) == self.rounds[:count]
        }
        for count in range(max(beliefs), len(rounds)):
            beliefs[count + 1] = self._after(beliefs[count], *rounds[count])
            if count > QUICK_UNDOS:
                beliefs.pop(count - QUICK_UNDOS, None)
        self.rounds, self._shown, self._beliefs = list(rounds), (), beliefs

    def _after(self, belief: Belief, shown: Sequence[Path], picked: Path | None) -> Belief:
        rows = self.collection.rows_of(shown)
        present = [path for path, row in zip(shown, rows, strict=True) if row != ABSENT]
        index = present.index(picked) if picked in present else None
        return belief.after(rows[rows != ABSENT], index) if present else belief
