"""Pictures as JPEG sees them: blocks of 8×8 pixels, each a sum of 64 cosine waves."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tui_nav.descriptor import Floats

if TYPE_CHECKING:  # the process that proposes candidates does without Pillow
    from PIL import Image

Blocks = NDArray[Any]  # (n, 64) gray levels

SIDE = 8
_DOWN, _ACROSS = np.indices((SIDE, SIDE)).reshape(2, -1)
FREQUENCY = np.maximum(_DOWN, _ACROSS)  # of each wave, from 0 to 7
# The broadest waves but the flat one. Every filter and every encoder leaves them much as they are.
IS_BROAD = (_DOWN + _ACROSS <= 2) & (FREQUENCY > 0)


def cosines(count: int, length: int) -> NDArray[np.float64]:
    """The first cosine waves over so many samples, as unit rows."""
    waves = np.cos(np.outer(range(count), np.arange(0.5, length)) * np.pi / length)
    return np.asarray(waves / np.linalg.norm(waves, axis=1, keepdims=True))


_TRANSFORM = np.kron(cosines(SIDE, SIDE), cosines(SIDE, SIDE)).astype(np.float32)


def blocks(image: Image.Image) -> Blocks:
    """Of its lightness, in reading order. As in a JPEG, the last row and column fill them up."""
    gray = np.asarray(image.convert("L"))
    return _cut(np.pad(gray, [(0, -side % SIDE) for side in gray.shape], "edge"))


def is_filling(size: tuple[int, int]) -> NDArray[np.bool_]:
    """Which pixels of the blocks lie beyond the picture."""
    inside = np.ones(size[::-1], bool)
    return ~_cut(np.pad(inside, [(0, -side % SIDE) for side in inside.shape]))


def waves(pixels: Blocks) -> Floats:
    """The strength of each wave in each block, in the unit of a JPEG's steps."""
    return np.asarray((pixels - np.float32(128)) @ _TRANSFORM.T)


def pixels_of(strengths: Floats) -> Blocks:
    return np.asarray(strengths @ _TRANSFORM + 128)


def blend(parts: Sequence[Floats], target: Floats) -> Floats:
    """The weights, adding up to 1, with which the parts come closest to the target."""
    others = np.reshape([it - parts[0] for it in parts[1:]], (len(parts) - 1, target.size))
    products = others @ others.T + 10 * np.eye(len(others))
    weights = np.linalg.solve(products, others @ (target - parts[0]).ravel())
    return np.array([1 - weights.sum(), *weights], np.float32)


def _cut(plane: NDArray[Any]) -> Blocks:
    return plane.reshape(-1, SIDE, plane.shape[1] // SIDE, SIDE).swapaxes(1, 2).reshape(-1, SIDE**2)
