"""Pages, forms, charts and screenshots, which can look alike and differ in all that they say."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tui_nav.library.check.matching.aligning import Affine, Gray
from tui_nav.library.check.matching.overlap import Overlap, power

LEGIBLE_EDGE = 1000
GLANCE_EDGE = 300  # most pages of one layout differ at this size already
EVEN, LEAST_PAPER = 6, 0.6  # levels, and the share of a page whose ground is so even
INK, LEAST_PRINT = 14, 0.7  # levels, and the share of the ink that lies on that ground
LEAST_FLAT, LEAST_STRAIGHT = 0.5, 0.7  # of a screenshot's pixels, and of its edges
LEAST_DIFFERING, LEAST_GROUND = 0.002, 0.02  # shares of a picture
BOLD_INK, MANY_SIGNS = 50, 40
FAINT_SHARE = 0.03  # of the boldest print's power: a spot with less is noise
MOST_USUAL, LEAST_SPOT, SPOT_OVER_USUAL = 0.1, 0.03, 6

_STROKE, _AROUND, _NEIGHBORS = (np.ones((it, it), np.uint8) for it in (7, 5, 3))


def is_page(gray: Gray) -> bool:
    """Whether a small picture is mostly thin strokes on an even ground, or boxes on a flat one."""
    dark_on_light = gray if np.median(gray[::4, ::4]) > 110 else ~gray
    paper = cv2.morphologyEx(dark_on_light, cv2.MORPH_CLOSE, _STROKE)
    is_even = cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, _AROUND) <= EVEN
    if np.count_nonzero(is_even) < LEAST_PAPER * gray.size:
        return False
    is_ink = cv2.subtract(paper, dark_on_light) >= INK
    is_print = np.count_nonzero(is_ink & is_even) >= LEAST_PRINT * np.count_nonzero(is_ink)
    return bool(is_print) or _is_made_of_boxes(gray)


def say_the_same(first: Gray, second: Gray, affine: Affine) -> bool:
    """Whether two legible pages differ in no spot much more than they do everywhere."""
    glance = Overlap(first, second, affine, GLANCE_EDGE).refined()
    return _agree(glance) and _agree(Overlap(first, second, glance.affine, LEGIBLE_EDGE))


def may_have_other_print(first: Gray, second: Gray) -> bool:
    """Of two small pictures in one frame: whether reading them is worth its cost."""
    differing = np.count_nonzero(cv2.absdiff(first, second) >= INK)
    flat = np.count_nonzero(_is_flat(first) & _is_flat(second))
    return bool(differing >= LEAST_DIFFERING * first.size and flat >= LEAST_GROUND * first.size)


def have_other_print(first: Gray, second: Gray) -> bool:
    """Whether each has many signs of its own on flat ground, as a window on one desktop has."""
    is_ground = cv2.blur((_is_flat(first) & _is_flat(second)).astype(np.float32), (21, 21)) > 0.2
    own = (cv2.subtract(*it) >= BOLD_INK for it in ((first, second), (second, first)))
    return all(
        cv2.connectedComponents((it & is_ground).view(np.uint8))[0] > MANY_SIGNS for it in own
    )


def _is_flat(gray: Gray) -> NDArray[np.bool_]:
    return np.asarray(cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, _NEIGHBORS) <= 1)


def _is_made_of_boxes(gray: Gray) -> bool:
    across, down = np.abs(cv2.spatialGradient(gray))
    strength = across + down
    is_straight = np.minimum(across, down) <= strength // 6
    is_flat = np.count_nonzero(strength <= 2) >= LEAST_FLAT * gray.size
    return bool(is_flat and strength[is_straight].sum() >= LEAST_STRAIGHT * strength.sum())


def _agree(overlap: Overlap) -> bool:
    one, other = (it / np.sqrt(np.square(it).mean() + 1e-6) for it in overlap.bands)
    ink = power(one) + power(other)
    faint = FAINT_SHARE * ink.max()
    spots = power(one - other) / (ink + faint + 1e-6)
    usual = np.median(spots[ink >= faint])
    return bool(usual < MOST_USUAL and spots.max() < LEAST_SPOT + SPOT_OVER_USUAL * usual)
