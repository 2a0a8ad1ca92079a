"""Where one picture lies in another, from the points that both have. This runs in the workers."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tui_nav.descriptor import Floats
from tui_nav.search.arrays import normalized

Gray = NDArray[np.uint8]
Affine = NDArray[np.float64]  # 2×3, between the pixels of two pictures

SQUARE_EDGE = 128  # squeezed into a square, a picture and its stretched twin are the same
SIFT_EDGE = 160  # of a square with the same area
MOST_MATCHES = 60
LEAST_POINTS = 7  # a stroke or a plain shape has fewer, and fits too much
MOST_STRETCH, MOST_ZOOM = 3.2, 4.0  # the second is of lengths

_ORB = cv2.ORB.create(
    128, 1.25, 3, edgeThreshold=11, scoreType=cv2.ORB_FAST_SCORE, patchSize=21, fastThreshold=16
)
_SIFT = cv2.SIFT.create(250, contrastThreshold=0.02)
# SIFT counts 8 directions in 4×4 cells. A mirror only swaps them, so nothing is detected again.
_SIFT_MIRRORED = np.arange(128).reshape(4, 4, 8)[::-1, :, -np.arange(8)].ravel()


class Points(NamedTuple):
    places: Floats  # (n, 2), in the picture's pixels
    vectors: Floats  # of equal length; points match by their dot product
    slack: float  # how far a place may be off


class Pattern:
    """A small gray picture, with what is derived from it when it is first needed."""

    def __init__(self, image: Image.Image) -> None:
        self.gray: Gray = np.asarray(image.convert("L"))

    def points(self, *, thorough: bool, mirrored: bool = False) -> Points:
        """ORB takes a tenth of the time of SIFT, which also sees soft and much enlarged parts."""
        if not thorough:
            return self._mirrored_orb if mirrored else self._orb
        sift = self._sift
        return sift._replace(vectors=sift.vectors[:, _SIFT_MIRRORED]) if mirrored else sift

    @cached_property
    def _orb(self) -> Points:
        return self._detected(_ORB, self._square)

    @cached_property
    def _mirrored_orb(self) -> Points:
        points = self._detected(_ORB, cv2.flip(self._square, 1))
        points.places[:, 0] = self.gray.shape[1] - 1 - points.places[:, 0]
        return points

    @cached_property
    def _sift(self) -> Points:
        scale = SIFT_EDGE / self.gray.size**0.5
        height, width = (max(round(side * scale), 1) for side in self.gray.shape)
        gray = cv2.resize(self.gray, (width, height), interpolation=cv2.INTER_CUBIC)
        return self._detected(_SIFT, _full_range(gray))

    @cached_property
    def _square(self) -> Gray:
        return _full_range(cv2.resize(self.gray, (SQUARE_EDGE, SQUARE_EDGE)))

    def _detected(self, detector: cv2.Feature2D, gray: cv2.typing.MatLike) -> Points:
        found, descriptors = detector.detectAndCompute(gray, None)
        places = np.reshape(cv2.KeyPoint.convert(found), (-1, 2)).astype(np.float32) + 0.5
        scales = np.divide(self.gray.shape, gray.shape, dtype=np.float32)[::-1]
        return Points(places * scales - 0.5, _vectors(descriptors), 2 * float(scales.max()))


def alignments(first: Pattern, second: Pattern, *, thorough: bool) -> Iterator[Affine]:
    """From the first picture's pixels to the second's: as they are, and with the first mirrored."""
    for mirrored in (False, True):
        ours = first.points(thorough=thorough, mirrored=mirrored)
        affine = _fitted(ours, second.points(thorough=thorough))
        if affine is not None and _is_plausible(affine, first.gray.size / second.gray.size):
            yield affine


def _full_range(gray: cv2.typing.MatLike) -> Gray:
    return np.asarray(cv2.normalize(gray, gray, 0, 255, cv2.NORM_MINMAX), np.uint8)


def _vectors(descriptors: NDArray[Any] | None) -> Floats:
    if descriptors is None:
        return np.zeros((0, len(_SIFT_MIRRORED)), np.float32)
    if descriptors.dtype == np.uint8:  # ORB's are bits
        return np.unpackbits(descriptors, axis=1) - np.float32(0.5)
    return normalized(np.sqrt(descriptors))


def _fitted(first: Points, second: Points) -> Affine | None:
    if min(len(first.places), len(second.places)) < LEAST_POINTS:
        return None
    likeness = first.vectors @ second.vectors.T
    nearest = likeness.argmax(axis=1)
    mutual = np.flatnonzero(likeness.argmax(axis=0)[nearest] == np.arange(len(nearest)))
    if len(mutual) < LEAST_POINTS:
        return None
    best = mutual[likeness[mutual, nearest[mutual]].argsort()[-MOST_MATCHES:]]
    affine, fits = cv2.estimateAffine2D(
        first.places[best],
        second.places[nearest[best]],
        ransacReprojThreshold=second.slack,
        maxIters=250,
    )
    return None if affine is None or fits.sum() < LEAST_POINTS else np.asarray(affine, float)


def _is_plausible(affine: Affine, size_ratio: float) -> bool:
    area = abs(cv2.determinant(affine[:, :2]))
    # The sum of the squared stretches along the two main axes, against their product.
    is_in_shape = np.square(affine[:, :2]).sum() <= (MOST_STRETCH + 1 / MOST_STRETCH) * area
    return bool(is_in_shape and MOST_ZOOM**-2 <= area * size_ratio <= MOST_ZOOM**2)
