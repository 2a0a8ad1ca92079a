"""What belongs to a picture outside its file: sidecars, a Live Photo's video, a desktop's tags."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tui_nav.imaging.formats import SUFFIXES
from tui_nav.library.check.removal import present_digest

_USERS_ATTRIBUTE = re.compile(r"user\..*(tags|comment|rating)", re.IGNORECASE)
# Takeout numbers the sidecar of `a(1).jpg` as `a.jpg(1).json`.
_NUMBERED_SIDECAR = re.compile(r"(.+?)(\.\w+)((?:\.[\w-]+)?)(\(\d+\))\.json\Z")


class _Listing(NamedTuple):
    pictures: int
    others: dict[str, list[str]]  # their names, by each part that ends before a dot


class Companions:
    """Any other file counts that starts with the picture's name, with or without its suffix."""

    def __init__(self) -> None:
        self._listing = cache(_listing)
        self._digest_of = cache(present_digest)

    def of(self, picture: Path) -> list[Path]:
        others = self._listing(picture.parent).others
        return [picture.with_name(it) for it in others.get(picture.stem.casefold(), ())]

    def pictures_in(self, folder: Path) -> int:
        return self._listing(folder).pictures

    def are_all_with(self, kept: Path, *, of: Path) -> bool:
        """Whether `kept` has an equal of each companion of the other picture."""
        return _attributes(of) <= _attributes(kept) and all(
            any(self._are_equal(own, other) for other in self.of(kept)) for own in self.of(of)
        )

    def _are_equal(self, first: Path, second: Path) -> bool:
        if first.suffix.lower() != second.suffix.lower():
            return False
        return first == second or None is not self._digest_of(first) == self._digest_of(second)


def _listing(folder: Path) -> _Listing:
    pictures, others = 0, defaultdict(list)
    with suppress(OSError):
        for name in os.listdir(folder):
            if os.path.splitext(name)[1].lower() in SUFFIXES:
                pictures += 1
                continue
            plain = _NUMBERED_SIDECAR.sub(r"\1\4\2\3.json", name.casefold())
            for dot in re.finditer(r"\.", plain):
                others[plain[: dot.start()]].append(name)
    return _Listing(pictures, others)


def _attributes(path: Path) -> set[tuple[str, bytes]]:
    try:
        return {
            (it, os.getxattr(path, it)) for it in os.listxattr(path) if _USERS_ATTRIBUTE.match(it)
        }
    except (OSError, AttributeError):  # not on this file system, or not on Linux
        return set()
