"""How one file differs from another, in words. It informs a person, and decides nothing."""

import os
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from pathlib import Path

from PIL.ExifTags import Base as Tag
from PIL.Image import Image

from tui_nav.errors import PictureError
from tui_nav.imaging.decode import read_raster
from tui_nav.imaging.display import flatten
from tui_nav.imaging.extras import extras
from tui_nav.imaging.files import read_file
from tui_nav.imaging.picture import LOSSLESS, Picture
from tui_nav.imaging.raster import Raster, finish
from tui_nav.library.check.companions import Companions
from tui_nav.library.check.edits import edits
from tui_nav.library.check.removal import present_digest
from tui_nav.text import byte_size, counted, duration

EDGE = 256
LEAST_QUALITY_GAP = 3
DAY = 24 * 3600

# What a file may carry, by how the names of its extras start. The first that fits holds.
_CARRIED = {
    "GPS": "location",
    f"EXIF {Tag.ImageDescription.value}": "caption",
    f"EXIF {Tag.Artist.value}": "author",
    f"EXIF {Tag.Copyright.value}": "author",
    "EXIF": "EXIF",
    "XMP": "XMP",
    "appended": "embedded media",
    "": "extra data",
}


class _Opened:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.data, self.status = read_file(path)

    @cached_property
    def raster(self) -> Raster:
        return read_raster(self.data, EDGE)

    @cached_property
    def picture(self) -> Picture:
        return finish(self.raster, EDGE)

    @property
    def small(self) -> Image:
        image = flatten(self.picture.image).copy()
        image.thumbnail((EDGE, EDGE))
        return image

    @cached_property
    def carried(self) -> dict[str, set[object]]:
        found: dict[str, set[object]] = {it: set() for it in _CARRIED.values()}
        for extra in (it for it in extras(self.data, self.raster) if it[1].strip()):
            start = next(it for it in _CARRIED if extra[0].startswith(it))
            found[_CARRIED[start]].add(extra)
        return found


def differences(file: Path, other: Path) -> list[str]:
    """What can be said of `file` beside `other`, the weightiest first."""
    try:
        this, that = _Opened(file), _Opened(other)
        if this.data == that.data:
            return [*_of_equals(this, that), *_in_companions(file, other)]
        found = [
            *edits(this.small, that.small),
            *_in_encoding(this.picture, that.picture),
            *_in_dates(this.picture.exif.taken, that.picture.exif.taken),
            *_in_metadata(this, that),
            *_in_companions(file, other),
        ]
    except PictureError as error:
        return [f"cannot compare: {error}"]
    if gap := len(this.data) - len(that.data):
        found.append(f"{byte_size(abs(gap))} {'larger' if gap > 0 else 'smaller'}")
    return found or ["other bytes"]


def _of_equals(this: _Opened, that: _Opened) -> Iterator[str]:
    is_one = os.path.samestat(this.status, that.status)
    yield "a link to the same file" if is_one else "same bytes"
    if seconds := round(this.status.st_mtime - that.status.st_mtime):
        yield f"saved {_apart(seconds)}"
    if this.status.st_nlink > 1 and not is_one:
        yield f"has {counted(this.status.st_nlink - 1, 'more hard link')}"


def _in_encoding(this: Picture, that: Picture) -> Iterator[str]:
    if sorted([this.width, this.height]) != sorted([that.width, that.height]):
        yield f"{this.width}×{this.height}, not {that.width}×{that.height}"
    if this.format != that.format:
        yield f"{this.format}, not {that.format}"
    elif abs(this.quality - that.quality) >= LEAST_QUALITY_GAP:
        ours, theirs = (
            "lossless" if it.quality == LOSSLESS else f"quality {it.quality}" for it in (this, that)
        )
        yield f"{ours}, not {theirs.removeprefix('quality ')}"
    if this.image.mode != that.image.mode:
        yield "has transparency" if this.image.mode == "RGBA" else "no transparency"


def _in_dates(this: datetime | None, that: datetime | None) -> Iterator[str]:
    if this and that and this != that:
        yield f"taken {_apart((this - that).total_seconds())}"
    elif this != that:
        yield f"dated {this:%Y-%m-%d}" if this else "no date"


def _in_metadata(this: _Opened, that: _Opened) -> Iterator[str]:
    for name, ours in this.carried.items():
        if ours == (theirs := that.carried[name]):
            continue
        if not ours or not theirs:
            yield f"has {name}" if ours else f"no {name}"
        else:
            yield f"{'less' if ours < theirs else 'more' if ours > theirs else 'other'} {name}"


def _in_companions(file: Path, other: Path) -> Iterator[str]:
    companions = Companions()
    ours, theirs = ({it.suffix.lower() for it in companions.of(path)} for path in (file, other))
    yield from (f"has its {it}" for it in sorted(ours - theirs))
    yield from (f"no {it}" for it in sorted(theirs - ours))
    if ours <= theirs and not companions.are_all_with(other, of=file, digest_of=present_digest):
        yield "other sidecars or tags"


def _apart(seconds: float) -> str:
    days = round(abs(seconds) / DAY)
    span = counted(days, "day") if days < 730 else counted(round(days / 365), "year")
    return f"{span if days > 1 else duration(abs(seconds))} {'later' if seconds > 0 else 'earlier'}"
