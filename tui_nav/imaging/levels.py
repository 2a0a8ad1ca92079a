"""Make values visible that were not stored as 8-bit brightness: measurements and labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_SLIVER = 1 / 4
_NO_DATA = 1e30  # elevation and depth maps mark their gaps with the largest float

HIGHEST_LABEL = 40
UNLABELED = 255
_SPECKS_A_BORDER = 0.002
# A label has the same gray in every mask, so that different masks never look the same.
LABEL_GRAYS = [0, 85, 170, 255] + [48 + label * 73 % 192 for label in range(4, UNLABELED)] + [255]


def visible_range(values: NDArray[Any]) -> tuple[float, float]:
    """The values to show as black and white: the type's own range, if the data fills it."""
    white = 1.0 if values.dtype.kind == "f" else 65535.0
    values = values[(values > -_NO_DATA) & (values < _NO_DATA)]
    if not values.size:
        return 0, white
    low, high = float(values.min()), float(values.max())
    if low == high:
        return 0, max(white, high)
    if low < 0 or high > white or high - low < white * _SLIVER:
        return low, high
    # Hot pixels, or white as the mark for "no reading", must not leave all the rest black.
    bulk = float(np.quantile(values[values < white], 0.999))
    return (low, bulk) if low < bulk < white * _SLIVER / 2 else (0, white)


def to_bytes(values: NDArray[Any], black: float, white: float) -> NDArray[np.uint8]:
    """Scale the values to 0..255. What is not a number becomes black."""
    with np.errstate(all="ignore"):
        scaled = (values.astype(np.float32) - black) * (255 / (white - black)) + 0.5
        shown: NDArray[np.uint8] = np.fmin(np.fmax(scaled, 0), 255).astype(np.uint8)
    return shown


def is_label_mask(values: NDArray[Any]) -> bool:
    """Whether these are small class numbers in solid regions, and not noise or a dark photo."""
    labeled = values[values != UNLABELED]
    if not labeled.size or labeled.min() < 0 or not 0 < labeled.max() <= HIGHEST_LABEL:
        return False
    labels = values.astype(np.int16)
    steps = np.abs(np.concatenate([np.diff(labels, axis=axis).ravel() for axis in (0, 1)]))
    borders = steps[steps > 0]
    if not borders.size or _count_specks(labels) > borders.size * _SPECKS_A_BORDER:
        return False
    # Shading passes through every level on its way, but any class can touch any other.
    return bool(labeled.max() <= 3 or np.mean(borders > 1) > 0.3 or np.unique(labels).size <= 3)


def _count_specks(labels: NDArray[np.int16]) -> int:
    """Pixels unlike all eight neighbors. Noise makes many, even along a photo's contours."""
    height, width = labels.shape
    padded = np.pad(labels, 1, mode="edge")
    alike = np.zeros(labels.shape, np.uint8)
    for top, left in np.ndindex(3, 3):
        alike += padded[top : top + height, left : left + width] == labels
    return int(np.count_nonzero(alike == 1))
