"""The hunt for a remembered picture, in terms of files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import Floats, Rows
from tui_nav.errors import QueryError
from tui_nav.library.collection import ABSENT
from tui_nav.library.entry import Entry
from tui_nav.library.examples import StrPath, absolute
from tui_nav.library.methods import LOOK, SUBJECT
from tui_nav.library.query import Results
from tui_nav.library.words import word_scores
from tui_nav.search.arrays import best
from tui_nav.search.hunt import Answer, Belief, Ground
from tui_nav.search.pyramid import Group

QUICK_UNDOS = 16
COLOR_TRUST = 1.5  # the power of a color score in the first belief
WORD_TRUST = 2.0  # and that of a score for words
WORD_SLIP = 0.3  # the odds that the words say nothing of the picture


class Round(NamedTuple):
    shown: tuple[Path, ...]
    picked: Path | None  # None: none was close


class Hunt:
    """Ask for a screen, pick the image closest to the one you remember, and ask again."""

    def __init__(self, start: Results, seed: int | None) -> None:
        self.collection = collection = start.collection
        self.start = start
        self.method = hunt_method(start)
        self.rounds: list[Round] = []
        self._seed = np.random.SeedSequence(seed).entropy
        self._shown: tuple[Path, ...] = ()
        self._has_words = start.query.has_words
        subjects = collection.subjects if self.method == SUBJECT else None
        ground = Ground(_prior(start), collection.vectors, collection.layouts, subjects)
        # By the number of rounds: the first belief, and the last few for a quick undo.
        self._beliefs = {0: Belief.before_picks(ground, np.random.default_rng(self._seed))}

    def screen(self, count: int = 24) -> list[Path]:
        """The images to choose from. None comes again, nor a copy of one, so they may run out."""
        random = np.random.default_rng(
            np.random.SeedSequence(self._seed, spawn_key=[len(self.rounds)])
        )
        rows = self._beliefs[len(self.rounds)].screen(count, random).tolist()
        self._shown = tuple(Entry(self.collection, row).path for row in rows)
        return list(self._shown)

    def arranged(self, rows: Rows) -> Rows:
        """A screen in the order that is quickest to read: by the words, or like beside like."""
        if self._has_words and not self.rounds:
            return rows[best(self._beliefs[0].ground.prior[rows])]
        if self.method == SUBJECT:
            return _in_order(Group(rows, self.collection.subjects))
        return rows[np.argsort(self.collection.leaves[rows], kind="stable")]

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
        # Another copy may have come to stand for a picture since it was shown.
        rows = self.start.stand_ins(rows[rows != ABSENT])
        return belief.after(Answer(rows, index)) if present else belief


def hunt_method(start: Results) -> str:
    """A hunt weighs subjects beside looks, or else looks alone."""
    return SUBJECT if start.method == SUBJECT else LOOK


def _in_order(group: Group) -> Rows:
    return np.concatenate([_in_order(it) for it in group.children] or [group.rows])


def _prior(start: Results) -> Floats:
    """The log-odds before any pick. Colors and words rule nothing out: memory errs."""
    collection, query = start.collection, start.query
    colored = Results(collection, replace(query, words="", without=""))
    prior = np.full(len(colored.mask), -np.inf, np.float32)
    prior[colored.mask] = COLOR_TRUST * np.log(colored.scores + 0.02) if colored.query.ranks else 0
    if query.has_words and len(start):
        scores = word_scores(collection.subjects, query.words, query.without)[start.mask]
        odds = (scores / max(scores.max(), 1e-30)) ** WORD_TRUST
        odds += WORD_SLIP * odds.mean()
        # An image that has no subject yet keeps its odds, which are those of an average one.
        prior[start.mask] += np.log(odds / odds.mean())
    return prior
