"""Each kind of finding: its fields, how it is told, and which of its files can go."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import KW_ONLY, InitVar, dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from tui_nav.errors import IncompleteCheckError
from tui_nav.library.check.kinds import BEST, SPARE
from tui_nav.library.check.reasons import EXPLANATIONS
from tui_nav.library.check.removal import Removal, bytes_of, room_freed
from tui_nav.text import byte_size, counted, dotted

Spell = Callable[[Path], str]
Value = TypeVar("Value")

# An attribute that is no field, so that `asdict` and pandas leave it out. It is given by keyword.
if TYPE_CHECKING:
    Inner = Annotated[Value, "mypy takes no InitVar for an attribute"]
else:
    Inner = InitVar

NAMED_COPIES = 3
_EMPTY: Mapping[Path, Any] = {}


@dataclass(frozen=True, kw_only=True)
class Finding:
    """The fields of a subclass are those of its JSON."""

    removals: Inner[Sequence[Removal]] = ()
    # Files that are at fault but are not listed, each with the reason.
    withheld: Inner[Mapping[Path, str]] = _EMPTY

    def __post_init__(self, *inner: object) -> None:
        names = (name for name, it in self.__dataclass_fields__.items() if it.kw_only)
        vars(self).update(zip(names, inner, strict=True))

    def is_of(self, kind: str) -> bool:
        """Asked where several kinds share a field of `Findings`."""
        return True

    def files(self) -> list[tuple[Path, str]]:
        """Those that belong side by side, each with a note."""
        raise NotImplementedError

    def why_it_stays(self, path: Path) -> str:
        reason = self.withheld.get(path, "")
        return EXPLANATIONS.get(reason, reason)

    def concerns(self) -> list[Path]:
        """The files by whose contents it is known again."""
        return [path for path, _ in self.files()]

    @property
    def gist(self) -> str:
        """A title for its files, where they stand side by side."""
        return counted(len(self.files()), "file")

    @property
    def claim(self) -> str:
        """What it says of them, if its kind does not tell all."""
        return ""

    def line(self, spell: Spell) -> str:
        ((path, note),) = self.files()
        return f"{spell(path)}  ({note})" if note else spell(path)

    def json(self, spell: Spell) -> dict[str, object]:
        def plain(value: object) -> object:
            if isinstance(value, list):
                return list(map(plain, value))
            return spell(value) if isinstance(value, Path) else value

        return {it.name: plain(getattr(self, it.name)) for it in fields(self)}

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


def require_complete(unchecked: Sequence[Unchecked], spell: Spell) -> None:
    if unchecked:
        more = f", and {len(unchecked) - 1:,} more" if unchecked[1:] else ""
        raise IncompleteCheckError(f"not checked: {unchecked[0].line(spell)}{more}")


@dataclass(frozen=True)
class Broken(Unchecked):
    _: KW_ONLY
    is_damaged: Inner[bool] = False  # otherwise it may be a sound file that we cannot read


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

    @property
    def gist(self) -> str:
        copies = counted(len(self.paths), "copy", "copies")
        room = f"{byte_size(room_freed(self.removals))} to free" if self.spares else "no spare"
        return dotted(copies, room)

    def without(self, gone: Container[Path]) -> Duplicates | None:
        """What is left of the group when these files are told of elsewhere."""
        paths = [self.paths[0], *(it for it in self.paths[1:] if it not in gone)]
        if len(paths) in (1, len(self.paths)):
            return self if paths[1:] else None
        removals = [it for it in self.removals if it.path not in gone]
        return replace(
            self,
            paths=paths,
            spares=[it.path for it in removals],
            spare_bytes=bytes_of(removals),
            spans_folders=len({it.parent for it in paths}) > 1,
            removals=removals,
            withheld={path: why for path, why in self.withheld.items() if path not in gone},
        )

    def line(self, spell: Spell) -> str:
        line = _some_of(self.paths, "=" if self.kind == "exact" else "≈", spell)
        return line if self.spares else f"{line}  (no spare: {self.withheld[self.paths[1]]})"

    @classmethod
    def tally(cls, findings: Sequence[Finding]) -> str:
        groups = [it for it in findings if isinstance(it, cls)]
        spanning = sum(it.spans_folders for it in groups)
        across = f"; {spanning:,} across subfolders" if spanning else ""
        return f"{counted(len(groups), 'group')}, {_spares_in(groups)}{across}"


@dataclass(frozen=True)
class CopiedFolder(Finding):
    """It sums up duplicates, and lists no file that their groups do not list."""

    folder: Path
    inside: Path  # it has every picture too. If it holds `folder`, then the rest of it has.
    images: int
    _: KW_ONLY
    originals: Inner[Mapping[Path, Path]] = _EMPTY  # of each, in `inside`
    others: Inner[int] = 0  # files in it that are no pictures of the library

    def files(self) -> list[tuple[Path, str]]:
        copy, original = next(iter(self.originals.items()))
        return [(original, BEST), (copy, self.withheld.get(copy, SPARE))]

    def concerns(self) -> list[Path]:
        return list(self.originals)

    def sparing(self, paths: Container[Path], reason: str) -> CopiedFolder:
        """With these files not listed."""
        spared = {it.path: reason for it in self.removals if it.path in paths}
        removals = [it for it in self.removals if it.path not in spared]
        return replace(self, removals=removals, withheld={**self.withheld, **spared})

    def line(self, spell: Spell) -> str:
        facts = ", ".join([counted(self.images, "image"), self._room, *self.caveats])
        rest = "the rest of  " if self.folder.is_relative_to(self.inside) else " "
        return f"{spell(self.folder)}  is all in {rest}{spell(self.inside)}  ({facts})"

    @property
    def gist(self) -> str:
        return dotted(counted(self.images, "image"), f"{self._room} to free")

    @property
    def caveats(self) -> list[str]:
        """Why removing the folder as a whole would lose something."""
        facts = []
        if self.withheld:
            facts.append(f"{len(self.withheld):,} to stay: {next(iter(self.withheld.values()))}")
        if self.others:
            facts.append(f"also holds {counted(self.others, 'other file')}, not compared")
        return facts

    @cached_property
    def _room(self) -> str:
        return byte_size(room_freed(self.removals))

    @classmethod
    def tally(cls, findings: Sequence[Finding]) -> str:
        return f"{counted(len(findings), 'folder')}, {_spares_in(findings)}"


def _some_of(paths: Sequence[Path], sign: str, spell: Spell) -> str:
    named, more = f"  {sign}  ".join(map(spell, paths[:NAMED_COPIES])), len(paths) - NAMED_COPIES
    return f"{named}  (+{more:,})" if more > 0 else named


def _spares_in(findings: Sequence[Finding]) -> str:
    removals = [removal for it in findings for removal in it.removals]
    spares = counted(len(removals), "spare copy", "spare copies")
    return f"{spares}, {byte_size(room_freed(removals))}" if removals else "no spare copy"


@dataclass(frozen=True)
class Leak(Finding):
    path: Path
    twin: Path  # the same picture in another library or split
    kind: str  # exact, near or twin
    score: float  # as for twins, and 1 where the whole frames agree pixel by pixel
    _: KW_ONLY
    # If it lies within one library: the split of `path`, and then those that it was compared with.
    splits: Inner[tuple[Path, ...]] = ()

    def files(self) -> list[tuple[Path, str]]:
        return [(self.path, "stays" if self.withheld else "can go"), (self.twin, "other side")]

    @property
    def gist(self) -> str:
        if self.kind == "twin":
            return "twins"
        return dotted(f"{self.kind} copies", *self.withheld.values())

    def line(self, spell: Spell) -> str:
        relation = "is a twin of" if self.kind == "twin" else "is also"
        return f"{spell(self.path)}  {relation}  {spell(self.twin)}"

    @classmethod
    def tally(cls, findings: Sequence[Finding]) -> str:
        kinds = Counter(it.kind for it in findings if isinstance(it, cls))
        return f"{len(findings):,} ({', '.join(f'{n:,} {it}' for it, n in sorted(kinds.items()))})"


@dataclass(frozen=True)
class Twins(Finding):
    """The best of some duplicates stands for them all. No twin is ever a spare."""

    paths: list[Path]  # the best first
    score: float  # how well the least sure of them agrees with its twin, up to 1

    def files(self) -> list[tuple[Path, str]]:
        return [(self.paths[0], BEST), *((path, "twin") for path in self.paths[1:])]

    @property
    def gist(self) -> str:
        return dotted(f"{len(self.paths):,} twins", f"score {self.score:.2f}")

    def line(self, spell: Spell) -> str:
        return _some_of(self.paths, "~", spell)

    @classmethod
    def tally(cls, findings: Sequence[Finding]) -> str:
        images = sum(len(it.paths) for it in findings if isinstance(it, cls))
        return f"{counted(len(findings), 'group')} of {images:,} images"


@dataclass(frozen=True)
class WrongLabel(Finding):
    path: Path
    label: str
    suggested: str | None  # None where no class fits
    score: float  # from 0.5 to 1

    @property
    def claim(self) -> str:
        return self.label

    @property
    def suggested_folder(self) -> Path | None:
        """That of the class that it fits, in its own split."""
        before, own, after = f"{self.path.parent}/".rpartition(f"/{self.label}/")
        return Path(f"{before}/{self.suggested}/{after}") if own and self.suggested else None

    def files(self) -> list[tuple[Path, str]]:
        return [(self.path, f"→ {self.suggested}" if self.suggested else "no class fits")]

    def line(self, spell: Spell) -> str:
        return f"{spell(self.path)}  (not {self.label}: {self.suggested or 'no class fits'})"


@dataclass(frozen=True)
class LabelBasis:
    """What the verdicts on labels rest on. The numbers count labeled images."""

    method: str  # subject or look
    judged: int
    without_subject: int
    in_small_classes: int


@dataclass(frozen=True)
class Suspect(Finding):
    path: Path
    kind: str
    _: KW_ONLY
    note: Inner[str] = ""

    def is_of(self, kind: str) -> bool:
        return kind == self.kind

    def files(self) -> list[tuple[Path, str]]:
        return [(self.path, self.note)]
