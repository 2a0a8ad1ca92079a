"""Which names symbolic links depend on, also links that no scan looks at."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from tui_nav.library.refresh.paths import locate

MOST_HOPS = 40  # the kernel's own limit
STEP = 8192


class Links:
    def __init__(self) -> None:
        self.to_folders: dict[Path, Path] = {}  # each with the real folder
        self.to_nothing: set[Path] = set()
        self._hops: set[str] = set()
        self._folders: set[Path] = set()

    def lead_through(self, place: Path) -> bool:
        if os.fspath(place) in self._hops:
            return True
        return bool(self._folders) and not self._folders.isdisjoint(place.parents)

    def add(self, link: str | Path) -> None:
        """Every name on the way to the file counts, since one link may point to another."""
        hop = os.fspath(link)
        with suppress(OSError):  # the last is no link
            for _ in range(MOST_HOPS):
                hop = locate(os.path.join(os.path.dirname(hop), os.readlink(hop)))
                self._hops.add(hop)

    def search(self, top: Path, is_scanned: Callable[[str], bool]) -> Iterator[None]:
        """Add all links under a folder. Yields now and then."""
        unvisited, count = [os.fspath(top)], 0
        while unvisited:
            with suppress(OSError), os.scandir(unvisited.pop()) as entries:
                for entry in entries:
                    if entry.is_symlink():
                        self._take(entry.path, is_scanned)
                    elif entry.is_dir():
                        unvisited.append(entry.path)
                    if not (count := count + 1) % STEP:
                        yield

    def _take(self, link: str, is_scanned: Callable[[str], bool]) -> None:
        if not os.path.isdir(link):
            self.add(link)
            self.to_nothing.update([] if os.path.exists(link) else [Path(link)])
            return
        # Inside the library, a linked folder is only another name, and shows what is kept there.
        target = self.to_folders[Path(link)] = Path(os.path.realpath(link))
        if not is_scanned(link) and not Path(link).is_relative_to(target):
            self._folders.add(target)
