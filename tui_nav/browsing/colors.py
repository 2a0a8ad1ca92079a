"""What the Colors view lists: a random sample, or the images at a place on the diagram."""

from dataclasses import dataclass

import numpy as np

from tui_nav.browsing.listing import Listing, ordered
from tui_nav.browsing.place import Place, Terrain
from tui_nav.browsing.state import Order
from tui_nav.library.collection import Collection, Mask
from tui_nav.library.filter import passing_filter
from tui_nav.search.arrays import best, interleaved
from tui_nav.search.diagram import color_distances, gray_distances
from tui_nav.search.palettes import ColorShare, palette_scores
from tui_nav.search.shades import Shade, color_name
from tui_nav.search.tree import LIGHTNESS
from tui_nav.text import counted, dotted

VARIED = 240  # so many of the sample's first images are taken from all regions in turn
MOST_RANKED = 10_000
LEAST_SHARE = 0.02  # of a picture, for it to contain a color


@dataclass(frozen=True)
class Sample:
    seed: int
    filter: str
    order: Order

    def listing(self, collection: Collection) -> Listing:
        rows = np.flatnonzero(passing_filter(collection, self.filter))
        if self.order != "match":
            title = counted(len(rows), "image")
            return Listing(collection, title, ordered(collection, rows, self.order))
        # File ids are hashes, so scrambling them shuffles alike however many images arrive.
        scramble = np.uint64((self.seed * 2 + 1) * 0x9E3779B97F4A7C15 % 2**64)
        title = f"a random sample · {counted(len(rows), 'image')}"
        stride = 1 + len(rows) // (2 * MOST_RANKED)
        rows = rows[self.seed % stride :: stride]
        lots = (collection.files["id"][rows] * scramble).astype(np.float32)
        rows = rows[best(lots, MOST_RANKED)]
        head = rows[:VARIED]
        head[:] = head[np.argsort(collection.leaves[head], kind="stable")][interleaved(len(head))]
        return Listing(collection, title, rows)


@dataclass(frozen=True)
class Mostly:
    """The images of the region at a place, nearest to its color first."""

    place: Place
    screen: int
    filter: str
    order: Order

    def listing(self, collection: Collection) -> Listing:
        tree, point = collection.tree, self.place.point
        region = Terrain(collection, self.screen).region(self.place)
        inside, key = tree.holds(region, collection.leaves), tree.key(region)
        if self.place.on_grays and (grays := _grays(collection, region)).any():
            key = key if np.array_equal(grays, inside & collection.alive) else ""
            inside = grays
        passing = passing_filter(collection, self.filter)
        rows = np.flatnonzero(passing & inside)
        name = color_name(self.place.painted()) if region or self.place.on_grays else "all colors"
        count, limit = counted(len(rows), "image"), None
        if self.place.on_grays and not collection.is_gray.any():
            count = "none, showing the nearest"
        if not len(rows):
            rows, count, limit = np.flatnonzero(passing), "empty, showing the nearest", self.screen
        medians = collection.medians[rows]
        if self.place.on_grays:
            distances = gray_distances(medians, collection.facts["tint"][rows], point.lightness)
        else:
            distances = color_distances(medians, point)
        title = dotted(name, count, f"key {key}" if key else "")
        rows = ordered(collection, rows[best(-distances, limit)], self.order)
        return Listing(collection, title, rows)


def _grays(collection: Collection, region: int) -> Mask:
    """The gray images as light as a region's. A faint tint scatters them over its neighbors."""
    low, high = collection.tree.bounds(region)
    lightness = collection.medians[:, LIGHTNESS]
    return collection.is_gray & (lightness >= low[LIGHTNESS]) & (lightness <= high[LIGHTNESS])


@dataclass(frozen=True)
class Containing:
    """The images that hold most of a color, whatever else is in them."""

    color: tuple[int, int, int]
    filter: str
    order: Order

    def listing(self, collection: Collection) -> Listing:
        shares = palette_scores(collection.lab, [[ColorShare(Shade.around(self.color))]])
        passing = passing_filter(collection, self.filter)
        holders = np.flatnonzero(passing & (shares >= LEAST_SHARE))
        count = counted(len(holders), "image")
        if not len(holders):
            holders, count = np.flatnonzero(passing), "none, showing the nearest"
        rows = ordered(collection, holders[best(shares[holders], MOST_RANKED)], self.order)
        return Listing(collection, f"contains {color_name(self.color)} · {count}", rows)
