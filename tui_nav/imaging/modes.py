"""Bring every kind of pixel that Pillow gives to 8-bit gray or color."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PIL import Image, ImageChops

from tui_nav.imaging import levels

Conversion = Callable[[Image.Image], Image.Image]

_SAMPLE_PIXELS = 1_000_000
_GLANCE_PIXELS = 1_000
# Dark gray artwork is commoner in color files than masks with many classes are.
_HIGHEST_LABEL_IN_COLOR = 7
_TOP_OF_12_BITS = 4095 >> 8


def choose_conversion(
    image: Image.Image, may_be_mask: bool, is_deep_color: bool
) -> Conversion | None:
    """A function that gives any strip of this image in mode L, LA, RGB or RGBA, if it needs one."""
    if may_be_mask and _is_label_mask(image):
        return lambda strip: strip.convert("L").point(levels.LABEL_GRAYS)
    if image.mode.startswith(("I", "F")):
        black, white = levels.visible_range(np.asarray(_sample(image, _SAMPLE_PIXELS)))
        return partial(_scale_gray, black=black, white=white)
    if is_deep_color and np.asarray(_sample(image, _SAMPLE_PIXELS)).max() <= _TOP_OF_12_BITS:
        return lambda strip: strip.point(lambda level: level * 255 // _TOP_OF_12_BITS)
    if image.mode in ("L", "RGB", "CMYK") and not image.has_transparency_data:
        return None
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    mode += "A" if image.has_transparency_data else ""
    return lambda strip: strip.convert(mode)


def _sample(image: Image.Image, pixels: int) -> Image.Image:
    """About so many of the pixels, evenly spread and with their exact values."""
    step = round((image.width * image.height / pixels) ** 0.5)
    if step <= 1:
        return image
    size = max(1, image.width // step), max(1, image.height // step)
    return image.resize(size, Image.Resampling.NEAREST)


def _scale_gray(strip: Image.Image, black: float, white: float) -> Image.Image:
    values = np.asarray(strip)
    gray = Image.fromarray(levels.to_bytes(values, black, white))
    if "transparency" in strip.info:
        gray.putalpha(Image.fromarray(values != strip.info["transparency"]))
    return gray


def _is_label_mask(image: Image.Image) -> bool:
    if image.mode in ("1", "F", "CMYK", "LAB") or image.has_transparency_data:
        return False
    # Nearly every picture is ruled out at a glance.
    if not _could_be_labels(_sample(image, _GLANCE_PIXELS)):
        return False
    sample = _sample(image, _SAMPLE_PIXELS)
    return _could_be_labels(sample) and levels.is_label_mask(
        np.asarray(sample.convert("L") if sample.mode in ("P", "RGB") else sample)
    )


def _could_be_labels(sample: Image.Image) -> bool:
    highest = _HIGHEST_LABEL_IN_COLOR if sample.mode == "RGB" else levels.HIGHEST_LABEL
    gray = sample.convert("L")
    if any(gray.histogram()[highest + 1 : levels.UNLABELED]):
        return False
    return not ImageChops.difference(sample.convert("RGB"), gray.convert("RGB")).getbbox()
