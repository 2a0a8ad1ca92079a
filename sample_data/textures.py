"""Patterns that fill the frame."""

import numpy as np
from canvas import Canvas, mix, oval, stroke
from motifs import ALONG
from palettes import Palette


def marble(c: Canvas, tone: Palette) -> None:
    flow = c.x * c.between(-1, 1) + c.y + 0.5 * c.noise(2, 2, 2) + 0.02 * c.noise(10, 10, 2)
    c.paint(tone(np.interp(flow, np.linspace(-2.5, 3.5, 70), c.rng.uniform(0.08, 0.85, 70))))
    c.paint(Palette("sand")(0.1), 0.8 * np.exp(-abs(np.sin(flow * 7)) * 12))


def tiles(c: Canvas, tone: Palette) -> None:
    radius = c.between(0.08, 0.14)
    for row, y in enumerate(np.arange(0, 1 + radius, radius * 0.6)):
        along = c.x / radius / 2 + row / 2
        reach = np.hypot((along % 1 - 0.5) * 2, (c.y - y) / radius)
        glaze = c.rng.uniform(0.2, 0.6, 40)[along.astype(int)] + 0.3 * (1 - reach)
        color = mix(tone(glaze + 0.04 * np.cos(reach * 22)), tone(0.03), (reach - 0.92) * 25)
        c.paint(color, c.inside((1 - reach) * radius))


def bokeh(c: Canvas, tone: Palette) -> None:
    c.paint(tone(0.78 + 0.15 * c.noise(1, 2)))
    for x, y in c.scatter(50):
        radius = c.between(0.025, 0.11)
        disc = np.clip((radius - c.distance(x, y)) / c.between(0.004, 0.03), 0, 1)
        c.light(tone(c.between(0.15, 0.55)), disc * c.between(0.15, 0.6))


def leaves(c: Canvas, tone: Palette) -> None:
    c.paint(tone(0.95))
    for shade in np.linspace(0.85, 0.25, 7):
        blades, ribs = [], []
        for x, y in c.scatter(int(4 * c.width)):
            heading = c.between(0, 7) + ALONG * c.between(-0.5, 0.5)
            rib = complex(x, y) + (ALONG - 0.5) * 0.55 * np.exp(1j * heading)
            ribs.append(stroke(rib.real, rib.imag, 0.006, 0.002))
            for i in range(2, 16):
                size = 0.05 * np.sin(0.5 + 2.4 * ALONG[i])
                for tilt in (heading[i] - 1, heading[i] + 1):
                    center = rib[i] + size * np.exp(1j * tilt)
                    blades.append(oval(center.real, center.imag, size, size / 4.5, tilt))
        frond = c.mask(blades + ribs)
        c.paint(tone(1), 0.4 * np.roll(frond, 3, axis=0))
        c.paint(tone(shade + 0.08 * c.noise(4, 4)), frond)
