"""What the Hunt view lists: the next screen to pick from."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tui_nav.browsing.listing import Listing
from tui_nav.library.collection import Collection
from tui_nav.library.hunt import Hunt, Round
from tui_nav.library.query import Query


@dataclass(frozen=True)
class Offer:
    start: Query
    seed: int
    rounds: tuple[Round, ...]
    count: int

    def listing(self, collection: Collection) -> Listing:
        hunt = _hunt(collection, self.start, self.seed)
        hunt.follow(self.rounds)
        terms = self.start.color_terms
        task = "pick the closest to what you remember"
        title = " · ".join([f"screen {len(self.rounds) + 1}", *terms, task])
        advice = "Every image has been offered. Esc takes back a pick, and r starts again."
        rows = collection.rows_of(hunt.screen(self.count))
        # Similar colors side by side make a screen quicker to read.
        rows = rows[np.argsort(collection.leaves[rows], kind="stable")]
        return Listing(collection, title, rows, advice if self.rounds else "")


@lru_cache(maxsize=1)
def _hunt(collection: Collection, start: Query, seed: int) -> Hunt:
    return Hunt(collection, start, seed)
