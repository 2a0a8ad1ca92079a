"""What a worker does with a file. It keeps no state and never touches the catalog."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

from blake3 import blake3

from tui_nav.descriptor import METADATA, Floats, pack_subjects
from tui_nav.errors import BrokenPictureError, MissingExtraError, PictureError, UnreadableFileError
from tui_nav.imaging.files import read_file
from tui_nav.library.refresh.files import DIGEST_BYTES
from tui_nav.parts import Part

# Pillow is imported where it is used: the process that hands out the work does without it.
if TYPE_CHECKING:
    from tui_nav.imaging.describe import Sketch


class Reading(Enum):
    GLANCE = auto()  # describe the preview that a camera embeds
    HASH = auto()
    DECODE = auto()


class Outcome(NamedTuple):
    """A `reason` with a digest blames the content; without one, nothing is stored."""

    digest: bytes | None = None
    size: int = 0
    reason: str | None = None
    descriptor: bytes | None = None
    thumbnail: bytes | None = None
    extra: str | None = None  # the one that is missing
    is_unread: bool = False  # a later run may do better
    has_hung: bool = False


class Content(NamedTuple):
    digest: bytes
    path: bytes  # of a file that should have it


def content_digest(data: bytes) -> bytes:
    return blake3(data).digest(DIGEST_BYTES)


def work_on(reading: Reading, paths: Sequence[bytes]) -> list[Outcome]:
    from tui_nav.imaging.describe import describe

    attempts = [_attempt(reading, path) for path in paths]
    descriptors = iter(describe([sketched for _, sketched in attempts if sketched]))
    return [
        outcome._replace(descriptor=next(descriptors).tobytes()) if sketched else outcome
        for outcome, sketched in attempts
    ]


def _attempt(reading: Reading, path: bytes) -> tuple[Outcome, Sketch | None]:
    from tui_nav.imaging.describe import sketch, sketch_content
    from tui_nav.imaging.preview import HEAD_BYTES, embedded_preview

    outcome = Outcome()
    try:
        if reading is Reading.GLANCE:
            preview = embedded_preview(read_file(path, HEAD_BYTES)[0])
            return outcome, sketch(preview) if preview else None
        data, _ = read_file(path)
        outcome = Outcome(content_digest(data), len(data))
        if reading is Reading.HASH:
            return outcome, None
        sketched, thumbnail = sketch_content(data)
    except MissingExtraError as error:
        return Outcome(extra=error.extra), None
    except BrokenPictureError as error:
        return outcome._replace(reason=str(error)), None
    except PictureError as error:
        return Outcome(reason=str(error), is_unread=isinstance(error, UnreadableFileError)), None
    return outcome._replace(thumbnail=thumbnail), sketched


def make_part(part: Part, contents: Sequence[Content]) -> list[bytes | str]:
    """One part's record for each content, or the reason why there is none."""
    make = resolve_name(part.maker)

    def attempt(content: Content) -> Any:
        try:
            data, _ = read_file(content.path)
            is_same = content_digest(data) == content.digest
            return make(data) if is_same else "changed since it was indexed"
        except PictureError as error:
            return str(error)

    attempts = list(map(attempt, contents))
    made = [it for it in attempts if not isinstance(it, str)]
    records = iter(resolve_name(part.finisher)(made) if part.finisher and made else made)
    return [it if isinstance(it, str) else bytes(next(records)) for it in attempts]


def describe_pixels(data: bytes) -> bytes:
    from tui_nav.imaging.describe import describe, sketch_content

    return describe([sketch_content(data)[0]]).tobytes()[METADATA.itemsize :]


def describe_subject(data: bytes) -> bytes:
    return finish_subjects([prepare_subject(data)])[0]


def prepare_subject(data: bytes) -> Floats:
    from tui_nav.imaging.decode import decode
    from tui_nav.imaging.display import flatten
    from tui_nav.model.towers import image_tower

    tower = image_tower()
    # Decoders reduce crudely, so they leave the last halving to the tower.
    picture = decode(data, 2 * tower.edge)
    shorter, longer = sorted((picture.width, picture.height))
    if min(picture.image.size) < min(shorter, tower.edge):  # a panorama
        picture = decode(data, 2 * tower.edge * longer // shorter)
    return tower.patches(flatten(picture.image))


def finish_subjects(inputs: Sequence[Floats]) -> list[bytes]:
    from tui_nav.model.towers import image_tower

    return [it.tobytes() for it in pack_subjects(image_tower().vectors(inputs))]
