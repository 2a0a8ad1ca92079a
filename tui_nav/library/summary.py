"""A library in figures."""

import os
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np

from tui_nav.descriptor import CHANNELS, Rows
from tui_nav.imaging.formats import FORMATS
from tui_nav.library.collection import Collection
from tui_nav.library.dataset import split_by_class
from tui_nav.library.entry import Entry
from tui_nav.library.fields import FIELDS
from tui_nav.library.outline import Span
from tui_nav.library.vocabulary.naming import shown_in
from tui_nav.search.arrays import spread
from tui_nav.search.tree import LEAF

SAMPLE = 4096  # images that tell what a library shows
FEW_OTHERS = 0.1  # where all but this share have one size, any other is odd
ODD_LENGTH, ODD_SHAPE = 4, 2.5  # elsewhere, a picture is odd that is so far from the median


class Size(NamedTuple):
    width: int
    height: int


@dataclass(frozen=True)
class OddSize:
    width: int
    height: int
    images: int
    example: str  # a path


@dataclass(frozen=True)
class Summary:
    images: int
    bytes: int
    gray: int
    failed: int
    skipped: int
    regions: int  # leaves of the color tree
    folders: dict[str, int]  # the images in each top subfolder, the fullest first
    formats: dict[str, int]
    modes: dict[str, int]
    sizes: dict[str, Size]  # the smallest, the median and the largest picture
    odd_sizes: list[OddSize]  # the oddest first
    dates: dict[str, datetime]  # the oldest and the newest
    splits: dict[str, dict[str, int]]  # of a data set: the images in each split and class
    subjects: float  # the share of the images that have one
    shows: dict[str, float]  # shares of those, the largest first
    themes: dict[str, float]  # the same, in broader words


def sampled(collection: Collection) -> Rows:
    return collection.rows[spread(len(collection), SAMPLE)]


def summarize(collection: Collection) -> Summary:
    rows = collection.rows
    facts = collection.facts[rows]
    formats = Counter(dict(zip(FORMATS, np.bincount(facts["format"]).tolist(), strict=False)))
    sizes, dates = {}, {}
    if len(rows):
        by_area = np.argsort(facts["width"].astype(np.int64) * facts["height"])
        for name, index in (("smallest", 0), ("median", len(rows) // 2), ("largest", -1)):
            sizes[name] = Size(*facts[["width", "height"]][by_area[index]].tolist())
        moments = FIELDS["date"].column(collection, rows)
        for name, row in (("oldest", rows[moments.argmin()]), ("newest", rows[moments.argmax()])):
            dates[name] = Entry(collection, int(row)).date
    sample = sampled(collection)
    seen = sample[collection.subjects.has[sample]]
    shown = shown_in(collection.subjects.subjects[seen])
    return Summary(
        images=len(rows),
        bytes=int(collection.files["size"][rows].sum()),
        gray=int(collection.is_gray.sum()),
        failed=len(collection.failures),
        skipped=len(collection.skipped),
        regions=int((collection.tree.nodes["channel"] == LEAF).sum()),
        folders=_top_folders(collection),
        formats=dict((+formats).most_common()),
        modes=_modes(collection),
        sizes=sizes,
        odd_sizes=_odd_sizes(collection) if len(rows) else [],
        dates=dates,
        splits=split_by_class(collection),
        subjects=len(seen) / max(len(sample), 1),
        shows=shown.names,
        themes=shown.themes,
    )


def _modes(collection: Collection) -> dict[str, int]:
    modes = collection.modes[collection.rows]
    totals = np.bincount(modes["bits"].astype(np.intp) * len(CHANNELS) + modes["channels"])
    counts = Counter[str]()
    for code in np.flatnonzero(totals).tolist():
        bits, channels = divmod(code, len(CHANNELS))
        counts[f"{bits}-bit " * (bits > 8) + CHANNELS[channels]] += int(totals[code])
    return dict(counts.most_common())


def _odd_sizes(collection: Collection) -> list[OddSize]:
    """A picture has the same size whether it stands or lies."""
    rows = collection.rows
    widths, heights = (collection.facts[it][rows].astype(np.int64) for it in ("width", "height"))
    longer, shorter = np.maximum(widths, heights), np.minimum(widths, heights)
    sample = spread(len(rows), SAMPLE)
    length, breadth = (np.quantile(it[sample], 0.5, method="lower") for it in (longer, shorter))
    oddness = np.maximum(
        np.maximum(longer / length, length / longer) / ODD_LENGTH,
        longer / shorter / (length / breadth) / ODD_SHAPE,
    )
    is_other = (longer != length) | (shorter != breadth)
    odd = np.flatnonzero(is_other if is_other.mean() <= FEW_OTHERS else oddness > 1)
    _, firsts, _, counts = np.unique_all(widths[odd] << 32 | heights[odd])
    order = np.argsort(-oddness[odd[firsts]], kind="stable")
    places = odd[firsts[order]]
    columns = (it.tolist() for it in (widths[places], heights[places], counts[order]))
    return list(map(OddSize, *columns, collection.paths(rows[places])))


def _top_folders(collection: Collection) -> dict[str, int]:
    outline, counts = collection.outline, Counter[bytes]()
    starts = outline.children(Span(0, len(outline.rows)), 0).tolist()
    before = np.append(0, collection.alive[outline.rows].cumsum())
    for start, count in zip([None, *starts], np.diff(before[[0, *starts, -1]]), strict=True):
        name = b"." if start is None else collection.name(outline.rows[start]).partition(b"/")[0]
        counts[name] += int(count)
    return {os.fsdecode(name): count for name, count in (+counts).most_common()}
