"""Files that show one photograph or one moment, but are no duplicates."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from tui_nav.descriptor import Records, Rows
from tui_nav.library.check.check import Check
from tui_nav.library.check.contents import SAVING
from tui_nav.library.check.duplicates import OURS, identical_files, near_duplicates
from tui_nav.library.check.files import Role
from tui_nav.library.check.finding import Twins
from tui_nav.library.check.matching.found import twins_within
from tui_nav.library.check.steps import Steps
from tui_nav.library.collection import Mask

# Softness that is too fine for a thumbnail still makes a frame's file smaller.
BYTES_WEIGHT = 1
COLOR_WEIGHT = 2  # for having any


def find(check: Check, _: Sequence[str]) -> Steps[list[Twins]]:
    """The best of some duplicates stands for them all."""
    counts = check.contents.counts(*OURS)
    distinct = counts > 0
    for group in (yield from check.once(near_duplicates)):
        distinct[[it for it in group.members if counts[it]][1:]] = False
    twins = yield from twins_within(check.judge, np.flatnonzero(distinct))
    if not len(twins):
        return []
    sizes = check.contents.column("files", twins["content"])["size"]
    leads = twins["lead"] + BYTES_WEIGHT * np.log(sizes) * _are_frames(check, twins)
    leads += COLOR_WEIGHT * (check.contents.column("facts", twins["content"])["tint"] > 0)
    twins = twins[np.lexsort((twins["content"], -leads, twins["other"]))]
    paths = yield from _paths(check, twins["content"], counts)
    found, scores = [], twins["score"].tolist()
    bounds = np.flatnonzero(np.diff(twins["other"], prepend=-1, append=-1)).tolist()
    for start, end in pairwise(bounds):
        found.append(Twins(paths[start:end], round(min(scores[start:end]), 3)))
    return sorted(found, key=lambda it: (-it.score, str(it.paths[0])))


def _are_frames(check: Check, twins: Records) -> Mask:
    """For each, whether its whole group has one size and was saved alike, as a burst is."""
    own, other = (check.contents.column("facts", twins[it])[SAVING] for it in ("content", "other"))
    return np.isin(twins["other"], twins["other"][own != other], invert=True)


def _paths(check: Check, contents: Rows, counts: Rows) -> Steps[list[Path]]:
    """Of identical files, the one that leads their group."""
    paths = check.contents.paths(contents, *OURS)
    if (counts[contents] > 1).any():
        names = yield from check.once(identical_files)
        for place in np.flatnonzero(counts[contents] > 1):
            ours = (it.path for it in names[contents[place]] if Role.CHECKED in it.role)
            paths[place] = next(ours, paths[place])
    return paths
