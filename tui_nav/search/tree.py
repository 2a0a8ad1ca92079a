"""The color tree: a binary tree that halves a library's pixels by red–green and yellow–blue."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Rows
from tui_nav.errors import QueryError
from tui_nav.frozen import frozen

RG, BY, LIGHTNESS = range(3)  # BY is kept doubled, which makes it a whole number
LEAF = -1
SCREEN = 24
LEAST_DEPTH = 3

Values = NDArray[np.int16]
NODE = np.dtype([("channel", "i1"), ("threshold", "<i2"), ("end", "<i4")])


@frozen
class ColorTree:
    """Regions are numbered in preorder, so those inside a region run from it to its `end`."""

    nodes: NDArray[np.void]

    @classmethod
    def build(cls, quantiles: Values, medians: Values, depth: int | None = None) -> ColorTree:
        """Build from (n, 2, QUANTILES) pixel quantiles and (n, 3) medians.

        Unless a `depth` is given, a leaf is about one screen, and a crowded one is split further.
        """
        crowd = len(medians) if depth else 2 * SCREEN
        levels = depth or max(LEAST_DEPTH, round(math.log2(max(len(medians), 1) / SCREEN)))
        nodes: list[tuple[int, int, int]] = []

        def grow(rows: Rows, level: int) -> None:
            index = len(nodes)
            nodes.append((LEAF, 0, index + 1))
            if len(rows) < 2 or (level >= levels and len(rows) <= crowd):
                return
            own = medians[rows]
            if split := _split(quantiles[rows, level % 2], own, level % 2):
                channel, threshold = split
                goes_right = own[:, channel] > threshold
                grow(rows[~goes_right], level + 1)
                grow(rows[goes_right], level + 1)
                nodes[index] = (channel, threshold, len(nodes))

        grow(np.arange(len(medians)), 0)
        return cls(np.array(nodes, NODE))

    def leaves(self, medians: Values) -> NDArray[np.int32]:
        """The leaf of each image. This is also how new images are inserted."""
        channels, thresholds, ends = (self.nodes[name] for name in ("channel", "threshold", "end"))
        nodes = np.zeros(len(medians), np.int32)
        rows = np.arange(len(medians))
        while len(rows := rows[channels[nodes[rows]] != LEAF]):
            at = nodes[rows]
            goes_right = medians[rows, channels[at]] > thresholds[at]
            nodes[rows] = np.where(goes_right, ends[at + 1], at + 1)
        return nodes

    def end(self, region: int) -> int:
        return int(self.nodes["end"][region])

    def holds(self, region: int, leaves: NDArray[np.int32]) -> NDArray[np.bool_]:
        return (leaves >= region) & (leaves < self.end(region))

    def way_to(self, region: int) -> list[int]:
        """The regions from the root down to this one."""
        way = [0]
        while way[-1] != region:
            left = way[-1] + 1
            way.append(left if region < self.end(left) else self.end(left))
        return way

    def way_at(self, point: Sequence[int]) -> list[int]:
        """The regions that hold a color, from the root to a leaf."""
        return self.way_to(int(self.leaves(np.array([point], np.int16))[0]))

    def key(self, region: int) -> str:
        way = self.way_to(region)
        return "".join("0" if child == way[up] + 1 else "1" for up, child in enumerate(way[1:]))

    def region(self, key: str) -> int:
        if key.strip("01"):
            raise QueryError(f"{key!r} is no key: a key is made of 0 and 1, such as 0110")
        region = 0
        for depth, turn in enumerate(key):
            if self.nodes["channel"][region] == LEAF:
                raise QueryError(f"no region has the key {key}: the tree ends at {key[:depth]!r}")
            region = region + 1 if turn == "0" else self.end(region + 1)
        return region

    def bounds(self, region: int) -> tuple[list[int], list[int]]:
        """The lowest and the highest value of each channel within a region, inclusive."""
        low, high = [-255, -510, 0], [255, 510, 255]
        way = self.way_to(region)
        for up, child in enumerate(way[1:]):
            channel, threshold, _ = self.nodes[way[up]].item()
            if child == way[up] + 1:
                high[channel] = threshold
            else:
                low[channel] = threshold + 1
        return low, high


def _split(pixels: Values, medians: Values, channel: int) -> tuple[int, int] | None:
    """The channel and threshold that divide a node, or None if its images are all alike."""
    threshold = _median(pixels)
    if medians[:, channel].min() <= threshold < medians[:, channel].max():
        return channel, threshold
    # The paper's rule would leave one side empty. Halve the images instead of their pixels, by
    # color where that differs at all, and else by lightness.
    for fallback in (channel, 1 - channel, LIGHTNESS):
        values = medians[:, fallback]
        if values.min() < values.max():
            return fallback, min(_median(values), int(values.max()) - 1)
    return None


def _median(values: Values) -> int:
    middle = (values.size - 1) // 2
    return int(np.partition(values, middle, axis=None)[middle])
