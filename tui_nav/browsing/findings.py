"""What the Check view lists: the findings of `check`, one kind at a time."""

from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path

from tui_nav.browsing.listing import Listing
from tui_nav.library.check.findings import TITLES, Findings
from tui_nav.library.collection import ABSENT, Collection
from tui_nav.library.filter import passing_filter

SPARE = "spare"

Case = list[tuple[Path, str]]  # files that belong side by side, each with a note


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    cases: list[Case]

    @property
    def title(self) -> str:
        return TITLES[self.name]

    def listing(self, collection: Collection) -> Listing:
        paths, notes = zip(*(file for case in self.cases for file in case), strict=True)
        title = f"{self.title} · {len(self.cases):,}"
        listing = replace(Listing.of_paths(collection, title, paths), notes=notes)
        if len(paths) == len(self.cases):
            return listing
        return replace(listing, group_starts=[0, *accumulate(map(len, self.cases[:-1]))])


@dataclass(frozen=True)
class NoFindings:
    advice: str

    def listing(self, collection: Collection) -> Listing:
        return Listing(collection, "check", advice=self.advice)


def kinds_of(findings: Findings, collection: Collection, filter: str) -> list[Kind]:
    """The kinds that have cases. A case passes the filter if any of its images does."""
    cases: dict[str, list[Case]] = {name: [] for name in TITLES}
    cases["broken"] = [[(it.path, it.reason)] for it in findings.broken]
    cases["leaks"] = [[(it.path, "here"), (it.twin, "twin")] for it in findings.leaks]
    for group in findings.duplicates:
        notes = dict.fromkeys(group.paths, "linked") | dict.fromkeys(group.spares, SPARE)
        cases[group.kind].append(list((notes | {group.paths[0]: "best"}).items()))
    for suspect in findings.suspects:
        cases[suspect.kind].append([(suspect.path, "")])
    if filter:
        passing = passing_filter(collection, filter)

        def passes(case: Case) -> bool:
            rows = collection.rows_of(path for path, _ in case)
            return bool(passing[rows[rows != ABSENT]].any() or (rows == ABSENT).all())

        cases = {name: [case for case in found if passes(case)] for name, found in cases.items()}
    return [Kind(name, found) for name, found in cases.items() if found]
