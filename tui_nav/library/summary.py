"""A library in figures."""

import os
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from itertools import compress
from typing import NamedTuple

import numpy as np

from tui_nav.imaging.formats import FORMATS
from tui_nav.library.collection import Collection
from tui_nav.library.entry import Entry
from tui_nav.library.fields import FIELDS
from tui_nav.search.tree import LEAF


class Size(NamedTuple):
    width: int
    height: int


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
    sizes: dict[str, Size]  # the smallest, the median and the largest picture
    dates: dict[str, datetime]  # the oldest and the newest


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
    return Summary(
        images=len(rows),
        bytes=int(collection.files["size"][rows].sum()),
        gray=int(collection.is_gray.sum()),
        failed=len(collection.failures),
        skipped=len(collection.skipped),
        regions=int((collection.tree.nodes["channel"] == LEAF).sum()),
        folders=_top_folders(collection),
        formats=dict((+formats).most_common()),
        sizes=sizes,
        dates=dates,
    )


def _top_folders(collection: Collection) -> dict[str, int]:
    names = compress(collection.names.tobytes().split(b"\0"), collection.alive.tolist())
    counts = Counter(name.partition(b"/")[0] if b"/" in name else b"." for name in names)
    return {os.fsdecode(name): count for name, count in counts.most_common()}
