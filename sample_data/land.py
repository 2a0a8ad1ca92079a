"""Landscapes."""

import numpy as np
from canvas import WHITE, Canvas, Shape, box, mix, oval, stroke
from motifs import ALONG, birds, clouds, peaks, pine, ranges, sky, sun, sunbeams, treeline, wisps
from palettes import Palette, any_of


def mountains(c: Canvas, tone: Palette) -> None:
    sky(c, tone, 0.55, c.between(0.2, 0.55), 0.02)
    sun(c, tone, c.somewhere(0.2), c.between(0.17, 0.32), c.between(0.04, 0.1))
    wisps(c, tone(0.08), 0.5)
    if c.chance(0.55):
        peaks(c, tone, 0.7, c.between(0.42, 0.58), 0.1)
        ranges(c, tone, np.linspace(0.68, 0.92, 3), np.linspace(0.58, 0.97, 3), 0.05)
    else:
        ranges(c, tone, np.linspace(0.42, 0.92, 6), np.linspace(0.3, 1, 6), 0.075)
        birds(c, tone(0.8))


def lakes(c: Canvas, tone: Palette) -> None:
    shore = c.between(0.54, 0.66)
    sky(c, tone, shore, c.between(0.35, 0.65))
    clouds(c, tone(0), tone(0.25), 0.4)
    peaks(c, tone, shore, c.between(0.33, 0.48), 0.08)
    for shade, height in ((0.66, 0.07), (0.9, 0.17)):
        gap = np.clip(abs(c.x[0] - c.somewhere(0.35)) * 2 - height * 3, 0, 1)
        c.fill(tone(shade), treeline(c, shore + height * (1 - gap), height, 70))
    c.reflect(shore, tone(0.65), 0.012)
    c.paint(tone(0.1), 0.4 * np.exp(-abs(c.y - shore) * 70))


def forests(c: Canvas, tone: Palette) -> None:
    source, top = c.somewhere(0.15), c.between(0.25, 0.48)
    sky(c, tone, 0.5, 0.3, 0.02)
    sun(c, tone, source, top - 0.12, 0.055)
    for near in np.linspace(0, 1, 5):
        skyline = top + (1.02 - top) * near + 0.06 * c.swell(3)
        trees = c.mask(treeline(c, skyline, 0.08 + 0.3 * near**1.5, int(65 - 54 * near)))
        haze = np.clip((c.y - skyline + 0.06) * 1.3, 0, 0.2) * (1 - near**4)
        c.paint(tone(0.3 + 0.68 * near - haze), np.maximum(trees, c.inside(c.y - skyline)))
    sunbeams(c, tone(0.1), source, 0.45)


def autumn(c: Canvas, tone: Palette) -> None:
    source, floor = c.somewhere(0.2), c.between(0.6, 0.8)
    c.paint(tone(c.distance(source, 0.55) * c.between(0.4, 1)))
    c.land(floor + 0.01 * c.swell(4), tone(0.25), tone(0.8), 0.35)
    near_by = np.maximum(c.y - floor, 0)
    trail = near_by * 0.9 - abs(c.x - source - 0.3 * near_by * np.sin(near_by * 22))
    c.paint(tone(0.05 + near_by), c.inside(trail) * (near_by > 0))
    for near in np.linspace(0, 1, 4):
        trunks = []
        for x, y in c.scatter(int((16 - 12 * near) * c.width), 0.01, 0.05):
            if abs(x - source) > 0.04 + 0.24 * near:
                lean, girth = c.between(-0.05, 0.05), 0.009 + 0.035 * near**2
                xs, ys = x + lean * ALONG**2, (floor + y + 0.2 * near**2) * (1 - ALONG)
                bough = xs[7] - lean * 3 * ALONG**0.7, ys[7] * (1 - ALONG)
                trunks += [stroke(xs, ys, girth, girth / 2), stroke(*bough, girth / 2, 0.002)]
        c.fill(tone(0.32 + 0.66 * near), trunks)
        for shade in (0.2 + 0.45 * near, 0.12 + 0.28 * near):
            crowns = np.repeat(c.scatter(int(7 * c.width), -0.05, 0.45 - 0.28 * near), 45, axis=0)
            spots = [*c.rng.normal(crowns, (0.055, 0.03)), *c.scatter(25, floor + 0.08)]
            size = 0.01 + 0.006 * near
            c.fill(tone(shade), [oval(x, y, size, size / 2, c.between(0, 3)) for x, y in spots])
    sunbeams(c, tone(0.15), source, 0.4)


def dunes(c: Canvas, tone: Palette) -> None:
    horizon = c.between(0.35, 0.55)
    air = tone if c.chance(0.5) else any_of(c.rng, "azure dusk dawn mist")
    sky(c, air, horizon, c.between(0.4, 0.7))
    sun(c, air, c.somewhere(0.15), horizon * c.between(0.35, 0.7), c.between(0.03, 0.09))
    for near in np.linspace(0, 1, 6):
        x, top = c.somewhere(0.05), horizon - 0.03 + 0.36 * near**1.3
        skyline = top + (0.1 + 0.2 * near) * (1 - np.exp(-np.hypot(c.x[0] - x, 0.03) * 2.2))
        below = c.y - skyline.min()
        spine = x + below * 0.3 + np.sin(below * c.between(14, 24)) * (0.06 + below * 0.4)
        shadow = c.inside(c.x - spine) * (0.2 + 0.15 * near) * np.exp(-abs(c.x - spine))
        ripples = np.sin((c.y - skyline) * 210 + c.x * 50 + 4 * c.noise(5, 5)) * 0.018 * near**2
        shade = 0.24 + 0.12 * near + below * 0.7 + shadow + ripples
        c.paint(tone(shade), c.inside(c.y - skyline))


def canyons(c: Canvas, tone: Palette) -> None:
    air = tone if c.chance(0.6) else any_of(c.rng, "dusk lagoon dawn")
    sky(c, air, 0.65, c.between(0.35, 0.65))
    sun(c, air, c.somewhere(0.2), c.between(0.2, 0.45), c.between(0.05, 0.12))
    wisps(c, air(0.12), 0.55)
    for near in np.linspace(0, 1, 3):
        mesa = np.interp(c.swell(c.between(4, 8)), [-0.5, 0.4, 0.5, 1], [0, 0.4, 0.95, 1])
        skyline = 0.62 + 0.12 * near - mesa * (0.12 + 0.22 * near) + 0.006 * c.crags(25)
        rock = 0.03 * np.tanh(8 * c.noise(1, 28, 2)) - 0.4 * (c.y - 0.5)
        c.paint(tone(0.36 + 0.3 * near + rock), c.inside(c.y - skyline))
    ground = 0.92 + 0.03 * c.swell(3)
    c.land(0.82 + 0.02 * c.swell(4), tone(0.7), tone(0.5))
    c.land(ground, tone(0.9), tone(1))
    for x, size in c.scatter(3, 0.1, 0.3):
        y, girth = c.height(ground, x) + 0.01, size * 0.1
        limbs = [(np.full(16, x), y - size * ALONG)]
        for side, joint in ((-1, 0.35), (1, 0.5)):
            bend = x + side * size * 0.22 * (1 - (1 - ALONG) ** 4)
            limbs.append((bend, y - size * (joint + 0.32 * ALONG**2)))
        tips = [oval(xs[-1], ys[-1], girth / 2, girth / 2) for xs, ys in limbs]
        c.fill(tone(0.96), [*tips, *(stroke(xs, ys, girth, girth) for xs, ys in limbs)])


def snow(c: Canvas, tone: Palette) -> None:
    sky(c, tone, 0.6, c.between(0.25, 0.85), 0.15)
    sun(c, tone, c.somewhere(0.15), c.between(0.12, 0.3), 0.04)
    ranges(c, tone, np.array([0.48]), np.array([0.34]), 0.09)
    for near in np.linspace(0, 1, 3):
        skyline = 0.6 + 0.24 * near + 0.04 * c.swell(3)
        c.fill(tone(0.45 + 0.2 * near), treeline(c, skyline, 0.1 + 0.1 * near, int(22 - 19 * near)))
        c.land(skyline, mix(tone(0.04), WHITE, 0.6), tone(0.27), 0.3)
    x, y = c.somewhere(0.3), c.between(0.78, 0.86)
    walls = np.array([(-7, 0), (-7, -7), (0, -13), (7, -7), (7, 0)]) / 100 + (x, y)
    c.fill(tone(0.35), [oval(x, y, 0.12, 0.012)], 0.6)
    c.fill(any_of(c.rng, "ruby sand ember")(0.68), [walls])
    c.fill(WHITE, [stroke(x + (ALONG - 0.5) * 0.18, y - 0.14 + abs(ALONG - 0.5) / 6, 0.02, 0.02)])
    c.fill(Palette("amber")(0.15), [box(x - 0.017, y - 0.07, x + 0.017, y - 0.03)])
    c.glow(Palette("amber")(0.4), x, y - 0.05, 0.04)
    for offset in c.rng.choice([-1, 1], 3) * c.rng.uniform(0.25, 0.6, 3):
        c.fill(tone(c.between(0.7, 0.9)), [pine(c, x + offset, 0.98, c.between(0.3, 0.55))])
    flakes = [oval(x, y, *[c.between(0.002, 0.006)] * 2) for x, y in c.scatter(130)]
    c.fill(WHITE, flakes, 0.8)


def hills(c: Canvas, tone: Palette) -> None:
    horizon, air = c.between(0.3, 0.48), any_of(c.rng, "azure lagoon mist dusk")
    sky(c, air, horizon, 0.42, 0.03)
    clouds(c, WHITE, air(0.15), horizon - 0.05)
    for near in np.linspace(0, 1, 5):
        skyline = horizon + 0.46 * near**1.3 + (0.025 + 0.045 * near) * c.swell(c.between(2.5, 4))
        grove, size = c.somewhere(0.1), 0.02 + 0.055 * near
        spots = [(x, c.height(skyline, x) - size * 0.6) for x in c.rng.normal(grove, size * 2, 4)]
        c.fill(tone(0.6 + 0.3 * near), [oval(x, y, size * 0.27, size) for x, y in spots])
        shade = c.between(0.15, 0.4) + 0.12 * near + (c.y - skyline) * 1.7
        if near > 0.2 and c.chance(0.55):
            angle = np.arctan2(c.x - grove, c.y - skyline + 0.22)
            shade += 0.06 * np.tanh(3 * np.sin(angle * 55))
        c.paint(mix(tone(shade), air(0.25), 0.5 * (1 - near) ** 3), c.inside(c.y - skyline))


def flowers(c: Canvas, tone: Palette) -> None:
    horizon, leaf = c.between(0.22, 0.42), any_of(c.rng, "fern moss")
    air = any_of(c.rng, "azure azure lagoon dawn coral")
    sky(c, air, horizon, 0.4, 0.02)
    sun(c, air, c.somewhere(0.15), horizon * 0.55, 0.04)
    c.land(horizon - 0.03 + 0.03 * c.swell(5), leaf(0.45), leaf(0.1))
    c.land(np.full(c.columns, horizon + 0.02), tone(0.28), tone(0.85), 0.7)
    turns = np.linspace(0, 2 * np.pi, c.rng.choice([5, 6, 9]), endpoint=False)
    for near in np.linspace(0.05, 1, 8):
        size, level = 0.003 + 0.04 * near**2.2, horizon + 0.02 + (0.92 - horizon) * near**1.4
        spots = c.scatter(int((80 - 73 * near**0.6) * c.width), level - 0.08 * near, level + 0.05)
        stems = [stroke(x + size * ALONG**2, y + size * 6 * ALONG, 0.004, 0.005) for x, y in spots]
        c.fill(leaf(0.7), stems, near)
        for shade, group in ((0.5, spots[::2]), (c.between(0.1, 0.35), spots[1::2])):
            petals: list[Shape] = [
                oval(x + size * np.cos(a), y + size * np.sin(a) * 0.8, size * 0.7, size * 0.42, a)
                for x, y in group
                for a in turns + c.between(0, 1)
            ]
            c.fill(tone(shade + 0.07 * c.noise(20, 20)), petals)
            c.fill(Palette("amber")(shade * 1.7), [oval(*s, size / 2, size * 0.4) for s in group])


def blossoms(c: Canvas, tone: Palette) -> None:
    petal = any_of(c.rng, "rose blush rose")
    sky(c, tone, 1, c.between(0.35, 0.65), 0.15)
    sun(c, tone, c.somewhere(0.3), c.between(0.3, 0.5), c.between(0.14, 0.24))
    ranges(c, tone, np.array([0.82, 0.93]), np.array([0.35, 0.52]), 0.06)
    wood, buds = [], []
    shoots = [(complex(0, c.between(0.25, 0.75)), c.between(-0.5, 0), 0.026)]
    while shoots:
        start, angle, girth = shoots.pop()
        length = (0.07 + girth * 8) * c.width**0.7
        path = start + length * ALONG * np.exp(1j * (angle + ALONG * c.between(-0.3, 0.3)))
        wood.append(stroke(path.real, path.imag, girth, girth * 0.65))
        if girth < 0.02:
            buds += list(c.rng.choice(path, 3) + c.rng.normal(0, 0.02, 3) * 1j)
        if girth > 0.006:
            shoots += [(path[-1], angle + k * c.between(0.15, 0.7), girth * 0.64) for k in (-1, 1)]
    c.fill(tone(0.95), wood)
    for layer, shade in enumerate((0.45, 0.27, 0.08)):
        hearts = np.array(buds[layer::3])
        tips = (hearts[:, None] + 0.014 * np.exp(2j * np.pi * np.arange(5) / 5)).ravel()
        c.fill(petal(shade), [oval(tip.real, tip.imag, 0.01, 0.01) for tip in tips])
        c.fill(petal(0.68), [oval(heart.real, heart.imag, 0.004, 0.004) for heart in hearts])
    c.fill(petal(0.15), [oval(x, y, 0.009, 0.005, c.between(0, 3)) for x, y in c.scatter(22)])
