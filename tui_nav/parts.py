"""What is stored about a picture comes in parts, each with a version of its own."""

from typing import Any, NamedTuple

import numpy as np

from tui_nav.descriptor import DESCRIPTOR, METADATA, SUBJECT

# Raise this when the decoders judge files differently: damaged ones are then read again.
DAMAGE_VERSION = 2


class Part(NamedTuple):
    name: str
    record: np.dtype[Any]
    # Raise it with any change to the record or to how it is made: this part alone is made anew.
    version: int
    # Versions from this one on serve until then. Fields that were appended since are zero.
    oldest: int
    maker: str  # the function from a file's bytes to the record's, which only workers import
    # A part that is not on demand is made when a picture is decoded, and is in its DESCRIPTOR.
    on_demand: bool = False
    finisher: str = ""  # if the maker only prepares, the function from a list of that to records
    verb: str = "updating"  # shown with the progress of making it alone
    batch: int = 16  # files that a worker is given at once; more in a long run
    worker_bytes: int = 0  # the memory that a worker needs for it, where that is much


_PIXELS = np.dtype((np.void, DESCRIPTOR.itemsize - METADATA.itemsize))

SUBJECT_PART = Part(
    "subject",
    SUBJECT,
    version=1,
    oldest=1,
    maker="tui_nav.library.refresh.work:prepare_subject",
    finisher="tui_nav.library.refresh.work:finish_subjects",
    on_demand=True,
    verb="subjects",
    batch=4,
    worker_bytes=350_000_000,
)

PARTS = [
    Part("metadata", METADATA, 3, 1, "tui_nav.imaging.metadata:read_metadata"),
    Part("pixels", _PIXELS, 3, 1, "tui_nav.library.refresh.work:describe_pixels"),
    SUBJECT_PART,
]


def descriptor_parts() -> list[Part]:
    """Their records, one after the other, are a DESCRIPTOR."""
    return [part for part in PARTS if not part.on_demand]


def on_demand_parts() -> list[Part]:
    return [part for part in PARTS if part.on_demand]


def picture_record() -> np.dtype[np.void]:
    """All parts of a picture, and whether it `has` the current version of each."""
    return np.dtype(
        [
            ("descriptor", DESCRIPTOR),
            *((part.name, part.record) for part in on_demand_parts()),
            ("has", [(part.name, "?") for part in PARTS]),
        ]
    )
