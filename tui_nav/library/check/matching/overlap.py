"""The part that two aligned pictures share, and how well they agree in it."""

from contextlib import suppress
from functools import cached_property

import cv2
import numpy as np

from tui_nav.descriptor import Floats
from tui_nav.library.check.matching.aligning import Affine, Gray

SCORED_EDGE = 96  # of a square with the area at which the part is scored
FINE, BROAD = 0.9, 3.2  # the blurs whose difference is compared, in pixels at that size
NOISE = 1.2  # gray levels; what varies less says nothing
MOST_FOR_SHAPES, MIDDLE_SLACK = 0.1, 0.2
WINDOW = (11, 11)
MARGIN = 1.5  # pixels at the rim, which a frame may have bled into

_REFINING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 1e-3)


class Overlap:
    """Two pictures at one size, cut to the box around what they share."""

    def __init__(self, first: Gray, second: Gray, affine: Affine, edge: int = SCORED_EDGE) -> None:
        self.affine, self._pictures, self._edge = affine, (first, second), edge
        self.zoom = abs(cv2.determinant(affine[:, :2]))  # of areas
        placed = cv2.convexHull(cv2.transform(_corners(first)[None], affine))
        area, self._outline = cv2.intersectConvexConvex(placed, _corners(second))
        self.shares = area / self.zoom / first.size, area / second.size
        self._scale = min(edge / max(area, 1) ** 0.5, 1, self.zoom**-0.5)
        self.resolution = self._scale * area**0.5 / edge  # 1, unless the part has fewer pixels

    @cached_property
    def score(self) -> float:
        """How much of the area agrees, and less so whether the boldest shapes do.

        Those may be a watermark, or else different things before one background. These also stand
        in the middle, which must agree about as well as the rest.
        """
        one, other = self._leveled
        by_area = _correlation(one, other)
        middle = tuple(slice(side // 4, side - side // 4) for side in self._mask.shape)
        in_the_middle = _correlation(one[middle], other[middle], blank=0.02)
        by_shapes = by_area - min((by_area - _correlation(*self.bands)) / 3, MOST_FOR_SHAPES)
        return min(by_shapes, in_the_middle + MIDDLE_SLACK)

    @property
    def patches(self) -> int:
        """How many separate spots are lighter or darker than their surroundings, in both."""
        one, other = self._leveled
        signs = np.minimum(one, other) > 0.5, np.maximum(one, other) < -0.5
        return sum(cv2.connectedComponents(it.view(np.uint8))[0] - 1 for it in signs)

    @cached_property
    def bands(self) -> tuple[Floats, Floats]:
        """The middle frequencies of each, and zero outside the shared part."""
        one, other = (band(it) * self._mask for it in self._aligned)
        return one, other

    @cached_property
    def powers(self) -> list[Floats]:
        """Of the bands, and never less than that of noise."""
        return [power(it) + NOISE**2 for it in self.bands]

    def refined(self) -> "Overlap":
        """Aligned by all pixels, where a few points have brought the two close."""
        one, other = self.bands
        nudge = np.eye(2, 3, dtype=np.float32)
        with suppress(cv2.error):  # it did not converge
            cv2.findTransformECC(one, other, nudge, cv2.MOTION_AFFINE, _REFINING, self._mask, 3)
            to_box = _square(self._to_box)
            affine = np.linalg.inv(to_box) @ _square(nudge) @ to_box @ _square(self.affine)
            return Overlap(*self._pictures, affine[:2], self._edge)
        return self

    def inside(self) -> tuple[Gray, Gray]:
        """Masks of the shared part, on the pixels of each picture."""
        back = cv2.transform(self._outline, cv2.invertAffineTransform(self.affine))
        first, second = self._pictures
        return _filled(back, first.shape), _filled(self._outline, second.shape)

    @cached_property
    def _leveled(self) -> list[Floats]:
        return list(map(np.divide, self.bands, map(np.sqrt, self.powers)))

    @cached_property
    def _box(self) -> tuple[int, int, int, int]:
        left, top, width, height = cv2.boundingRect(self._outline)
        return left, top, width, height

    @cached_property
    def _size(self) -> tuple[int, int]:
        width, height = (max(round(side * self._scale), 1) for side in self._box[2:])
        return width, height

    @cached_property
    def _to_box(self) -> Affine:
        scales = np.divide(self._size, self._box[2:])
        return np.column_stack([np.diag(scales), (0.5 - np.array(self._box[:2])) * scales - 0.5])

    @cached_property
    def _mask(self) -> Gray:
        return _filled(cv2.transform(self._outline, self._to_box), self._size[::-1])

    @property
    def _aligned(self) -> list[Gray]:
        (first, second), (left, top, width, height) = self._pictures, self._box
        shifted = self.affine - [[0, 0, left], [0, 0, top]]
        parts = (
            cv2.warpAffine(first, shifted, (width, height), borderMode=cv2.BORDER_REPLICATE),
            second[top : top + height, left : left + width],
        )
        return [np.asarray(cv2.resize(it, self._size, None, 0, 0, cv2.INTER_AREA)) for it in parts]


def band(gray: Gray) -> Floats:
    levels = gray.astype(np.float32)
    fine, broad = cv2.GaussianBlur(levels, (5, 5), FINE), cv2.GaussianBlur(levels, (15, 15), BROAD)
    return np.asarray(fine - broad)


def power(values: Floats) -> Floats:
    """The mean square around each pixel."""
    return np.asarray(cv2.blur(values * values, WINDOW))


def _correlation(one: Floats, other: Floats, *, blank: float = 0) -> float:
    """With `blank`, two that have no more power than that are taken to agree."""
    shared, ours, theirs = (
        np.vdot(*it) + blank * one.size for it in ((one, other), (one, one), (other, other))
    )
    return float(shared / np.sqrt(ours * theirs + 1))


def _corners(gray: Gray) -> Floats:
    bottom, right = (side - 1 - MARGIN for side in gray.shape)
    corners = (MARGIN, MARGIN), (right, MARGIN), (right, bottom), (MARGIN, bottom)
    return np.array(corners, np.float32)


def _filled(outline: cv2.typing.MatLike, shape: tuple[int, ...]) -> Gray:
    mask = np.zeros(shape, np.uint8)
    cv2.fillConvexPoly(mask, outline.round().astype(np.int32), 1)
    return mask


def _square(affine: Affine | Floats) -> Affine:
    return np.vstack([affine, (0, 0, 1)])
