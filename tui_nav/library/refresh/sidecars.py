"""The files beside a picture that may hold its date: Google Takeout's JSON, and XMP."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from xxhash import xxh3_64

from tui_nav.descriptor import NO_DATE
from tui_nav.errors import PictureError
from tui_nav.imaging.files import read_file
from tui_nav.imaging.formats import SUFFIXES
from tui_nav.imaging.xmp import capture_dates
from tui_nav.timestamps import on_local_clock, stated_date

SIDECAR_SUFFIXES = b".json", b".xmp"

Sidecars = dict[bytes, list[bytes]]  # by the name of their picture

_HEAD_BYTES = 1 << 16
# Takeout adds ".supplemental-metadata" to a name and cuts the whole short. The sidecar of
# `a(1).jpg` is `a.jpg(1).json`, and `a-edited.jpg` shares that of `a.jpg`.
_TAKEOUT_LENGTH = 46
_TAKEOUT = re.compile(
    rb"(.+?)(?:\.|\.su?|\.sup[a-z-]*)?(\(\d+\))?\.json", re.DOTALL | re.IGNORECASE
)
_EDITED = re.compile(
    "-(edited|effects|bearbeitet|bewerkt|modifi(é|e\u0301|cato)|editado|edytowane|編集済み)".encode(),
    re.IGNORECASE,
)
_TAKEN = re.compile(rb'"photoTakenTime"\s*:\s*\{[^{}]*?"timestamp"\s*:\s*"?(-?[1-9]\d{0,9})\b')


def match_sidecars(pictures: Iterable[bytes], sidecars: Iterable[bytes]) -> Sidecars:
    """Among the names of one folder, which may come with that folder's own."""
    by_start: Sidecars = {}
    for sidecar in sorted(sidecars, reverse=True):  # XMP first, since people correct dates there
        for start in _starts(sidecar):
            by_start.setdefault(start, []).append(sidecar)
    found = {}
    for picture in pictures if by_start else ():
        name = picture if picture in by_start or b"-" not in picture else _unedited(picture)
        cut = name[: name.rfind(b"/") + 1 + _TAKEOUT_LENGTH]
        own = by_start.get(name) or by_start.get(cut) or by_start.get(name.rpartition(b".")[0])
        if own:
            found[picture] = own
    return found


def _starts(sidecar: bytes) -> Iterator[bytes]:
    """The name of its picture, or its stem, or as much of it as Takeout left."""
    parts = _TAKEOUT.fullmatch(sidecar)
    start, number = parts.groups(b"") if parts else (sidecar[: -len(".xmp")], b"")
    stem, suffix = os.path.splitext(start)
    if os.fsdecode(suffix).lower() in SUFFIXES:
        yield stem + number + suffix
    elif parts and not number:
        whole = sidecar[: -len(".json")]
        yield whole[: whole.rfind(b"/") + 1 + _TAKEOUT_LENGTH]
    else:
        yield start + number


def _unedited(picture: bytes) -> bytes:
    folder, slash, own = picture.rpartition(b"/")
    return folder + slash + _EDITED.sub(b"", own)


def sidecar_state(prefix: bytes, picture: bytes, sidecars: Sequence[bytes]) -> int:
    """A number that changes with them."""
    state = xxh3_64()
    for name in sidecars:
        state.update(name)
        # Data sets have an annotation of this name for each picture, and would scan half as fast.
        if name != picture.rpartition(b".")[0] + b".json":
            try:
                status = os.stat(prefix + name)
            except OSError:
                continue
            state.update(b"%d %d %d" % (status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return state.intdigest()


def sidecar_date(prefix: bytes, sidecars: Sequence[bytes]) -> int:
    for name in sidecars:
        try:
            head, _ = read_file(prefix + name, _HEAD_BYTES)
        except PictureError:
            continue
        if name.lower().endswith(b".xmp"):
            if (date := stated_date(*capture_dates(head))) != NO_DATE:
                return date
        elif taken := _TAKEN.search(head):
            return on_local_clock(int(taken[1]))
    return NO_DATE
