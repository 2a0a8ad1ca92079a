"""What a worker does with a file. It keeps no state and never touches the catalog.

Pillow is imported where it is used: the process that hands out the work does without it.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from pkgutil import resolve_name
from typing import Any, NamedTuple, TypeVar

from blake3 import blake3

from tui_nav.descriptor import METADATA, Floats, pack_subjects
from tui_nav.errors import BrokenPictureError, MissingExtraError, PictureError, UnreadableFileError
from tui_nav.imaging.files import read_file
from tui_nav.library.refresh.files import DIGEST_BYTES
from tui_nav.parts import Part

Given = TypeVar("Given")
Made = TypeVar("Made")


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
    """Each step is taken for all files before the next, so its code stays in the CPU's caches."""
    from tui_nav.imaging.describe import Reduced, describe, reduce_content
    from tui_nav.imaging.display import thumbnail
    from tui_nav.imaging.preview import HEAD_BYTES, embedded_preview

    outcomes = [Outcome()] * len(paths)

    def each(step: Callable[[Given], Made], given: Mapping[int, Given]) -> dict[int, Made]:
        """By the places of the files. One that fails has its outcome, and drops out."""
        made = {}
        for place, it in given.items():
            try:
                made[place] = step(it)
            except PictureError as error:
                outcomes[place] = _failed(outcomes[place], error)
        return made

    limit = HEAD_BYTES if reading is Reading.GLANCE else None
    contents = each(lambda path: read_file(path, limit)[0], dict(enumerate(paths)))
    if reading is Reading.GLANCE:
        previews = each(embedded_preview, contents)
        reduced = {place: Reduced(it) for place, it in previews.items() if it}
    else:
        for place, data in contents.items():
            outcomes[place] = Outcome(content_digest(data), len(data))
        reduced = each(reduce_content, contents) if reading is Reading.DECODE else {}
    descriptors = describe(list(reduced.values()))
    for (place, (_, small)), descriptor in zip(reduced.items(), descriptors, strict=True):
        outcomes[place] = outcomes[place]._replace(
            descriptor=descriptor.tobytes(), thumbnail=thumbnail(small) if small else None
        )
    return outcomes


def _failed(so_far: Outcome, error: PictureError) -> Outcome:
    if isinstance(error, MissingExtraError):
        return Outcome(extra=error.extra)
    if isinstance(error, BrokenPictureError):
        return so_far._replace(reason=str(error))
    return Outcome(reason=str(error), is_unread=isinstance(error, UnreadableFileError))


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
    from tui_nav.imaging.describe import describe, reduce_content

    return describe([reduce_content(data)]).tobytes()[METADATA.itemsize :]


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
