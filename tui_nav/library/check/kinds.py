"""The kinds of finding, in the order in which they are shown."""

from collections.abc import Iterable
from typing import NamedTuple

from tui_nav.errors import QueryError

BEST, SPARE = "best", "spare"  # notes on the files of a group


class Kind(NamedTuple):
    name: str
    title: str
    field: str  # of `Findings`. The module of this name has the `find` that fills it.
    spellings: str = ""  # other words for it
    is_fault: bool = True  # otherwise it fails a check only if it was asked for
    is_usual: bool = True  # otherwise it is sought only if it is named


_TABLE = (
    Kind("broken", "Broken files", "broken", "corrupt corrupted damaged failed unreadable"),
    Kind("folders", "Copied folders", "folders", "directory directories backups"),
    Kind("exact", "Exact duplicates", "duplicates", "identical dupe dup copy copies"),
    Kind("near", "Near duplicates", "duplicates", "similar dupe dup copy copies"),
    Kind("leaks", "Leaks", "leaks", "leakage"),
    Kind("twins", "Twins", "twins", "crops bursts", is_fault=False),
    Kind("labels", "Wrong labels", "labels", "mislabeled outliers", is_fault=False, is_usual=False),
    Kind("blank", "Blank", "suspects", is_fault=False),
    Kind("dark", "Very dark", "suspects", "underexposed", is_fault=False),
    Kind("bright", "Very bright", "suspects", "light overexposed", is_fault=False),
    Kind("blurry", "Blurry", "suspects", "blur blurred", is_fault=False),
    Kind("tiny", "Tiny", "suspects", "small", is_fault=False),
    Kind("shape", "Odd shape", "suspects", "aspect aspectratio oddaspectratio", is_fault=False),
    Kind("suffix", "Wrong suffix", "suspects", "extension wrongextension", is_fault=False),
)
KINDS = {kind.name: kind for kind in _TABLE}
USUAL_KINDS = tuple(kind.name for kind in _TABLE if kind.is_usual)


def parse_kinds(words: str | Iterable[str]) -> tuple[str, ...]:
    """The kinds that the words name, in the order of KINDS. Commas may separate several."""
    named: set[str] = set()
    for word in (words if isinstance(words, str) else ",".join(words)).split(","):
        meant = {kind.name for kind in KINDS.values() if _plain(word) in _words_for(kind)}
        if word.strip() and not meant:
            raise QueryError(f"cannot check for '{word}': choose from {', '.join(KINDS)}")
        named |= meant
    return tuple(name for name in KINDS if name in named)


def possible_kinds(asked: tuple[str, ...], *, has_other: bool) -> tuple[str, ...]:
    """Leaks take a second library or split. Only those who asked for all can do without them."""
    if has_other or "leaks" not in asked:
        return asked
    if not set(USUAL_KINDS) <= set(asked):
        raise QueryError("leaks are pictures in two folders: name the other with --against")
    return tuple(it for it in asked if it != "leaks")


def _words_for(kind: Kind) -> set[str]:
    words = [kind.name, kind.title, kind.field, *kind.spellings.split()]
    return set(map(_plain, [*words, "all"] if kind.is_usual else words))


def _plain(word: str) -> str:
    return "".join(filter(str.isalpha, word.lower())).removesuffix("s")
