"""What makes a picture of little use, judged from its descriptor: arrays in, arrays out."""

import numpy as np
from numpy.typing import NDArray

from tui_nav.color import CHROMAS, GRAYS, HUES, LIGHTNESSES
from tui_nav.descriptor import MINIATURE_EDGE, Floats, Records, unpack_shares

# These are gray levels of the miniature.
BLANK_RANGE = 3
DARK_MEAN, DARK_PEAK = 28, 64
PALE_MEAN, PALE_LOW, BLOWN_MEAN = 205, 170, 234

RIM_SHADE = 0.6  # as a share of the middle's: an object may touch the rim
TRACE = 5e-4  # of the pixels: the least that a small object takes
BLANK_TINT = 3
# Thin lines and print vanish from a miniature, but not from the sharpness.
FAINT, CRISP, PRINT = 0.25, 0.5, 2
ALWAYS_BLURRY, NEVER_BLURRY = 0.02, 0.17
FEW = 8  # pictures, which set no norm for sharpness
TINY_EDGE = 64
ODD_SHAPE = 5

_IS_RIM = np.pad(np.zeros((MINIATURE_EDGE - 2,) * 2, bool), 1, constant_values=True).ravel()
_LIGHTNESS, _, _CHROMA = np.indices((LIGHTNESSES, HUES, CHROMAS)).reshape(3, -1)
_IS_VIVID = _CHROMA == CHROMAS - 1
# Lab bins that a picture lacks if it had far too little light, or far too much.
_IS_LIT = np.append(_LIGHTNESS + _IS_VIVID >= 2, np.arange(GRAYS) >= GRAYS // 2)
_IS_DEEP = np.append((_LIGHTNESS < LIGHTNESSES - 1) | _IS_VIVID, np.arange(GRAYS) < GRAYS - 3)


class Norms:
    """What is usual in one library. In a set of icons or of soft scans, none stands out."""

    def __init__(self, facts: Records) -> None:
        # Taken from the sharper ones, so that a library can be half blurry.
        usual = np.quantile(facts["sharpness"].astype(np.float32), 0.75) if len(facts) > FEW else 1
        self.sharpness = np.clip(usual / 5, ALWAYS_BLURRY, NEVER_BLURRY)
        longer, shorter = _sides(facts)
        self.edge = np.clip(np.quantile(longer, 0.75) / 2, 16, TINY_EDGE)
        self.shape = max(ODD_SHAPE, 2 * np.quantile(longer / shorter, 0.5, method="lower"))


def flaws(
    facts: Records, miniatures: NDArray[np.uint8], lab: NDArray[np.uint8], norms: Norms
) -> dict[str, NDArray[np.bool_]]:
    """For each kind of suspect, which of the pictures are one."""
    longer, shorter = _sides(facts)
    levels = miniatures.reshape(len(miniatures), -1)
    low, mean, high = levels.min(axis=1), levels.mean(axis=1), levels.max(axis=1)
    color = facts["color"].astype(np.int16)
    tint = np.maximum(abs(color[:, 0] - color[:, 1]), abs(color @ (0.5, 0.5, -1)))
    is_even = (high - low <= BLANK_RANGE) & (facts["tint"] <= tint + BLANK_TINT)
    blank = is_even & (facts["sharpness"] < CRISP)
    dark = ~blank & (mean < DARK_MEAN) & (high < DARK_PEAK) & (_share(lab, _IS_LIT) < TRACE)
    is_pale = (mean > PALE_MEAN) & (low > PALE_LOW) & (_share(lab, _IS_DEEP) < TRACE)
    is_object = _has_backdrop(levels) & (facts["sharpness"] > FAINT)
    bright = ~(blank | is_object) & (is_pale | (mean > BLOWN_MEAN)) & (facts["sharpness"] < PRINT)
    tiny = longer < norms.edge
    return {
        "blank": blank,
        "dark": dark,
        "bright": bright,
        "blurry": ~(blank | dark | bright | tiny) & (facts["sharpness"] < norms.sharpness),
        "tiny": tiny,
        "shape": longer > norms.shape * shorter,
    }


def _share(lab: NDArray[np.uint8], bins: NDArray[np.bool_]) -> Floats:
    return np.asarray(unpack_shares(lab[:, bins]).sum(axis=1))


def _has_backdrop(levels: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Whether its shade lies in the middle. What is left of a blown scene reaches the rim."""
    shade = abs(levels - np.quantile(levels[:, _IS_RIM], 0.75, axis=1, keepdims=True))
    return np.asarray(shade[:, _IS_RIM].mean(axis=1) < RIM_SHADE * shade[:, ~_IS_RIM].mean(axis=1))


def _sides(facts: Records) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    return np.maximum(facts["width"], facts["height"]), np.minimum(facts["width"], facts["height"])
