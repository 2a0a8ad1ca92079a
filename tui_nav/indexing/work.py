"""What a worker does with a file. It keeps no state and never touches the catalog."""

import hashlib
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from tui_nav.errors import BrokenPictureError, MissingExtraError, PictureError
from tui_nav.imaging.files import read_file
from tui_nav.indexing.files import DIGEST_BYTES


class Step(Enum):
    GLANCE = auto()  # describe the preview that a camera embeds
    HASH = auto()
    DECODE = auto()


class Outcome(NamedTuple):
    """A `reason` with a digest blames the content; without one, a later run may do better."""

    digest: bytes | None = None
    size: int = 0
    reason: str | None = None
    descriptor: bytes | None = None
    thumbnail: bytes | None = None
    extra: str | None = None  # the one that is missing


def content_digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:DIGEST_BYTES]


def work_on(step: Step, paths: Sequence[bytes]) -> list[Outcome]:
    return [_attempt(step, path) for path in paths]


def _attempt(step: Step, path: bytes) -> Outcome:
    try:
        if step is Step.GLANCE:
            return _glance(path)
        data, _ = read_file(path)
        hashed = Outcome(content_digest(data), len(data))
        return hashed if step is Step.HASH else _decode(data, hashed)
    except MissingExtraError as error:
        return Outcome(extra=error.extra)
    except PictureError as error:
        return Outcome(reason=str(error))


def _decode(data: bytes, hashed: Outcome) -> Outcome:
    from tui_nav.imaging.describe import describe_content

    try:
        descriptor, thumbnail = describe_content(data)
    except BrokenPictureError as error:
        return hashed._replace(reason=str(error))
    return hashed._replace(descriptor=descriptor, thumbnail=thumbnail)


def _glance(path: bytes) -> Outcome:
    from tui_nav.imaging.describe import describe
    from tui_nav.imaging.preview import HEAD_BYTES, embedded_preview

    preview = embedded_preview(read_file(path, HEAD_BYTES)[0])
    return Outcome(descriptor=describe(preview) if preview else None)
