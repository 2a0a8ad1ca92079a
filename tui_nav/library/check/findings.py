"""What a check finds. Each finding knows how to be shown, and which of its files can go."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import TypeVar

from tui_nav.library.check.kinds import BEST, KINDS, SPARE
from tui_nav.library.check.removal import Removal, still_safe
from tui_nav.library.report import Progress
from tui_nav.text import byte_size, counted

Spell = Callable[[Path], str]
Result = TypeVar("Result")

NAMED_COPIES = 3


@dataclass(frozen=True, kw_only=True)
class Finding:
    """The positional fields of a subclass are those of its JSON."""

    removals: Sequence[Removal] = field(default=(), repr=False, compare=False)
    # Files that are at fault but are not listed, each with the reason.
    withheld: Mapping[Path, str] = field(default_factory=dict, repr=False, compare=False)

    def is_of(self, kind: str) -> bool:
        """Asked where several kinds share a field of `Findings`."""
        return True

    def files(self) -> list[tuple[Path, str]]:
        """Those that belong side by side, each with a note."""
        raise NotImplementedError

    def line(self, spell: Spell) -> str:
        ((path, note),) = self.files()
        return f"{spell(path)}  ({note})" if note else spell(path)

    def json(self, spell: Spell) -> dict[str, object]:
        def plain(value: object) -> object:
            if isinstance(value, list):
                return list(map(plain, value))
            return spell(value) if isinstance(value, Path) else value

        return {it.name: plain(getattr(self, it.name)) for it in fields(self) if not it.kw_only}

    @classmethod
    def tally(cls, findings: Sequence[Finding]) -> str:
        return f"{len(findings):,}"


@dataclass(frozen=True)
class Unchecked(Finding):
    """A file or folder of which nothing can be said, so that the check is not complete."""

    path: Path
    reason: str

    def files(self) -> list[tuple[Path, str]]:
        return [(self.path, self.reason)]


@dataclass(frozen=True)
class Broken(Unchecked):
    is_damaged: bool = field(kw_only=True)  # otherwise it may be a sound file that we cannot read


@dataclass(frozen=True)
class Duplicates(Finding):
    """In a near group, the best of several identical files stands for them all."""

    kind: str  # exact or near
    paths: list[Path]  # the best copy first
    spares: list[Path]  # those whose removal loses nothing
    spare_bytes: int
    spans_folders: bool

    def is_of(self, kind: str) -> bool:
        return kind == self.kind

    def files(self) -> list[tuple[Path, str]]:
        notes = {self.paths[0]: BEST, **self.withheld, **dict.fromkeys(self.spares, SPARE)}
        return [(path, notes[path]) for path in self.paths]

    def line(self, spell: Spell) -> str:
        named = ("  =  " if self.kind == "exact" else "  ≈  ").join(
            map(spell, self.paths[:NAMED_COPIES])
        )
        more = len(self.paths) - NAMED_COPIES
        line = f"{named}  (+{more:,})" if more > 0 else named
        return line if self.spares else f"{line}  (no spare: {self.withheld[self.paths[1]]})"

    @classmethod
    def tally(cls, findings: Sequence[Finding]) -> str:
        groups = [it for it in findings if isinstance(it, cls)]
        spares = counted(sum(len(it.spares) for it in groups), "spare copy", "spare copies")
        size = byte_size(sum(it.spare_bytes for it in groups))
        spanning = sum(it.spans_folders for it in groups)
        across = f"; {spanning:,} across subfolders" if spanning else ""
        return f"{counted(len(groups), 'group')}, {spares}, {size}{across}"


@dataclass(frozen=True)
class Leak(Finding):
    path: Path
    twin: Path  # the same picture in another library

    def files(self) -> list[tuple[Path, str]]:
        return [(self.path, "here"), (self.twin, "twin")]

    def line(self, spell: Spell) -> str:
        return f"{spell(self.path)}  is also  {spell(self.twin)}"


@dataclass(frozen=True)
class Suspect(Finding):
    path: Path
    kind: str

    def is_of(self, kind: str) -> bool:
        return kind == self.kind

    def files(self) -> list[tuple[Path, str]]:
        return [(self.path, "")]


@dataclass(frozen=True)
class Findings:
    images: int
    broken: list[Broken] = field(default_factory=list)
    duplicates: list[Duplicates] = field(default_factory=list)
    leaks: list[Leak] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
    unchecked: list[Unchecked] = field(default_factory=list)

    def of(self, *kinds: str) -> list[Finding]:
        """In the order of KINDS."""
        chosen = (kind for kind in KINDS.values() if kind.name in kinds)
        return [it for kind in chosen for it in getattr(self, kind.field) if it.is_of(kind.name)]

    def count(self, kind: str) -> int:
        """How many findings are of this kind. A group of duplicates is one."""
        return len(self.of(kind))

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

    def json(self, spell: Spell) -> dict[str, object]:
        lists = {it.name: getattr(self, it.name) for it in fields(self)[1:]}
        spelled = {name: [it.json(spell) for it in found] for name, found in lists.items()}
        return {"images": self.images, **spelled}


@dataclass(frozen=True)
class CheckProgress(Progress):
    findings: Findings | None = None  # given last


Steps = Generator[CheckProgress, None, Result]
