"""Scenes on, beside and under the sea."""

import numpy as np
from canvas import WHITE, Canvas, box, mix, oval, stroke
from motifs import ALONG, birds, clouds, palm, sailboat, sky, sun, sunbeams, wisps
from palettes import Palette, any_of


def sunsets(c: Canvas, tone: Palette) -> None:
    horizon, x, radius = c.between(0.52, 0.7), c.somewhere(0.28), c.between(0.06, 0.16)
    sky(c, tone, horizon, c.between(0.58, 0.85), 0.22)
    wisps(c, tone(0.3), horizon)
    sun(c, tone, x, horizon - radius * c.between(0.3, 1.6), radius)
    wisps(c, tone(0.58), horizon - 0.08)
    coast = horizon + 0.03 - 0.2 * abs(c.x[0] - x) + 0.025 * c.crags(6)
    c.land(coast, tone(0.78), tone(0.6))
    c.reflect(horizon, tone(0.8), 0.05)
    glitter = np.exp(-(((c.x - x) / radius) ** 2)) * np.clip(c.noise(14, 120) * 2, 0, 1)
    c.light(tone(0.12), glitter * (c.y > horizon) * (1.4 - c.y))
    if c.chance(0.5):
        edge = c.width * (0.92 if x < c.width / 2 else 0.08)
        c.fill(tone(1), palm(c, edge, c.between(0.62, 0.78)) + palm(c, edge + 0.06, 0.45))
    else:
        sailboat(c, c.somewhere(0.2), horizon + 0.12, c.between(0.13, 0.24), tone(0.92), tone(1))
        birds(c, tone(0.95))


def seas(c: Canvas, tone: Palette) -> None:
    horizon = c.between(0.42, 0.6)
    sky(c, tone, horizon, c.between(0.25, 0.55), 0.03)
    clouds(c, WHITE, tone(0.2), horizon - 0.05)
    birds(c, tone(0.8))
    for row, near in enumerate(np.linspace(0, 1, 9)):
        phase = c.x[0] * (32 - 26 * near**0.6) + c.between(0, 3) + c.swell(5) * 0.6
        level = horizon + (0.93 - horizon) * near**1.6
        crest = level + (0.003 + 0.05 * near**1.5) * np.hypot(np.sin(phase), 0.15)
        c.land(crest, tone(0.36 + 0.2 * near), tone(0.66 + 0.24 * near), 0.05 + 0.15 * near)
        foam = c.inside(near * 0.008 * (0.6 + c.noise(14, 14, 2)) - abs(c.y - crest))
        c.paint(tone(0.03), foam * 0.75)
        if row == 3 and c.chance(0.55):
            hull = Palette("ruby")(0.55)
            sailboat(c, c.somewhere(0.25), level + 0.035, c.between(0.24, 0.38), WHITE, hull)
        elif row == 3:
            lighthouse(c, tone, c.somewhere(0.25), level - 0.04)


def lighthouse(c: Canvas, tone: Palette, x: float, y: float) -> None:
    top, lamp = y - 0.24, Palette("amber")(0.15)
    bands = mix(WHITE, Palette("ruby")(0.5), np.sin((c.y - top) * 65) * 6)
    tower = [stroke(x, y + 0.03 - 0.27 * ALONG, 0.075, 0.042)]
    c.fill(mix(bands, tone(0.8), (c.x - x) * 12), tower)
    c.light(lamp, c.inside(abs(c.x - x) * 0.14 - abs(c.y - top + 0.02)) * (0.7 - abs(c.x - x)))
    c.fill(lamp, [box(x - 0.015, top - 0.035, x + 0.015, top)])
    roof = [(x - 0.027, top - 0.035), (x, top - 0.065), (x + 0.027, top - 0.035)]
    c.fill(tone(0.9), [roof, box(x - 0.031, top - 0.004, x + 0.031, top + 0.005)])
    rock = y + 2.5 * (c.x[0] - x) ** 2 + 0.012 * c.crags(25)
    c.paint(tone(0.88), c.inside(c.y - rock) * c.inside(y + 0.1 - c.y))


def beaches(c: Canvas, tone: Palette) -> None:
    angle, sand = c.between(0, 2 * np.pi), any_of(c.rng, "sand sand clay linen")
    offshore = (c.x - c.width / 2) * np.cos(angle) + (c.y - 0.5) * np.sin(angle)
    offshore += c.between(0.05, 0.25) + 0.07 * c.noise(2, 2, 2)
    c.paint(sand(0.13 + 0.17 * np.exp(-abs(offshore) * 14) + 0.015 * c.noise(30, 30)))
    water = tone(0.22 + offshore * 0.75 + 0.035 * c.noise(9, 9, 3))
    c.paint(water, c.inside(offshore) * (0.5 + offshore * 5))
    for line, strength in ((0, 1), (0.08, 0.8), (0.2, 0.4)):
        behind = offshore - line + 0.018 * c.noise(9, 9, 3)
        lace = np.exp(-abs(behind) * 50) + np.exp(-abs(behind) * 16 - 7 * abs(c.noise(26, 26)))
        c.paint(WHITE, c.inside(behind) * lace * strength)
    for x, y in c.rng.permutation(np.mgrid[0.1 : c.width : 0.17, 0.1:1:0.17].reshape(2, -1).T)[:16]:
        if offshore[int(y * c.rows), int(x * c.rows)] < -0.1:
            c.fill(sand(0.7), [oval(x + 0.02, y + 0.02, 0.045, 0.045)], 0.35)
            wedges = np.sin(np.arctan2(c.y - y, c.x - x) * 5) * 3
            canopy = mix(any_of(c.rng, "ruby azure amber rose")(0.5), WHITE, wedges)
            c.fill(canopy, [oval(x, y, 0.045, 0.045)])
    x, y = c.width / 2 + 0.3 * np.cos(angle), 0.5 + 0.3 * np.sin(angle)
    c.fill(tone(0.9), [oval(x + 0.015, y + 0.025, 0.055, 0.018, angle + 1)], 0.4)
    c.fill(WHITE, [oval(x, y, 0.055, 0.018, angle + 1)])
    c.fill(sand(0.55), [oval(x, y, 0.034, 0.01, angle + 1)])


def jellyfish(c: Canvas, tone: Palette) -> None:
    source, skin = c.somewhere(0.2), any_of(c.rng, "rose amber lagoon orchid coral")
    c.paint(tone(c.between(0.35, 0.55) + c.distance(source, 0) * 0.42))
    sunbeams(c, tone(0.25), source, 0.5)
    along = np.linspace(0, 1, 40)
    for x, height in c.scatter(14, 0.1, 0.35):
        sway = x + 0.012 * np.sin(along * 9 + x * 40)
        c.fill(tone(0.98), [stroke(sway, 1 - height * along, 0.022, 0.002)], 0.7)
    for size, place in zip((0.045, 0.08, 0.18), c.rng.permutation([0.22, 0.5, 0.78]), strict=True):
        x, y, drift = place * c.width, c.between(0.25, 0.52), c.between(-0.8, 0.8)
        c.glow(skin(0.45), x, y - size / 3, size * 1.2)
        threads = []
        for offset in np.linspace(-0.8, 0.8, 9):
            curl = offset + drift * along**2 + 0.2 * along * np.sin(along * 10 + c.between(0, 3))
            girth = size * (0.14 if abs(offset) < 0.3 else 0.03)
            threads.append(stroke(x + size * curl, y + size * along * c.between(2, 3.6), girth, 0))
        c.light(skin(0.25), c.mask(threads) * (0.85 - (c.y - y) / size / 6))
        dome = np.hypot(c.x - x, (c.y - y) * 1.15) / size
        hem = y + size * 0.1 * abs(np.sin((c.x - x) / size * 11))
        bell = c.inside((1 - dome) * size) * c.inside(hem - c.y)
        ribs = 0.05 * np.cos(np.arctan2(c.x - x, c.y - y + size) * 20)
        c.paint(skin(0.5 - 0.42 * dome**2 + ribs), bell * 0.88)
    c.fill(tone(0.1), [oval(x, y, *[c.between(0.001, 0.005)] * 2) for x, y in c.scatter(60)], 0.5)
