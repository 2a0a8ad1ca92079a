"""A file that may be removed, with the facts on which that rests."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tui_nav.errors import PictureError
from tui_nav.imaging.files import read_file
from tui_nav.library.check.companions import Companions, DigestOf
from tui_nav.library.refresh.paths import locate
from tui_nav.library.refresh.work import content_digest


class Footprint(NamedTuple):
    """The room that a name holds on the disk, together with its other hard links."""

    identity: tuple[int, int] = (0, 0)
    names: int = 1
    bytes: int = 0


class Removal(NamedTuple):
    path: Path
    digest: bytes  # of the content that was judged
    kept: Path | None = None  # the file that has all that this one has, if that is why it can go
    kept_digest: bytes = b""
    footprint: Footprint = Footprint()

    def holds(self, digest_of: DigestOf, companions: Companions) -> bool:
        if digest_of(self.path) != self.digest:
            return False
        if self.kept is None:
            return True
        return (
            os.path.realpath(self.kept) != locate(self.path)  # it may have become a link to this
            and digest_of(self.kept) == self.kept_digest
            and companions.are_all_with(self.kept, of=self.path, digest_of=digest_of)
        )


def still_safe(removals: Iterable[Removal], digest_of: DigestOf | None = None) -> Iterator[Removal]:
    """Those whose files have the very bytes that were judged. Sizes and dates can deceive."""
    digest_of, companions = digest_of or cache(present_digest), Companions()
    return (it for it in removals if it.holds(digest_of, companions))


def bytes_of(removals: Iterable[Removal]) -> int:
    """A file counts once, however many of its hard links go."""
    return sum(file.bytes for file in {it.footprint for it in removals})


def room_freed(removals: Iterable[Removal]) -> int:
    """In bytes. A file counts once, and only if all of its hard links go."""
    going = Counter({it.path: it.footprint for it in removals}.values())
    return sum(file.bytes for file, names in going.items() if names >= file.names)


def present_digest(path: Path) -> bytes | None:
    try:
        return content_digest(read_file(path)[0])
    except PictureError:
        return None
