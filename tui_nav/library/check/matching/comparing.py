"""Whether two pictures are twins, and which is the better. This runs in the workers."""

from collections.abc import Callable
from functools import cached_property
from math import log

import cv2
import numpy as np
from PIL.Image import Image

from tui_nav.library.check.matching.aligning import Affine, Gray, Pattern, alignments
from tui_nav.library.check.matching.overlap import Overlap, power
from tui_nav.library.check.matching.pages import (
    LEGIBLE_EDGE,
    have_other_print,
    is_page,
    may_have_other_print,
    say_the_same,
)
from tui_nav.library.check.matching.verdict import Verdict

LEAST_SCORE = 0.72
WORTH_REFINING = 0.3, 0.85
LEAST_SHARE = 0.36  # of one of the two, which with its rim is a little over a third
LEAST_PATCHES = 12  # a digit, a blob or a plain shape has fewer, and is like many others
UNMOVED = 0.93  # of both is shared, which is all but their rims
PLAIN_LEVELS, PLAIN_SHARE = 4, 0.7  # a frame stays so near to one gray, in so much of its area

# What counts in a lead, beside the sharpness.
SHOWN_WEIGHT, PADDING_WEIGHT, RESOLUTION_WEIGHT, MARK_WEIGHT = 6, 1, 0.5, 12
SAME_ZOOM, SAME_SHARE = 0.15, 0.04  # logarithms of ratios of areas

_REACH = np.ones((5, 5), np.uint8)

cv2.setNumThreads(1)


class Candidate(Pattern):
    def __init__(self, small: Image, pixels: int, larger: Callable[[int], Image]) -> None:
        super().__init__(small)
        self.pixels, self._larger = pixels, larger

    @cached_property
    def is_page(self) -> bool:
        return is_page(self.gray)

    @cached_property
    def legible(self) -> Gray:
        return np.asarray(self._larger(LEGIBLE_EDGE).convert("L"))

    @cached_property
    def detail(self) -> Gray:
        """How strongly the lightness bends at each pixel."""
        return np.asarray(cv2.convertScaleAbs(cv2.Laplacian(self.gray, cv2.CV_16S)))


def compare(first: Candidate, second: Candidate, *, thorough: bool) -> Verdict:
    for affine in alignments(first, second, thorough=thorough):
        # Warping only ever enlarges, since shrinking that way would leave jagged edges.
        if abs(cv2.determinant(affine[:, :2])) >= 1:
            verdict = _verdict(first, second, affine)
        else:
            verdict = _verdict(second, first, np.asarray(cv2.invertAffineTransform(affine)))
            verdict = verdict.reversed()
        if verdict.score:
            return verdict
    return Verdict()


def _verdict(first: Candidate, second: Candidate, affine: Affine) -> Verdict:
    overlap = Overlap(first.gray, second.gray, affine)
    if _score(overlap) < WORTH_REFINING[0]:
        return Verdict()
    # Among few pixels, different things of one shape agree well.
    least = 1 - (1 - LEAST_SCORE) * overlap.resolution
    if overlap.score < max(WORTH_REFINING[1], least):
        overlap = max(overlap, overlap.refined(), key=_score)
    if overlap.score < least or overlap.patches < LEAST_PATCHES:
        return Verdict()
    if _say_other_things(first, second, overlap):
        return Verdict()
    return Verdict(overlap.score, *_leads(first, second, overlap))


def _score(overlap: Overlap) -> float:
    return overlap.score if max(overlap.shares) >= LEAST_SHARE else 0


def _say_other_things(first: Candidate, second: Candidate, overlap: Overlap) -> bool:
    if first.is_page and second.is_page:
        return not _are_one_page(first, second, overlap.affine)
    is_one_frame = (first.pixels, first.gray.shape) == (second.pixels, second.gray.shape)
    return (
        is_one_frame
        and min(overlap.shares) > UNMOVED
        and may_have_other_print(first.gray, second.gray)
        and first.legible.shape == second.legible.shape
        and have_other_print(first.legible, second.legible)
    )


def _are_one_page(first: Candidate, second: Candidate, affine: Affine) -> bool:
    def enlarging(it: Candidate) -> Affine:
        down, across = np.divide(it.legible.shape, it.gray.shape)
        return np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])

    larger = enlarging(second)[:2] @ np.vstack([affine, (0, 0, 1)])
    return say_the_same(first.legible, second.legible, larger @ np.linalg.inv(enlarging(first)))


def _leads(first: Candidate, second: Candidate, overlap: Overlap) -> tuple[float, float]:
    """The sharp frame leads the soft one, the whole picture its crop, the bare one a marked one."""
    ours, theirs = map(_merits, (first, second), overlap.inside(), overlap.shares)
    shown, padding, resolution, fineness = np.subtract(ours, theirs)
    sharper = fineness if abs(log(overlap.zoom)) < SAME_ZOOM else 0
    lead = sharper + RESOLUTION_WEIGHT * resolution - MARK_WEIGHT * _marked(overlap)
    if abs(shown + padding) > SAME_SHARE:  # unlike the frames of a burst, which are only shifted
        lead += SHOWN_WEIGHT * np.sign(shown) * max(abs(shown) - SAME_SHARE, 0)
        lead -= PADDING_WEIGHT * padding
    return float(np.clip(lead, -30, 30)), float(sharper)


def _merits(it: Candidate, inside: Gray, share: float) -> list[float]:
    """How much more it shows than the shared part, how much of a frame it adds to that, and its
    pixels and its detail in that part. All are logarithms."""
    usual = cv2.norm(it.detail, cv2.NORM_L2, inside) / cv2.countNonZero(inside) ** 0.5
    padding = -log(share) if _is_framed(it.gray, inside) else 0
    return [-log(share) - padding, padding, log(it.pixels * share), log(usual + 0.05)]


def _is_framed(gray: Gray, inside: Gray) -> bool:
    """Whether all is plain around the shared part, and does not go on in it as a sky would."""
    around = 1 - cv2.dilate(inside, _REACH)
    levels = _histogram(gray, around)
    commonest = int(levels.argmax())
    plain = slice(max(commonest - PLAIN_LEVELS, 0), commonest + PLAIN_LEVELS + 1)
    if levels[plain].sum() <= PLAIN_SHARE * levels.sum():
        return False
    rim = _histogram(gray, cv2.dilate(around, _REACH, iterations=3) * inside)
    return bool(rim[plain].sum() < PLAIN_SHARE * rim.sum())


def _histogram(gray: Gray, mask: cv2.typing.MatLike) -> cv2.typing.MatLike:
    return cv2.calcHist([gray], [0], mask, [256], [0, 256])


def _marked(overlap: Overlap) -> float:
    """The share of the area in which the first has something of its own; negative for the second.

    What has moved between two frames is in both, and counts for neither.
    """
    half_difference = power(np.subtract(*overlap.bands)) / 2
    theirs, ours = (np.count_nonzero(half_difference > it) for it in overlap.powers)
    is_one_sided = max(ours, theirs) > 3 * min(ours, theirs)
    return (ours - theirs) / half_difference.size if is_one_sided else 0
