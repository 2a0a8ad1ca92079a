"""Which files go along with a picture."""

import os
from collections import defaultdict
from collections.abc import Container
from contextlib import suppress
from functools import cache
from pathlib import Path

from tui_nav.imaging.formats import SUFFIXES
from tui_nav.library.check.companions import Companions

# A check fears for every file that has the picture's name. But report.pdf is no part of report.png.
CARRIED = frozenset({".xmp", ".aae", ".json", ".mov", ".pp3", ".dop", ".on1"})
_OTHER_OWNERS = frozenset({".mp4", ".m4v", ".avi", ".mkv", ".mts", ".psb", ".xcf", ".svg"})


class Luggage:
    def __init__(self) -> None:
        self._namesakes = cache(Companions().of)
        self._owners = cache(self._owners_in)

    def of(self, picture: str) -> list[str]:
        path = Path(picture)
        return sorted({str(it) for it in self._namesakes(path) if _is_carried(it, path)})

    def left_by(self, picture: str) -> set[str]:
        """The other files of its name."""
        return set(map(str, self._namesakes(Path(picture)))).difference(self.of(picture))

    def is_needed(self, companion: str, leaving: Container[str]) -> bool:
        """Whether it also belongs to a file that stays."""
        owners = self._owners(os.path.dirname(companion))[companion]
        if any(it not in leaving for it in owners):
            return True
        if any(companion.casefold().startswith(f"{it.casefold()}.") for it in owners):
            return False
        others = (other for it in owners for other in self.left_by(it))
        return any(Path(it).suffix.lower() in _OTHER_OWNERS for it in others)

    def _owners_in(self, folder: str) -> dict[str, list[str]]:
        owners = defaultdict(list)
        with suppress(OSError):
            for name in os.listdir(folder):
                if os.path.splitext(name)[1].lower() in SUFFIXES:
                    for companion in self.of(picture := os.path.join(folder, name)):
                        owners[companion].append(picture)
        return owners


def _is_carried(file: Path, picture: Path) -> bool:
    suffix = file.suffix.lower()
    if suffix == ".mov" and file.stem.casefold() != picture.stem.casefold():
        return False
    return suffix in CARRIED and file.parent == picture.parent and file.is_file()
