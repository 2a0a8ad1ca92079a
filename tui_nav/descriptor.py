"""The numbers kept for one picture, as one fixed-size record. `parts` holds its versions."""

import numpy as np
from numpy.typing import NDArray

from tui_nav.color import LAB_BINS, RGB_BINS

# The histograms that the method `look` compares: name, bins and weight.
LOOK_BLOCKS = (
    ("colors", LAB_BINS, 1.05),
    ("color patterns", 20, 0.8),
    ("edges by lightness", 48, 0.55),
    ("fine patterns", 59, 0.75),
    ("colors by band", 78, 0.5),
    ("color changes", 75, 1.0),
    ("patterns on edges", 84, 0.75),
    ("relief in the center", 45, 0.8),
    ("directions by place", 80, 0.5),
)
LOOK_BINS = sum(bins for _, bins, _ in LOOK_BLOCKS)
# Version 1 of the part `pixels` has the first four blocks alone, and zeros after them.
OLDER_LOOK_BINS = sum(bins for _, bins, _ in LOOK_BLOCKS[:4])
QUANTILES = 31  # odd, so that the middle one is the median
MINIATURE_EDGE = 16
NO_DATE = np.iinfo(np.int64).min

# Each is zero where the file does not say.
SETTINGS = np.dtype(
    [
        ("iso", "<u4"),
        ("exposure", "<f4"),  # in seconds
        ("aperture", "<f4"),  # the f-number
        ("focal_length", "<f4"),  # in millimeters
        ("gps", "<i4", 2),  # north and east, in GPS_STEPS to a degree
    ]
)
GPS_STEPS = 10**7
TEXTS = np.dtype([("camera", "S64"), ("lens", "S80")])  # UTF-8

# What the file says of itself. Only append, so that older records serve until they are made anew.
METADATA = np.dtype(
    [
        # Dates are seconds since 1970 on the camera's clock, or NO_DATE. This one is the first in
        # standard EXIF, be it of editing. It tells shots apart, and is not the one that is shown.
        ("taken", "<i8"),
        ("settings", SETTINGS),
        *TEXTS.descr,
        ("created", "<i8"),  # in any of the metadata, however spelled
        ("edited", "<i8"),
    ]
)

FACTS = np.dtype(
    [
        *METADATA.descr,
        ("width", "<u4"),
        ("height", "<u4"),
        ("format", "u1"),  # a place in FORMATS
        ("quality", "u1"),
        ("several_frames", "?"),
        ("color", "u1", 3),  # mean sRGB
        ("tint", "u1"),  # how far its most colorful pixels are from gray
        ("sharpness", "<f2"),
    ]
)

# The channels that a file stores. Only append. Before version 3 of `pixels`, they are unknown.
CHANNELS = ("unknown", "RGB", "RGBA", "gray", "gray+alpha", "palette", "1-bit", "CMYK", "other")
MODE = np.dtype([("channels", "u1"), ("bits", "u1")])  # a place in CHANNELS; 8 bits or more

DESCRIPTOR = np.dtype(
    [
        ("facts", FACTS),
        ("look", "u1", LOOK_BINS),  # packed shares; the Lab histogram comes first
        ("rgb", "u1", RGB_BINS),  # packed shares
        ("quantiles", "<i2", (2, QUANTILES)),  # of R − G and of R + G − 2B, which is twice `by`
        ("lightness", "u1"),  # the median
        ("layout", "u1", (9, 3)),  # mean sRGB of 3×3 parts
        ("miniature", "u1", (MINIATURE_EDGE, MINIATURE_EDGE)),  # gray
        ("mode", MODE),
    ]
)

Records = NDArray[np.void]
Rows = NDArray[np.intp]
Floats = NDArray[np.float32]


def pack_shares(shares: NDArray[np.floating]) -> NDArray[np.uint8]:
    """Shares from 0 to 1 as one byte each. The fourth root lets small shares count in `look`."""
    packed: NDArray[np.uint8] = (np.sqrt(np.sqrt(shares.clip(max=1))) * 255 + 0.5).astype(np.uint8)
    return packed


def unpack_shares(packed: NDArray[np.uint8]) -> Floats:
    shares = unscaled_shares(packed)
    shares *= SHARE_UNIT
    return shares


def unscaled_shares(packed: NDArray[np.uint8]) -> Floats:
    """In steps of SHARE_UNIT, which is cheaper to apply to what they are multiplied by."""
    shares = packed.astype(np.float32)
    return np.square(np.square(shares, out=shares), out=shares)


SHARE_UNIT = 255**-4
SUBJECT_WIDTH = 768
# What a picture shows, as the model sees it. `steps` times `scale` is a unit vector.
SUBJECT = np.dtype([("steps", "i1", SUBJECT_WIDTH), ("scale", "<f4")])


def pack_subjects(vectors: Floats) -> Records:
    subjects = np.empty(len(vectors), SUBJECT)
    steps = np.rint(vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True))
    subjects["steps"], subjects["scale"] = steps, 1 / np.linalg.norm(steps, axis=1)
    return subjects
