"""What a check finds, and the kinds that it can be asked for."""

from collections.abc import Iterable, Sized
from dataclasses import dataclass, field
from pathlib import Path

from tui_nav.errors import QueryError
from tui_nav.library.report import Failure, Progress

# Every kind, in the order in which findings are shown.
TITLES = {
    "broken": "Broken files",
    "exact": "Exact duplicates",
    "near": "Near duplicates",
    "leaks": "Leaks",
    "blank": "Blank",
    "dark": "Very dark",
    "bright": "Very bright",
    "blurry": "Blurry",
    "tiny": "Tiny",
    "shape": "Odd shape",
    "suffix": "Wrong suffix",
}
KINDS = tuple(TITLES)
SUSPECT_KINDS = KINDS[KINDS.index("blank") :]

_OTHER_SPELLINGS = {
    "corrupt corrupted damaged failed unreadable": ("broken",),
    "identical": ("exact",),
    "similar": ("near",),
    "duplicate dupe dup copy copies": ("exact", "near"),
    "leakage twin": ("leaks",),
    "suspect": SUSPECT_KINDS,
    "underexposed": ("dark",),
    "light overexposed": ("bright",),
    "blur blurred": ("blurry",),
    "small": ("tiny",),
    "aspect aspectratio oddaspectratio": ("shape",),
    "extension wrongextension": ("suffix",),
    "all": KINDS,
}


@dataclass(frozen=True)
class Duplicates:
    """In a near group, the best of several identical files stands for them all."""

    kind: str  # exact or near
    paths: list[Path]  # the best copy first
    spares: list[Path]  # those that can go: all but the best, and any that a link points to
    spare_bytes: int
    spans_folders: bool


@dataclass(frozen=True)
class Leak:
    path: Path
    twin: Path  # the same picture in the other library


@dataclass(frozen=True)
class Suspect:
    path: Path
    kind: str


@dataclass(frozen=True)
class Findings:
    images: int
    broken: list[Failure] = field(default_factory=list)
    duplicates: list[Duplicates] = field(default_factory=list)
    leaks: list[Leak] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)

    def count(self, kind: str) -> int:
        """How many findings are of this kind. A group of duplicates is one."""
        lists: dict[str, Sized] = {"broken": self.broken, "leaks": self.leaks}
        if kind in lists:
            return len(lists[kind])
        return sum(it.kind == kind for some in (self.duplicates, self.suspects) for it in some)

    def at_fault(self, *kinds: str) -> list[Path]:
        """The files that these kinds blame, each once: no best copy, and none merely unread."""
        groups = [it for it in self.duplicates if it.kind in kinds]
        blamed = [
            *(it.path for it in self.broken if "broken" in kinds and it.is_damaged),
            *(path for group in groups for path in group.spares),
            *(it.path for it in self.leaks if "leaks" in kinds),
            *(it.path for it in self.suspects if it.kind in kinds),
        ]
        # The best of some identical files may itself be a lesser copy in a near group.
        kept = {path for group in groups for path in group.paths}
        kept.difference_update(*(group.spares for group in groups))
        return [path for path in dict.fromkeys(blamed) if path not in kept]


@dataclass(frozen=True)
class CheckProgress(Progress):
    findings: Findings | None = None  # given last


def parse_kinds(words: str | Iterable[str]) -> tuple[str, ...]:
    """The kinds that the words name, in the order of KINDS. Commas may separate several."""
    meanings = {_plain(word): (kind,) for kind in KINDS for word in (kind, TITLES[kind])} | {
        _plain(word): kinds for group, kinds in _OTHER_SPELLINGS.items() for word in group.split()
    }
    named: set[str] = set()
    for word in filter(
        str.strip, (words if isinstance(words, str) else ",".join(words)).split(",")
    ):
        if _plain(word) not in meanings:
            raise QueryError(f"cannot check for '{word}': choose from {', '.join(KINDS)}")
        named.update(meanings[_plain(word)])
    return tuple(kind for kind in KINDS if kind in named)


def _plain(word: str) -> str:
    return "".join(filter(str.isalpha, word.lower())).removesuffix("s")
