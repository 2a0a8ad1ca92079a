"""A picture in which wrong colors, wrong proportions and blur all show."""

import numpy as np
from PIL import Image

WIDTH, HEIGHT, RAMP = 480, 320, 48


def sample_card() -> Image.Image:
    """Return a color wheel on fine stripes, above eight steps of gray."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    middle = (HEIGHT - RAMP) / 2
    point = ((x - WIDTH / 2) + 1j * (y - middle)) / (0.92 * middle)
    in_ramp, in_wheel = y >= HEIGHT - RAMP, abs(point) < 1
    hue = np.angle(point) / (2 * np.pi) % 1
    value = np.select([in_ramp, in_wheel], [x * 8 // WIDTH / 7, 1], 0.2 + 0.15 * (x // 8 % 2))
    planes = ((255 * plane).astype(np.uint8) for plane in (hue, abs(point) * in_wheel, value))
    return Image.merge("HSV", [Image.fromarray(plane) for plane in planes]).convert("RGB")
