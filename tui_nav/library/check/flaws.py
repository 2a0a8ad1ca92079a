"""What makes a picture of little use, judged from its descriptor: arrays in, arrays out."""

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Records

# These are gray levels of the miniature.
BLANK_RANGE = 3
DARK_MEAN, DARK_PEAK = 24, 64
BRIGHT_MEAN, BRIGHT_LOW, WHITE_MEAN = 232, 128, 247

BLANK_TINT = 3
# Thin lines and print vanish from a miniature, but not from the sharpness.
CRISP, PRINT = 0.5, 2
ALWAYS_BLURRY, NEVER_BLURRY = 0.038, 0.13
TINY_EDGE = 64
ODD_SHAPE = 5


class Norms:
    """What is usual in one library. In a set of icons or of soft scans, none stands out."""

    def __init__(self, facts: Records) -> None:
        sharpness = np.quantile(facts["sharpness"].astype(np.float32), 0.2)
        self.sharpness = np.clip(sharpness / 3, ALWAYS_BLURRY, NEVER_BLURRY)
        longer, shorter = _sides(facts)
        self.edge = np.clip(np.quantile(longer, 0.75) / 2, 16, TINY_EDGE)
        self.shape = max(ODD_SHAPE, 2 * np.quantile(longer / shorter, 0.5, method="lower"))


def flaws(
    facts: Records, miniatures: NDArray[np.uint8], norms: Norms
) -> dict[str, NDArray[np.bool_]]:
    """For each kind of suspect, which of the pictures are one."""
    longer, shorter = _sides(facts)
    levels = miniatures.reshape(len(miniatures), -1)
    low, mean, high = levels.min(axis=1), levels.mean(axis=1), levels.max(axis=1)
    color = facts["color"].astype(np.int16)
    tint = np.maximum(abs(color[:, 0] - color[:, 1]), abs(color @ (0.5, 0.5, -1)))
    is_even = (high - low <= BLANK_RANGE) & (facts["tint"] <= tint + BLANK_TINT)
    blank = is_even & (facts["sharpness"] < CRISP)
    dark = ~blank & (mean < DARK_MEAN) & (high < DARK_PEAK)
    is_washed_out = (mean > WHITE_MEAN) | ((mean > BRIGHT_MEAN) & (low > BRIGHT_LOW))
    bright = ~blank & is_washed_out & (facts["sharpness"] < PRINT)
    tiny = longer < norms.edge
    return {
        "blank": blank,
        "dark": dark,
        "bright": bright,
        "blurry": ~(blank | dark | bright | tiny) & (facts["sharpness"] < norms.sharpness),
        "tiny": tiny,
        "shape": longer > norms.shape * shorter,
    }


def _sides(facts: Records) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    return np.maximum(facts["width"], facts["height"]), np.minimum(facts["width"], facts["height"])
