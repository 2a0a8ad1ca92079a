"""All that a check has found, and what of it can be removed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, fields, replace
from pathlib import Path

from tui_nav.library.check.finding import (
    Broken,
    CopiedFolder,
    Duplicates,
    Finding,
    LabelBasis,
    Leak,
    Spell,
    Suspect,
    Twins,
    Unchecked,
    WrongLabel,
    require_complete,
)
from tui_nav.library.check.kinds import KINDS
from tui_nav.library.check.removal import room_freed, still_safe


@dataclass(frozen=True)
class Findings:
    images: int
    broken: list[Broken] = field(default_factory=list)
    duplicates: list[Duplicates] = field(default_factory=list)
    folders: list[CopiedFolder] = field(default_factory=list)
    leaks: list[Leak] = field(default_factory=list)
    twins: list[Twins] = field(default_factory=list)
    labels: list[WrongLabel] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)

    _: KW_ONLY
    label_basis: LabelBasis | None = None  # if labels were checked
    dismissed: Sequence[tuple[str, Finding]] = ()  # passed over as wrong, each with its kind
    kept: Sequence[Path] = ()  # files and folders that the user has said to keep
    whole: Findings | None = field(default=None, repr=False)  # before any was passed over

    def of(self, *kinds: str) -> list[Finding]:
        """In the order of KINDS."""
        chosen = (kind for kind in KINDS.values() if kind.name in kinds)
        return [it for kind in chosen for it in getattr(self, kind.field) if it.is_of(kind.name)]

    def count(self, kind: str) -> int:
        """How many findings are of this kind. A group of duplicates is one."""
        return len(self.of(kind))

    def condensed(self) -> Findings:
        """For people to read: the files of a copied folder are not told again as duplicates."""
        told = {path for it in self.folders for path in it.originals}
        groups = (it.without(told) for it in self.duplicates)
        return replace(self, duplicates=list(filter(None, groups))) if told else self

    def room(self, *kinds: str) -> int:
        """The bytes that removing the listed files would free; by default, without suspects."""
        found = self.of(*kinds or (it.name for it in KINDS.values() if it.is_fault))
        return room_freed(removal for it in found for removal in it.removals)

    def at_fault(self, *kinds: str) -> list[Path]:
        """The files of these kinds that can be removed, each once, as their bytes are now."""
        found = self.of(*kinds)
        removals = [removal for it in found for removal in it.removals]
        # A picture's last copy is not listed for being a suspect too.
        copies = {path for it in found if len(it.files()) > 1 for path, _ in it.files()}
        removals = [it for it in removals if it.kept or it.path not in copies]
        return list(dict.fromkeys(it.path for it in still_safe(removals)))

    def left_out(self, listed: Iterable[Path], *kinds: str) -> set[Path]:
        """The files of these kinds that are at fault, but not among those listed."""
        found = self.of(*kinds)
        blamed = {removal.path for it in found for removal in it.removals}
        return blamed.union(*(it.withheld for it in found)).difference(listed)

    def require_complete(self, spell: Spell) -> None:
        require_complete(self.unchecked, spell)

    def json(self, spell: Spell) -> dict[str, object]:
        lists = {it.name: getattr(self, it.name) for it in fields(self)[1:] if not it.kw_only}
        spelled = {name: [it.json(spell) for it in found] for name, found in lists.items()}
        basis = {"label_basis": asdict(self.label_basis)} if self.label_basis else {}
        answered = {"dismissed": len(self.dismissed), "kept": list(map(spell, self.kept))}
        return {"images": self.images, **spelled, **basis, **answered}
