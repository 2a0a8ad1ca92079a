"""Pictures that are probably of no use."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from tui_nav.imaging.formats import FORMATS, suffix_fits
from tui_nav.library.check.bursts import soft_frames
from tui_nav.library.check.check import Check
from tui_nav.library.check.contents import unchanged
from tui_nav.library.check.finding import Suspect
from tui_nav.library.check.flaws import Norms, flaws
from tui_nav.library.check.reasons import CHANGED
from tui_nav.library.check.rule import Ruling
from tui_nav.library.check.steps import Steps, in_steps
from tui_nav.library.entry import Entry


def find(check: Check, kinds: Sequence[str]) -> Steps[list[Suspect]]:
    flagged = yield from _flagged(check, kinds)
    soft = (yield from soft_frames(check)) if "blurry" in kinds else set()
    others = soft - {entry.row for entry, kind in flagged if kind == "blurry"}
    flagged += [(Entry(check.collection, row), "blurry") for row in sorted(others)]
    if flagged:
        yield from check.search_links()
    found = []
    for part, progress in in_steps(flagged):
        for entry, kind in part:
            path, ruling = ruled(check, entry)
            note = "the softest of its twins" if kind == "blurry" and entry.row in soft else ""
            found.append(Suspect(path, kind, note=note, **ruling.fields))
        yield progress
    return sorted(found, key=lambda it: kinds.index(it.kind))


def ruled(check: Check, entry: Entry) -> tuple[Path, Ruling]:
    """Whether an image is listed for those who ask for its kind. Search the links first."""
    file = unchanged(entry, check.disk)
    path = file.path if file else entry.path
    return path, Ruling().add(path, check.rule.for_faulty(file) if file else CHANGED)


def _flagged(check: Check, kinds: Sequence[str]) -> Steps[list[tuple[Entry, str]]]:
    collection = check.collection
    if not len(collection):
        return []
    norms = Norms(collection.facts[collection.rows])
    fits = cache(lambda suffix, format: suffix_fits(suffix, FORMATS[format]))
    rows: dict[str, list[int]] = {kind: [] for kind in kinds}
    for part, progress in in_steps(collection.by_name(collection.rows).tolist()):
        facts = collection.facts[part]
        flags = flaws(facts, collection.miniatures[part], collection.lab[part], norms)
        if "suffix" in kinds:
            suffixes = (it[it.rfind(".") :] for it in collection.paths(np.array(part), ""))
            flags["suffix"] = ~np.fromiter(map(fits, suffixes, facts["format"].tolist()), bool)
        for kind in kinds:
            rows[kind] += np.compress(flags[kind], part).tolist()
        yield progress
    return [(Entry(collection, row), kind) for kind in kinds for row in rows[kind]]
