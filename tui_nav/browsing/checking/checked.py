"""What is known of a library's faults. It comes in stages, the quick kinds first."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tui_nav.browsing.browser import Options
from tui_nav.frozen import frozen_unique
from tui_nav.library.api import KINDS, Collection, Library, has_splits

if TYPE_CHECKING:
    from tui_nav.library.api import CheckProgress, Findings

LEAKS, TWINS, LABELS = "leaks", "twins", "labels"

Pair = tuple[Path, Path]  # a file, and the one that it is compared with


def spare_kinds(options: Options) -> list[str]:
    """Those whose findings depend on what is to be kept."""
    return [it for it in KINDS if KINDS[it].is_fault and (it != LEAKS or options.against)]


@frozen_unique
class Checked:
    library: Library  # as it was for the last stage
    findings: Findings | None = None
    done: frozenset[str] = frozenset()  # findings of other kinds are of an earlier library
    differences: dict[Pair, list[str]] = field(default_factory=dict)  # filled as they are shown
    is_outdated: bool = False  # its spares were judged before the last answer to keep a file

    @cached_property
    def has_folders(self) -> bool:
        """Whether its images lie in subfolders, which might be classes."""
        return ord("/") in self.library.collection.names

    @cached_property
    def has_splits(self) -> bool:
        return has_splits(self.library.collection)

    def of(self, library: Library) -> Checked:
        """This, with all to be done again if the library's files have changed."""
        if library.collection.files is self.library.collection.files:
            return self
        return Checked(library, self.findings, is_outdated=self.is_outdated)

    def with_subjects_of(self, collection: Collection) -> Checked:
        """This, with the labels to be judged again if the same images have more subjects now."""
        if collection.subjects.has.sum() <= self.library.collection.subjects.has.sum():
            return self
        return replace(self, library=self.library.at(collection), done=self.done - {LABELS})

    def next_stage(self, options: Options, *, with_labels: bool) -> list[str]:
        slow = [TWINS] if options.against else [LEAKS, TWINS]
        quick = [it for it in KINDS if it not in (*slow, LABELS)]
        stages = quick, slow if self.has_splits else [TWINS], [LABELS] * with_labels
        due = ([it for it in stage if it not in self.done] for stage in stages)
        return next(filter(None, due), [])

    def keeping(self, kept: Sequence[Path]) -> Checked:
        """This, with other files to be kept, and the spares to be judged again."""
        findings = self.findings and replace(self.findings.whole or self.findings, kept=kept)
        return replace(self, findings=findings, is_outdated=True).as_answered()

    def checking(self, kinds: Sequence[str], options: Options) -> Generator[CheckProgress]:
        against = options.against or None
        return self.library.checking(against, keep=options.keep, only=kinds, reread=False)

    def after(self, kinds: Sequence[str], newer: Findings) -> Checked:
        """With these kinds checked anew."""
        return self._with(kinds, newer).as_answered()

    def _with(self, kinds: Sequence[str], newer: Findings) -> Checked:
        findings = newer.whole or newer
        if earlier := self.findings and (self.findings.whole or self.findings):
            fields = {KINDS[it].field for it in kinds}
            others = {it.field for it in KINDS.values()} - fields
            others |= set() if LABELS in kinds else {"label_basis"}
            gaps = [*earlier.unchecked, *findings.unchecked] if self.done else findings.unchecked
            findings = replace(
                findings,
                unchecked=list(dict.fromkeys(gaps)),
                **{it: getattr(earlier, it) for it in others},
            )
        is_outdated = self.is_outdated and not set(spare_kinds(Options())) <= set(kinds)
        return replace(
            self, findings=findings, done=self.done.union(kinds), is_outdated=is_outdated
        )

    def failed(self, kinds: Sequence[str], reason: str) -> Checked:
        """With nothing known of these kinds, and the reason among what was not checked."""
        from tui_nav.library.api import Findings, Unchecked

        gap, kept = (
            Unchecked(self.library.root, reason),
            self.findings.kept if self.findings else (),
        )
        return self._with(kinds, Findings(len(self.library), unchecked=[gap], kept=kept))

    def as_answered(self) -> Checked:
        answers = self.library.answers()
        return replace(self, findings=self.findings and answers.applied(self.findings))
