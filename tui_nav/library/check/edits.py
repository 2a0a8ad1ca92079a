"""What seems to have been done to a picture, judged from a small copy of it and of another."""

from collections.abc import Iterator
from math import atan2, degrees

import cv2
import numpy as np
from PIL.Image import Image

from tui_nav.descriptor import Floats
from tui_nav.library.check.matching.aligning import Affine, Pattern, alignments
from tui_nav.library.check.matching.overlap import Overlap
from tui_nav.library.collection import Mask

LEAST_SCORE = 0.5  # of an alignment of two pictures that are known to belong together
WHOLE = 0.95  # of a picture: less is a part
MOST_UNEVEN = 0.25  # between the parts that two share, if neither is called a crop of the other
LEAST_TURN = 2  # degrees
LEAST_STRETCH, LEAST_LIGHT, LEAST_SHARPNESS = 1.04, 1.04, 1.4  # ratios
GRAY, LEAST_TINT, PLAIN, LEAST_CHANGE = 2, 5, 12, 30  # levels
LEAST_PLAIN, LEAST_SPOT = 0.8, 0.002  # shares of an area
COLOR_BLUR = 4  # pixels: compression drops the finest colors, which is no tint

_RIM = np.ones((9, 9), np.uint8)


def edits(picture: Image, other: Image) -> list[str]:
    """Both are RGB. Nothing is said of two that cannot be laid over each other."""
    if (affine := _alignment(Pattern(picture), Pattern(other))) is None:
        return []
    ours, theirs = (np.asarray(it, np.float32) for it in (picture, other))
    return list(_edits(ours, theirs, affine)) or ["same view"]


def _edits(ours: Floats, theirs: Floats, affine: Affine) -> Iterator[str]:
    back = np.asarray(cv2.invertAffineTransform(affine), float)
    shared, their_shared = _covered(ours, theirs, back), _covered(theirs, ours, affine)
    yield from _in_framing(ours, shared, theirs, their_shared)
    yield from _in_geometry(affine)
    zoom = abs(np.linalg.det(affine[:, :2])) ** 0.5
    laid_over = _warped(_blurred(theirs, max(zoom - 1, 0) / 2), back, ours)
    inner = np.asarray(cv2.erode(shared.view(np.uint8), _RIM, borderValue=0)) > 0
    if inner.any():
        yield from _in_colors(*(_blurred(it, COLOR_BLUR)[inner] for it in (ours, laid_over)))
        yield from _in_detail(ours.mean(axis=2), laid_over.mean(axis=2), inner, zoom)


def _alignment(ours: Pattern, theirs: Pattern) -> Affine | None:
    found = [it for thorough in (False, True) for it in alignments(ours, theirs, thorough=thorough)]
    whole = np.diag(np.divide(theirs.gray.shape, ours.gray.shape)[::-1])
    found.insert(0, np.column_stack([whole, whole.diagonal() / 2 - 0.5]))
    overlaps = [Overlap(ours.gray, theirs.gray, it) for it in found]
    best = max(overlaps, key=_score)
    if _score(best) > 0:
        best = max(best, best.refined(), key=_score)
    return best.affine if _score(best) >= LEAST_SCORE else None


def _score(overlap: Overlap) -> float:
    return overlap.score if min(overlap.shares) > 0.03 else 0


def _in_framing(ours: Floats, shared: Mask, theirs: Floats, their_shared: Mask) -> Iterator[str]:
    has_more, has_less = shared.mean() < WHOLE, their_shared.mean() < WHOLE
    has_border = has_more and _is_plain(ours[~shared])
    had_border = has_less and _is_plain(theirs[~their_shared])
    if has_border or had_border:
        yield "no border" if not has_border else "another border" if had_border else "has a border"
    has_more, has_less = has_more and not has_border, has_less and not had_border
    gap = shared.mean() - their_shared.mean()
    if has_more and has_less and abs(gap) < MOST_UNEVEN:
        yield f"shifted: {their_shared.mean():.0%} in common"
    elif has_less and (gap > 0 or not has_more):
        yield f"cropped to {their_shared.mean():.0%}"
    elif has_more:
        yield f"shows {1 / shared.mean() - 1:.0%} more"


def _in_geometry(affine: Affine) -> Iterator[str]:
    linear = affine[:, :2]
    if np.linalg.det(linear) < 0:
        linear = linear * [-1, 1]
        yield "mirrored"
    angle = degrees(atan2(linear[1, 0] - linear[0, 1], linear.trace()))
    if abs(angle) >= LEAST_TURN:
        yield f"turned {abs(angle):.0f}°"
    most, least = np.linalg.svd(linear, compute_uv=False)
    if most / least >= LEAST_STRETCH:
        yield f"stretched by {most / least - 1:.0%}"


def _in_colors(ours: Floats, theirs: Floats) -> Iterator[str]:
    light = float((ours.mean() + 1) / (theirs.mean() + 1))
    if max(light, 1 / light) >= LEAST_LIGHT:
        yield f"{abs(light - 1):.0%} {'brighter' if light > 1 else 'darker'}"
    tints = [it - it.mean(axis=1, keepdims=True) for it in (ours, theirs * light)]
    is_gray, was_gray = (np.abs(it).mean() < GRAY for it in tints)
    if np.abs(np.subtract(*tints)).mean() >= (GRAY if is_gray or was_gray else LEAST_TINT):
        yield "black and white" if is_gray else "in color" if was_gray else "other colors"


def _in_detail(ours: Floats, theirs: Floats, inner: Mask, zoom: float) -> Iterator[str]:
    """Both are gray. A watermark, a retouch or something that moved differs in places."""
    theirs = (theirs - theirs[inner].mean()) * (ours[inner].std() + 1) / (theirs[inner].std() + 1)
    theirs += ours[inner].mean()
    if abs(zoom - 1) < 0.1:
        bands = (_blurred(it, 0.7) - _blurred(it, 1.4) for it in (ours, theirs))
        ratio = np.divide(*(np.abs(it[inner]).mean() + 0.1 for it in bands))
        if max(ratio, 1 / ratio) >= LEAST_SHARPNESS:
            yield "sharper" if ratio > 1 else "softer"
            return
    is_changed = inner & (np.abs(_blurred(ours - theirs, 1.5 * max(1 / zoom, 1))) > LEAST_CHANGE)
    if is_changed.mean() >= LEAST_SPOT:
        yield f"differs {_where(is_changed)}"


def _where(spots: Mask) -> str:
    words = []
    for places, size, names in zip(
        np.nonzero(spots), spots.shape, [("top", "", "bottom"), ("left", "", "right")], strict=True
    ):
        words += [names[int(places.mean() * 3 / size)] if places.std() < size / 8 else None]
    if name := " ".join(filter(None, words)):
        return f"at the {name}"
    return "in places" if None in words else "in the middle"


def _is_plain(colors: Floats) -> bool:
    near_usual = np.abs(colors - np.median(colors, axis=0)).max(axis=1) < PLAIN
    return bool(near_usual.mean() >= LEAST_PLAIN)


def _covered(pixels: Floats, by: Floats, affine: Affine) -> Mask:
    return _warped(np.ones(by.shape[:2], np.float32), affine, pixels) > 0.5


def _warped(pixels: Floats, affine: Affine, like: Floats) -> Floats:
    return np.asarray(cv2.warpAffine(pixels, affine, like.shape[1::-1], flags=cv2.INTER_CUBIC))


def _blurred(pixels: Floats, radius: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(pixels, (0, 0), max(radius, 0.01)))
