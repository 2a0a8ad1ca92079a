"""How two files are related. This runs in the workers."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tui_nav.imaging.extras import SHOT_NAMES, is_fully_known, resolution
from tui_nav.library.check.near.aligning import Alignment, alignments
from tui_nav.library.check.near.decoded import Decoded
from tui_nav.library.check.near.derivation import Derivation
from tui_nav.library.check.near.likeness import History, is_copy, is_plain
from tui_nav.library.check.near.relation import Relation
from tui_nav.library.check.near.webp import can_be_remade

GUESSED_QUALITY = 75  # at most, since only JPEG tells how coarsely it was compressed
SAME_QUALITY = 3
LEAST_BRIGHTENING, PLAIN_BRIGHTENING = 1.5, 4  # levels; coarse rounding can give the first
MOST_CLASSES = 64


def compare(first: Decoded, second: Decoded) -> Relation:
    if _have_other_classes(first, second) or not (match := _match(first, second)):
        return Relation.NONE
    if match.squeezed or _may_differ_in_value(first, second):
        return Relation.ALIKE
    if _are_separate_shots(first, second, match):
        return Relation.ALIKE
    relation = Relation.ALIKE | Relation.DUPLICATE
    if match.turned or first.is_huge or second.is_huge:
        return relation
    if first.profile == second.profile and _is_brightened(first, second, by=PLAIN_BRIGHTENING):
        return relation
    if _covers(second, first, match):
        relation |= Relation.FIRST_COVERED
    if _covers(first, second, match):
        relation |= Relation.SECOND_COVERED
    elif _is_enlargement(first, of=second):
        relation |= Relation.FIRST_ENLARGED
    return relation


def _match(first: Decoded, second: Decoded) -> Alignment | None:
    """An alignment in which they differ by no more than copying and brightening explain."""
    quality = min(_quality(first), _quality(second))
    posterized = (first.raster.format == "GIF") != (second.raster.format == "GIF")
    # Many programs drop a color profile without converting the pixels.
    for managed in (True, False) if bool(first.profile) != bool(second.profile) else (True,):
        for it in alignments(first, second, managed=managed):
            if is_copy(
                it.small, it.large, History(quality, posterized, it.scale, it.turned, it.resampled)
            ):
                return it
    return None


def _quality(file: Decoded) -> int:
    is_known = file.raster.format == "JPEG" or file.is_lossless
    return file.raster.quality if is_known else min(file.raster.quality, GUESSED_QUALITY)


def _have_other_classes(first: Decoded, second: Decoded) -> bool:
    """Masks are shown stretched or recolored, so their looks say little."""
    if not (first.is_lossless and second.is_lossless):
        return False
    one, other = _classes(first.stored), _classes(second.stored)
    return one is not None and other is not None and not (one <= other or other <= one)


def _classes(image: Image.Image) -> set[object] | None:
    """The values of a picture that has only a few."""
    plain = image.convert("F") if _holds_numbers(image) else image
    counts = (plain if plain.mode in ("F", "LAB") else plain.convert("RGB")).getcolors(MOST_CLASSES)
    if counts is None:
        return None
    return {it if isinstance(it, tuple) else (it, it, it) for _, it in counts}


def _may_differ_in_value(first: Decoded, second: Decoded) -> bool:
    """Measurements can look the same with another scale, or with other bands that are not shown."""
    if first.raster.has_hidden_bands or second.raster.has_hidden_bands:
        return True
    are_deep = all(it.is_lossless and it.raster.bits > 8 for it in (first, second))
    return are_deep and not (_shows_every_bit(first) and _have_same_values(first, second))


def _holds_numbers(image: Image.Image) -> bool:
    return image.mode.startswith(("I", "F"))


def _have_same_values(first: Decoded, second: Decoded) -> bool:
    one, other = first.stored, second.stored
    if one.size != other.size:
        return False
    if one.mode == other.mode and one.tobytes() != other.tobytes():
        return False
    return np.array_equal(_values(one), _values(other), equal_nan=True)


def _values(image: Image.Image) -> NDArray[np.generic]:
    return np.asarray(
        image if _holds_numbers(image) or image.mode == "LAB" else image.convert("RGBA")
    )


def _are_separate_shots(first: Decoded, second: Decoded, match: Alignment) -> bool:
    """Frames of a still scene: their cameras say so, or they differ in their noise."""
    one, other = (
        {it[0]: it[1] for it in file.extras if it[0] in SHOT_NAMES} for file in (first, second)
    )
    if any(one[name] != other[name] for name in one.keys() & other.keys()):
        return True
    if match.turned or first.raster.size != second.raster.size:
        return False
    if not _are_saved_alike(first, second):
        are_jpegs = first.has_steps and second.has_steps and not first.is_huge
        return are_jpegs and not _is_brightened(first, second) and _differ_in_noise(first, second)
    if first.is_huge:
        return not np.array_equal(match.small, match.large)
    if _have_same_values(first, second):
        return False
    # Given one picture, one encoder would have made one file. Unless that was brightened, or saved
    # once more, there were two pictures.
    if not _is_brightened(first, second):
        return not (_may_be_export(first, of=second) or _may_be_export(second, of=first))
    return (first.has_steps or first.is_lossless) and _differ_in_noise(first, second)


def _differ_in_noise(first: Decoded, second: Decoded) -> bool:
    gain = (second.brightness + 1) / (first.brightness + 1)
    return _derivation(first, second).is_noisy_in_other_light(gain, first.encoded.steps)


def _is_brightened(first: Decoded, second: Decoded, by: float = LEAST_BRIGHTENING) -> bool:
    return abs(first.brightness - second.brightness) >= by


def _are_saved_alike(first: Decoded, second: Decoded) -> bool:
    one, other = first.raster, second.raster
    is_same_kind = (one.format, one.bits) == (other.format, other.bits)
    return is_same_kind and abs(one.quality - other.quality) <= SAME_QUALITY


def _shows_every_bit(file: Decoded) -> bool:
    """Deep color is cut to 8 bits as it is decoded, and two such files may differ in the rest."""
    return file.raster.bits == 8 or not file.is_lossless or _holds_numbers(file.stored)


def _covers(kept: Decoded, copy: Decoded, match: Alignment) -> bool:
    """Whether there is evidence that `kept` has all that `copy` has."""
    if (
        copy.pixels > kept.pixels
        or not is_fully_known(copy.raster)
        or not copy.extras <= kept.extras
    ):
        return False
    if _have_same_values(kept, copy):
        return _is_same_or_exported(kept, copy)
    is_graphic = copy.is_lossless and is_plain(match.small)
    is_ordinary = copy.raster.bits == 8 and copy.stored.mode in ("L", "RGB", "RGBA")
    if is_graphic or not is_ordinary or _has_transparency(copy):
        return False
    if copy.pixels == kept.pixels and (copy.is_lossless or _may_be_export(kept, of=copy)):
        return False
    renderings = (False, True) if kept.profile and not copy.profile else (False,)
    return any(
        _was_made_from(kept.picture(whole=True, managed=it).image, copy) for it in renderings
    )


def _was_made_from(source: Image.Image, copy: Decoded) -> bool:
    if copy.raster.format == "WebP" and not copy.is_lossless:
        return can_be_remade(copy.encoded.image, len(copy.data), source)
    derivation = Derivation(source, copy.encoded)
    return derivation.adds_nothing() and derivation.has_lost_something()


def _is_same_or_exported(kept: Decoded, copy: Decoded) -> bool:
    """Of two files with the same pixels, a JPEG came first. No other format is surely lossy."""
    one, other = kept.raster, copy.raster
    if one.bits != other.bits or resolution(other) not in (None, resolution(one)):
        return False
    if (one.format, one.image.mode) == (other.format, other.image.mode):
        return copy.is_lossless or not kept.is_lossless
    # The numbers in a palette picture may be classes.
    return copy.is_lossless and kept.has_steps and other.image.mode != "P"


def _has_transparency(file: Decoded) -> bool:
    image = file.stored
    return image.has_transparency_data and any(
        image.convert("RGBA").getchannel("A").histogram()[:255]
    )


def _may_be_export(file: Decoded, of: Decoded) -> bool:
    return file.has_steps and not _derivation(of, file).is_noisy()


def _is_enlargement(file: Decoded, of: Decoded) -> bool:
    is_larger = file.pixels > of.pixels and not _is_brightened(file, of)
    return is_larger and _derivation(file, of).is_enlargement()


def _derivation(source: Decoded, copy: Decoded) -> Derivation:
    return Derivation(source.picture(whole=True, managed=False).image, copy.encoded)
