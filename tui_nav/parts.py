"""What is stored about a picture comes in parts, each with a version of its own."""

from typing import Any, NamedTuple

import numpy as np

from tui_nav.descriptor import DESCRIPTOR, METADATA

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


_PIXELS = np.dtype((np.void, DESCRIPTOR.itemsize - METADATA.itemsize))

PARTS = [
    Part("metadata", METADATA, 1, 1, "tui_nav.imaging.metadata:read_metadata"),
    Part("pixels", _PIXELS, 1, 1, "tui_nav.library.refresh.work:describe_pixels"),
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
