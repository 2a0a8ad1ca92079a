"""Things that appear in more than one kind of scene."""

import numpy as np
from canvas import WHITE, Array, Canvas, Shape, mix, oval, stroke
from palettes import Palette

ALONG = np.linspace(0, 1, 16)


def sky(c: Canvas, tone: Palette, horizon: float, top: float, low: float = 0.08) -> None:
    c.paint(tone(top + (low - top) * np.minimum(c.y / horizon, 1) ** 1.2))


def sun(c: Canvas, tone: Palette, x: float, y: float, radius: float) -> None:
    c.glow(tone(0.2), x, y, radius * 2 + 0.08)
    c.paint(mix(tone(0), WHITE, 0.4 - (c.y - y) / radius / 2), c.inside(radius - c.distance(x, y)))


def stars(c: Canvas, horizon: float = 1) -> None:
    radii = 0.001 + 0.003 * c.rng.random(130) ** 5
    dots = [oval(x, y, r, r) for (x, y), r in zip(c.scatter(130), radii, strict=True)]
    c.fill(WHITE, dots, 0.9 * (1 - (c.y / horizon) ** 3))


def wisps(c: Canvas, color: Array, horizon: float) -> None:
    cover = np.clip((c.noise(2, 15, 4) - 0.2) * 1.5, 0, 0.7)
    c.paint(color, cover * np.clip((horizon - c.y) * 5, 0, 1))


def clouds(c: Canvas, lit: Array, shaded: Array, horizon: float) -> None:
    for x, y in c.scatter(4, 0.18, horizon):
        size = c.between(0.12, 0.26)
        puffs = []
        for offset in np.linspace(-1, 1, 8):
            radius = size * (1.3 - abs(offset)) * c.between(0.2, 0.38)
            puffs.append(oval(x + offset * size, y - radius * 0.4, radius * 1.25, radius))
        c.fill(mix(shaded, lit, (y - c.y) / size * 3), puffs, c.inside(y - c.y) * 0.9)


def birds(c: Canvas, color: Array) -> None:
    center, wing = c.somewhere(0.25), np.linspace(-1, 1, 13)
    flock = []
    for x, y in c.rng.normal((center, 0.25), (0.12, 0.05), (c.rng.integers(3, 7), 2)):
        span = c.between(0.012, 0.024)
        lift = np.sin(abs(wing) * 2.2) * 0.45 + wing * c.between(-0.3, 0.3)
        flock.append(stroke(x + wing * span, y - lift * span, 0.003, 0.003))
    c.fill(color, flock, 0.85)


def pine(c: Canvas, x: float, y: float, height: float) -> Shape:
    tiers = np.linspace(0.1, 0.9, int(6 + height * 16))
    sides = []
    for side in (-1, 1):
        edge = [(x, y - height)]
        for tier in tiers:
            reach, level = side * height * tier * c.between(0.17, 0.25), y - height * (1 - tier)
            edge += [(x + reach, level), (x + reach * 0.4, level - height * 0.015)]
        sides.append([*edge, (x + side * height * 0.02, y + height * 0.1)])
    return sides[0] + sides[1][::-1]


def treeline(c: Canvas, skyline: Array, height: float, count: int) -> list[Shape]:
    return [
        pine(c, x, c.height(skyline, x) + height * 0.15, height * c.between(0.5, 1.2))
        for x, _ in c.scatter(int(count * c.width))
    ]


def palm(c: Canvas, x: float, height: float) -> list[Shape]:
    lean = c.between(0.03, 0.2) * np.sign(c.width / 2 - x)
    shapes: list[Shape] = [stroke(x + lean * ALONG**2, 1 - height * ALONG, 0.028, 0.011)]
    for angle in np.linspace(-3.6, 0.45, 9) + c.rng.normal(0, 0.12, 9):
        reach = height * c.between(0.26, 0.34)
        xs = x + lean + reach * ALONG * np.cos(angle)
        ys = 1 - height + reach * (ALONG * np.sin(angle) + 0.45 * ALONG**2)
        shapes.append(stroke(xs, ys, 0.007, 0.002))
        for i in range(1, len(ALONG)):
            droop = reach * 0.22 * np.sin(ALONG[i] * 2.7)
            tip = (xs[i] + droop * np.cos(angle) * 0.5, ys[i] + droop)
            shapes.append([(xs[i - 1], ys[i - 1]), (xs[i], ys[i]), tip])
    return shapes


def sailboat(c: Canvas, x: float, y: float, size: float, sail: Array, hull: Array) -> None:
    sails = [[(0, -1), (0, -0.13), (-0.42, -0.13)], [(0.04, -0.88), (0.38, -0.13), (0.04, -0.13)]]
    keel = np.array([(-0.45, -0.09), (0.48, -0.09), (0.32, 0.05), (-0.35, 0.05)])
    c.fill(sail, np.array(sails) * size + (x, y))
    c.fill(hull, [keel * size + (x, y)])


def sunbeams(c: Canvas, color: Array, x: float, power: float) -> None:
    angle = np.arctan2(c.x - x, c.y + 0.25)
    beams = np.interp(angle, np.linspace(-1.6, 1.6, 60), c.rng.random(60) ** 3)
    c.light(color, beams * power * (1 - c.y))


def ranges(c: Canvas, tone: Palette, levels: Array, shades: Array, relief: float) -> None:
    """Mountain ridges from far to near, with haze between them."""
    for level, shade in zip(levels, shades, strict=True):
        c.land(level + relief * c.crags(c.between(2.5, 4.5)), tone(shade), tone(shade - 0.17))


def peaks(c: Canvas, tone: Palette, foot: float, height: float, shade: float) -> None:
    """Snow-capped summits, each with a lit and a shaded face."""
    for scale in (1, 0.75, 0.55):
        x, top = c.somewhere(scale * 0.3), foot - height * scale
        below = c.y - top
        skyline = top + abs(c.x[0] - x) * c.between(0.65, 0.95) + 0.018 * c.crags(14)
        spine = x + below * (0.2 + 0.35 * c.noise(0, 12, 3))
        shadow = c.inside(c.x - spine)
        snow = c.inside(height * scale * 0.4 - below + 0.05 * c.noise(28, 5, 2))
        rock = shade + 0.4 - snow * 0.48 + shadow * 0.22
        color = mix(tone(rock), tone(shade + 0.25), (c.y - foot) / 0.25 + 0.7)
        c.paint(color, c.inside(c.y - skyline))
