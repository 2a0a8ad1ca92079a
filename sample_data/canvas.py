"""A surface to paint on. `y` runs from 0 at the top to 1, and `x` from 0 to `width`."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Array = NDArray[np.floating[Any]]
Field = Array | float
Shape = Array | Sequence[tuple[float, float]]

OVERSAMPLING = 3
WHITE = np.ones(3)


def mix(start: Array, end: Array, amount: Field) -> Array:
    return np.asarray(start + (end - start) * np.clip(amount, 0, 1)[..., None])


def oval(x: float, y: float, across: float, down: float, tilt: float = 0) -> Array:
    turn = np.linspace(0, 2 * np.pi, 28)
    points = (across * np.cos(turn) + 1j * down * np.sin(turn)) * np.exp(1j * tilt)
    return np.column_stack([x + points.real, y + points.imag])


def box(left: float, top: float, right: float, bottom: float) -> Array:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def stroke(x: Field, y: Field, start_width: float, end_width: float) -> Array:
    """The outline of a tapering line through the given points."""
    path = np.asarray(x + 1j * y)
    side = 1j * np.exp(1j * np.angle(np.gradient(path)))
    side *= np.linspace(start_width, end_width, len(path)) / 2
    outline = np.concatenate([path + side, (path - side)[::-1]])
    return np.column_stack([outline.real, outline.imag])


class Canvas:
    def __init__(self, size: tuple[int, int], rng: np.random.Generator) -> None:
        self.columns, self.rows = size
        self.rng = rng
        self.width = self.columns / self.rows
        self.x, self.y = np.meshgrid(
            np.arange(self.columns) / self.rows, np.arange(self.rows) / self.rows
        )
        self.pixels: Array = np.zeros((self.rows, self.columns, 3))

    def between(self, low: float, high: float) -> float:
        return float(self.rng.uniform(low, high))

    def chance(self, probability: float) -> bool:
        return self.between(0, 1) < probability

    def somewhere(self, margin: float = 0) -> float:
        return self.between(margin, 1 - margin) * self.width

    def scatter(self, count: int, top: float = 0, bottom: float = 1) -> list[tuple[float, float]]:
        return [(self.somewhere(), self.between(top, bottom)) for _ in range(count)]

    def noise(self, across: float, down: float, octaves: int = 1) -> Array:
        """Smooth noise, roughly within ±1, with so many bumps per unit of length."""
        total = np.zeros_like(self.x)
        for scale in 2 ** np.arange(octaves):
            shape = (int(down * scale) + 1, int(across * scale * self.width) + 2)
            coarse = Image.fromarray(self.rng.uniform(-1, 1, shape).astype(np.float32))
            fine = coarse.resize((self.columns, self.rows), Image.Resampling.BICUBIC)
            total += np.asarray(fine) / scale
        return total

    def crags(self, peaks: float) -> Array:
        """A jagged skyline, one height per column, roughly within ±1."""
        total = np.zeros(self.columns)
        for octave in range(6):
            knots = np.cumsum(self.rng.uniform(0.5, 1.5, 400)) / (peaks * 2**octave) - 0.6
            heights = self.rng.uniform(0.1, 1, 400) * (-1) ** np.arange(400)
            total += np.interp(self.x[0], knots, heights) * 0.42**octave
        return total

    def swell(self, frequency: float) -> Array:
        """A rolling skyline, one height per column, roughly within ±1."""
        slow, quick = (self.x[0] * frequency * k + self.between(0, 7) for k in (1, 2.1))
        return np.asarray(np.sin(slow) * 0.8 + np.sin(quick) * 0.25)

    def height(self, skyline: Array, x: float) -> float:
        return float(np.interp(x, self.x[0], skyline))

    def distance(self, x: float, y: float) -> Array:
        return np.asarray(np.hypot(self.x - x, self.y - y))

    def inside(self, depth: Array) -> Array:
        """A mask, with a smooth edge, of where `depth` is positive."""
        return np.asarray(np.clip(depth * self.rows + 0.5, 0, 1))

    def mask(self, shapes: Iterable[Shape]) -> Array:
        sheet = Image.new("L", (self.columns * OVERSAMPLING, self.rows * OVERSAMPLING))
        pen = ImageDraw.Draw(sheet)
        for shape in shapes:
            pen.polygon((np.asarray(shape) * sheet.height).ravel().tolist(), fill=255)
        return np.asarray(sheet.reduce(OVERSAMPLING), dtype=np.float64) / 255

    def paint(self, color: Array, mask: Field = 1) -> None:
        self.pixels = mix(self.pixels, color, mask)

    def fill(self, color: Array, shapes: Iterable[Shape], opacity: Field = 1) -> None:
        self.paint(color, self.mask(shapes) * opacity)

    def land(self, skyline: Array, crest: Array, foot: Array, fade: float = 0.25) -> Array:
        """Paint everything below a skyline and return its mask."""
        mask = self.inside(self.y - skyline)
        self.paint(mix(crest, foot, (self.y - skyline.min()) / fade), mask)
        return mask

    def light(self, color: Array, amount: Array) -> None:
        self.pixels = 1 - (1 - self.pixels) * (1 - color * np.clip(amount, 0, 1)[..., None])

    def glow(self, color: Array, x: float, y: float, reach: float, power: float = 0.7) -> None:
        self.light(color, power * np.exp(-self.distance(x, y) / reach))

    def reflect(self, shore: float, water: Array, ripple: float = 0.02) -> None:
        """Turn everything below `shore` into water that mirrors what is above."""
        depth = np.maximum(self.y - shore, 0)
        mirrored = np.zeros_like(self.pixels)
        ripples = self.noise(5, 110)
        for smear in np.linspace(0, 0.06, 4):
            x = (self.x + ripples * ripple * (0.2 + 3 * depth)) * self.rows
            y = np.abs(shore - depth * (1 - smear + ripples * ripple * 4)) * self.rows
            rows = np.clip(y, 0, shore * self.rows - 1).astype(int)
            mirrored += self.pixels[rows, np.clip(x, 0, self.columns - 1).astype(int)] / 4
        self.paint(mix(mirrored, water, 0.2 + depth * 0.9), self.inside(self.y - shore))

    def image(self) -> Image.Image:
        return Image.fromarray((np.clip(self.pixels, 0, 1) * 255).round().astype(np.uint8))
