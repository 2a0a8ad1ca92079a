"""Whether one picture was made from another by nothing but shrinking and compressing.

A JPEG encoder rounds each wave of a block to a multiple of a step that the file states. So a true
copy lies within half a step of its source everywhere, and whatever lies further off is the copy's
own: a mark, an edit, or the sensor noise of another frame. That a copy has nothing of its own does
not yet say which came first. The source must also hold something that no export or enlargement of
the copy could: finer detail, or the values that the copy rounded away.
"""

from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops
from PIL.Image import Transpose

from tui_nav.descriptor import Floats, Rows
from tui_nav.library.check.near.blocks import (
    FREQUENCY,
    IS_BROAD,
    SIDE,
    Blocks,
    blend,
    blocks,
    is_filling,
    pixels_of,
    waves,
)
from tui_nav.library.check.near.colors import have_same_colors
from tui_nav.library.check.near.detail import LEAST_FINER, MOST_ENLARGED, finer_detail
from tui_nav.library.check.near.resizing import BICUBIC, FILTERS, closest_frame

# What rounding to whole levels adds to a wave. In an even block, all pixels round alike.
ROUNDING = np.where(FREQUENCY > 0, 0.7, 4.5).astype(np.float32)
MOST_EXCESS = 1.0  # of all waves of a block together
# The spread of a block is what a sharp and a soft filter differ by in it.
MOST_DOUBT, CALM_SPREAD = 0.4, 8  # another program may be off by this share of the spread plus this
MOST_NOISY, MOST_NOISY_RESIZED = 0.02, 0.01  # of the broad waves may lie past their steps
RESIZING_NOISE, NOISY_SPREAD = 0.4, 1 / 40  # what resizing adds to those: levels, and of the spread

LEAST_STEP = 4  # smaller steps drown in the rounding of pixels
LEAST_ROUNDED = 100
# Values that are spread evenly within their steps lie 0.29 steps off, with a kurtosis of 1.8. An
# export hugs the rounded values, and its own noise forms a bell, with a kurtosis of about 3.
LEAST_OFFSET, FARTHEST_OFFSET, MOST_KURTOSIS = 0.26, 0.8, 2.3

SMOOTH_RANGE = 20  # levels; in such a block, whole rows of pixels round alike
CLIPPED = 245
FITTING_ROUNDS = 40
SAMPLE_BLOCKS = 4096

_UNDOING = {Transpose.ROTATE_90: Transpose.ROTATE_270, Transpose.ROTATE_270: Transpose.ROTATE_90}


class Encoded(NamedTuple):
    """A picture as its encoder left it. Without loss, the steps are zero."""

    image: Image.Image  # as it lies in the file: YCbCr, L or RGB
    turn: Transpose | None  # what makes that upright
    steps: Floats
    color_step: float  # of the mean color of a cell

    @property
    def gray(self) -> Image.Image:
        return self.image.getchannel(0) if self.image.mode == "YCbCr" else self.image.convert("L")

    def as_stored(self, upright: Image.Image) -> Image.Image:
        if self.turn is None:
            return upright
        return upright.transpose(_UNDOING.get(self.turn, self.turn))


class Derivation:
    """What speaks for `copy` having been made from `source`, an upright RGB picture no smaller."""

    def __init__(self, source: Image.Image, copy: Encoded) -> None:
        self._copy = copy
        self._source = copy.as_stored(source)
        self._gray = self._source.convert("L")
        self._size = copy.image.size
        self._is_resized = self._source.size != self._size
        self._frame = closest_frame(self._gray, copy.gray)
        self._blocks, self._is_filling = blocks(copy.gray), is_filling(self._size)
        # Only whole blocks that were not clipped still have the waves that were stored.
        is_clipped = (self._blocks.min(axis=1) == 0) | (self._blocks.max(axis=1) == 255)
        self._is_exact = ~is_clipped & ~self._is_filling[:, -1]
        exact = np.flatnonzero(self._is_exact)
        self._sample = exact[:: 1 + len(exact) // SAMPLE_BLOCKS]
        self._waves = waves(self._blocks[self._sample])

    def adds_nothing(self) -> bool:
        """Whether shrinking and compressing explain all that is in the copy."""
        if len(self._sample) < SIDE or self.is_noisy():
            return False
        if not have_same_colors(self._in_color, self._copy.image, self._copy.color_step):
            return False
        everywhere = np.array_split(
            np.arange(len(self._blocks)), 1 + len(self._blocks) // SAMPLE_BLOCKS
        )
        return not any(map(self._has_own_content, everywhere))

    def has_lost_something(self) -> bool:
        """Whether the source holds what it cannot have had from the copy."""
        if self._has_unrounded_values is None:
            return self._is_resized and self._finer_detail > LEAST_FINER
        is_finer = not self._is_resized or self._finer_detail > MOST_ENLARGED
        return self._has_unrounded_values and is_finer

    def is_enlargement(self) -> bool:
        """Whether it was rather the other way around, and the source was made from the copy."""
        if not len(self._sample) or self._finer_detail > MOST_ENLARGED:
            return False
        return not self._has_unrounded_values or self.is_noisy()

    def is_noisy(self) -> bool:
        """Whether it differs by more than rounding explains, as the frames of a scene do."""
        bound, most = self._bound, MOST_NOISY
        if self._is_resized:  # which averages much of the noise away
            bound = bound + RESIZING_NOISE + NOISY_SPREAD * self._spread(self._sample)[:, None]
            most = MOST_NOISY_RESIZED
        return max(self._shares_past(bound, self._expected_waves)) > most

    def is_noisy_in_other_light(self, gain: float, source_steps: Floats) -> bool:
        """The same for two files of equal rank, one of them brighter. Only calm parts tell."""
        expected = self._expected_waves * np.float32(gain)
        bound = self._bound + gain * source_steps / 2 + ROUNDING + np.abs(expected) / 5
        brightest = blocks(reduce(ImageChops.lighter, self._source.split()))[self._sample]
        bound[brightest.max(axis=1) * max(gain, 1) >= CLIPPED] = np.inf
        return self._shares_past(bound, expected)[1] > MOST_NOISY

    def _shares_past(self, bound: Floats, expected: Floats) -> tuple[float, float]:
        """Of the broad waves: in all blocks, and in the calmest third."""
        if not len(self._sample):
            return 0, 0
        shares = (np.abs(expected - self._waves) > bound)[:, IS_BROAD].mean(axis=1)
        calmest = (
            np.abs(expected + self._waves)[:, 1:].sum(axis=1).argsort()[: 1 + len(shares) // 3]
        )
        return float(shares.mean()), float(shares[calmest].mean())

    @cached_property
    def _finer_detail(self) -> float:
        return finer_detail(self._gray, self._copy.gray, self._frame)

    @cached_property
    def _has_unrounded_values(self) -> bool | None:
        """Whether the source's waves lie evenly within the copy's steps. None if too few tell."""
        steps = self._copy.steps
        is_rounded = (np.abs(self._waves) > steps / 2) & (steps >= LEAST_STEP)
        if np.count_nonzero(is_rounded) < LEAST_ROUNDED:
            return None
        offsets = ((self._expected_waves - self._waves) / steps.clip(1))[is_rounded]
        squares = np.square(offsets.clip(-FARTHEST_OFFSET, FARTHEST_OFFSET))
        is_flat = np.square(squares).mean() <= MOST_KURTOSIS * squares.mean() ** 2
        return bool(is_flat and squares.mean() >= LEAST_OFFSET**2)

    def _has_own_content(self, rows: Rows) -> bool:
        expected, found = waves(self._expected[rows]), waves(self._blocks[rows])
        allowed = MOST_EXCESS + self._doubt * (self._spread(rows) + CALM_SPREAD)
        steps = self._copy.steps.clip(1)
        stored = (found / steps).round() * steps  # free of the decoder's rounding
        gaps = np.minimum(np.abs(found - expected), np.abs(stored - expected))
        is_off = np.linalg.norm((gaps - self._bound).clip(0), axis=1) > allowed
        is_smooth = np.ptp(self._blocks[rows], axis=1) <= SMOOTH_RANGE
        if (is_off & self._is_exact[rows] & ~is_smooth).any():
            return True
        return not self._could_have_fit(rows[is_off], expected[is_off], allowed[is_off])

    def _could_have_fit(self, rows: Rows, expected: Floats, allowed: Floats) -> bool:
        """Whether blocks fit for some values that the decoder may have rounded, clipped or cut."""
        pixels, is_filling = self._blocks[rows].astype(np.float32), self._is_filling[rows]
        least = np.where(is_filling | (pixels == 0), -np.inf, pixels - 0.5)
        most = np.where(is_filling | (pixels == 255), np.inf, pixels + 0.5)
        for _ in range(FITTING_ROUNDS):
            found = waves(pixels)
            misfit = found - found.clip(expected - self._bound, expected + self._bound)
            if (np.linalg.norm(misfit, axis=1) <= allowed).all():
                return True
            pixels = pixels_of(found - 1.8 * misfit).clip(least, most)  # overshooting is quicker
        return False

    @cached_property
    def _bound(self) -> Floats:
        return np.asarray(self._copy.steps.clip(1) / 2 + ROUNDING, np.float32)

    @cached_property
    def _expected(self) -> Blocks:
        """The copy before it was rounded: by the filter that made it, or a blend that is close."""
        if not self._is_resized:
            return blocks(self._gray)
        parts = [*self._shrunk, *_nudged(BICUBIC(self._gray, self._frame, self._size))]
        sampled = [waves(it[self._sample]) for it in parts]
        weighted = zip(blend(sampled, self._waves), parts, strict=True)
        blended = np.asarray(sum(weight * it for weight, it in weighted))
        return min(blocks(self._in_color), blended, key=self._misfit)

    @cached_property
    def _in_color(self) -> Image.Image:
        """The source at the copy's size, with each channel rounded and clipped on its own."""
        if not self._is_resized:
            return self._source
        best = int(np.argmin([self._misfit(it) for it in self._shrunk]))
        return FILTERS[best](self._source, self._frame, self._size)

    @cached_property
    def _expected_waves(self) -> Floats:
        return waves(self._expected[self._sample])

    @cached_property
    def _shrunk(self) -> list[Blocks]:
        return [blocks(resize(self._gray, self._frame, self._size)) for resize in FILTERS]

    @cached_property
    def _doubt(self) -> float:
        """How far another program's arithmetic is off, as most blocks show. A mark stands out."""
        shares = self._excess(self._expected_waves) / (self._spread(self._sample) + CALM_SPREAD)
        usual = np.sort(shares)[-max(len(shares) // 33, SIDE)]  # however few blocks there are
        return min(2 * float(usual), MOST_DOUBT)

    def _spread(self, rows: Rows) -> Floats:
        """How much the choice of a filter matters in these blocks."""
        if not self._is_resized:
            return np.zeros(len(rows), np.float32)
        sharp, soft = (it[rows].astype(np.float32) for it in self._shrunk[:2])
        return np.asarray(np.linalg.norm(sharp - soft, axis=1))

    def _misfit(self, expected: Blocks) -> float:
        return float(np.square(self._excess(waves(expected[self._sample]))).sum())

    def _excess(self, expected: Floats) -> Floats:
        """By how much each sampled block lies past its steps."""
        return np.asarray(
            np.linalg.norm((np.abs(expected - self._waves) - self._bound).clip(0), axis=1)
        )


def _nudged(gray: Image.Image) -> list[Blocks]:
    """The picture shifted, and stretched, by a fraction of a pixel along each axis."""
    width, height = gray.size
    boxes = (0.25, 0, 0, 0), (0, 0.25, 0, 0), (0, 0, -0.25, 0), (0, 0, 0, -0.25)
    return [
        blocks(BICUBIC(gray, tuple(np.add(it, (0, 0, width, height))), gray.size)) for it in boxes
    ]
