"""Scenes that are mostly sky."""

import numpy as np
from canvas import WHITE, Canvas, box, mix, stroke
from motifs import ALONG, clouds, ranges, sky, stars, sun, treeline
from palettes import Palette, any_of


def cities(c: Canvas, tone: Palette) -> None:
    shore, downtown, lamp = c.between(0.68, 0.8), c.somewhere(0.3), any_of(c.rng, "amber honey")
    sky(c, tone, shore, c.between(0.82, 1), 0.25)
    stars(c, 0.5)
    sun(c, tone, c.somewhere(0.12), c.between(0.12, 0.25), c.between(0.03, 0.07))
    for shade, tallest in ((0.6, 0.48), (0.78, 0.44), (0.96, 0.3)):
        towers, windows, left = [], [], -0.02
        while left < c.width:
            right = left + c.between(0.05, 0.11)
            top = shore - tallest * c.between(0.4, 1.1) / (1 + 3 * (left - downtown) ** 2)
            towers.append(box(left, top, right, shore))
            if c.chance(0.4):
                towers.append(box(left + 0.014, top - 0.02, right - 0.014, top))
                towers.append(stroke((left + right) / 2, top - 0.08 * ALONG, 0.008, 0.001))
            grid = np.mgrid[left + 0.008 : right - 0.01 : 0.015, top + 0.015 : shore : 0.022]
            lit = [spot for spot in grid.reshape(2, -1).T if c.chance(shade * 0.4)]
            windows += [box(x, y, x + 0.006, y + 0.009) for x, y in lit]
            left = right + c.between(0, 0.02)
        c.fill(tone(shade - 0.12 * np.exp((c.y - shore) * 7)), towers)
        c.fill(lamp(0.2), windows, shade**2)
    c.light(lamp(0.45), 0.5 * np.exp(-abs(c.y - shore) * 40))
    c.reflect(shore, tone(0.9), 0.025)


def auroras(c: Canvas, tone: Palette) -> None:
    night, fringe = any_of(c.rng, "cobalt lagoon slate"), any_of(c.rng, "violet orchid azure")
    shore = c.between(0.72, 0.85)
    sky(c, night, shore, 1, 0.86)
    stars(c)
    for level in np.linspace(0.55, 0.25, c.rng.integers(2, 4)):
        slope = (c.x[0] - c.width / 2) * c.between(-0.4, 0.4)
        above = level + slope + 0.09 * c.swell(c.between(3, 6)) - c.y
        rays = 0.75 + 0.16 * c.noise(30, 0, 2) + 0.4 * c.noise(3, 0)
        curtain = np.exp(-np.where(above > 0, above * 7, -above * 45)) * rays
        c.light(mix(tone(0.42), fringe(0.5), above * 3 - 0.25), curtain)
    c.glow(tone(0.5), c.somewhere(0.3), shore, 0.5, 0.4)
    c.land(shore - 0.11 + 0.06 * c.crags(4), night(0.95), tone(0.78), 0.2)
    bank = shore - 0.015 + 0.02 * c.swell(5)
    c.fill(night(1) * 0.5, treeline(c, bank, c.between(0.08, 0.18), 22))
    c.paint(night(1) * 0.5, c.inside(c.y - bank))
    c.reflect(shore, tone(0.85))


def balloons(c: Canvas, tone: Palette) -> None:
    sky(c, tone, 0.85, c.between(0.35, 0.6))
    clouds(c, tone(0), tone(0.25), 0.7)
    ranges(c, tone, np.linspace(0.78, 0.95, 3), np.linspace(0.38, 0.75, 3), 0.04)
    places = c.rng.permutation([0.12, 0.3, 0.7, 0.88])
    places[-1] = 0.5 + (places[-1] - 0.5) * 0.4
    for size, place in zip((0.03, 0.045, 0.07, c.between(0.13, 0.2)), places, strict=True):
        x, y = place * c.width, c.between(0.1 + size, 0.65 - size * 1.5)
        down = (c.y - y) / size
        sphere = np.sqrt(np.clip(1 - down**2, 1e-6, 1))
        cone = np.maximum(1.2 - 0.66 * down - 0.05 * down**4, 1e-3)
        radius = size * np.where(down < 0.55, sphere, cone)
        across = np.clip((c.x - x) / radius, -1, 1)
        gores = np.arcsin(across) * 7
        stripes = np.cos(gores) if c.chance(0.65) else np.sin(down * 8 + 0.5 * np.cos(gores * 2))
        silk = any_of(c.rng, "ruby ember lagoon amber cobalt rose")
        color = mix(silk(0.52), silk(c.between(0, 0.25)), stripes * 5 + 0.5)
        color = mix(color, silk(0.85), 0.18 * (across + 0.5) ** 2 + 0.08 * down)
        envelope = c.inside(radius - abs(c.x - x)) * (down > -1) * c.inside((1.3 - down) * size)
        spread, drop = size * (0.18 - 0.08 * ALONG), size * (1.3 + 0.25 * ALONG)
        ropes = [stroke(x + side * spread, y + drop, 0.002, 0.002) for side in (-1, 1)]
        basket = box(-0.11, 1.5, 0.11, 1.68) * size + (x, y)
        c.fill(tone(0.9), [*ropes, basket], 0.5 + size * 4)
        c.paint(mix(color, tone(0.3), 0.45 - size * 5), envelope)


def planets(c: Canvas, tone: Palette) -> None:
    c.paint(tone(0.88 - 0.16 * c.noise(2, 2, 5)))
    stars(c, 3)
    x, y, radius = c.somewhere(0.35), c.between(0.4, 0.6), c.between(0.2, 0.33) * min(c.width, 1)
    crust = tone if c.chance(0.5) else any_of(c.rng, "amber coral lagoon sand dawn")
    turned = (c.x - x + 1j * (c.y - y)) * np.exp(1j * c.between(-0.6, 0.6)) / radius
    bulge = np.sqrt(np.clip(1 - abs(turned) ** 2, 0, 1))
    latitude = turned.imag - 0.25 * bulge + 0.035 * c.noise(9, 14, 2)
    bands = np.interp(latitude, np.linspace(-1.2, 1.2, 22), c.rng.uniform(0.08, 0.5, 22))
    darkness = 0.62 + 0.5 * turned.real + 0.3 * turned.imag - 0.65 * bulge
    globe = c.inside((1 - abs(turned)) * radius)
    c.glow(tone(0.4), x - radius / 2, y - radius / 3, radius, 0.8)
    c.paint(mix(crust(bands), tone(1), darkness), globe)
    if c.chance(0.7):
        orbit = np.hypot(turned.real, turned.imag / c.between(0.2, 0.32))
        rings = np.interp(orbit, np.linspace(1.3, 2, 12), [0, *c.rng.uniform(0.2, 1, 10), 0])
        c.paint(crust(0.18), rings * np.where(turned.imag > 0, 1, 1 - globe))
    for (moon_x, moon_y), size in zip(c.scatter(2, 0.1, 0.9), (0.02, 0.04), strict=True):
        lit = c.distance(moon_x - size / 2, moon_y - size / 2) / size / 1.6
        c.paint(mix(WHITE, tone(0.9), lit), c.inside(size - c.distance(moon_x, moon_y)))
