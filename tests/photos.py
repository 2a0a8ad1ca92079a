"""Small pictures and folders for tests, and ways to read what a library holds."""

import numpy as np
from PIL import Image

from tui_nav import Library

COLORS = {
    "red": (210, 30, 30),
    "green": (60, 150, 50),
    "blue": (40, 80, 210),
    "yellow": (240, 215, 40),
}


def picture(color=None, seed=0, size=(64, 48), noise=25):
    """Blotches around a color; different for each seed."""
    random = np.random.default_rng(seed)
    color = random.integers(30, 226, 3) if color is None else COLORS.get(color, color)
    blotches = np.add(
        color, random.normal(0, noise, (6, 8, 1)) + random.normal(0, noise / 4, (6, 8, 3))
    )
    return Image.fromarray(blotches.clip(0, 255).astype(np.uint8)).resize(size)


def save(path, *args, **kwargs):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture(*args, **kwargs).save(path)
    return path


def fill(folder, each=6):
    """One subfolder a color."""
    for place, name in enumerate(COLORS):
        for number in range(each):
            save(folder / name / f"{name}{number}.png", name, place * 1000 + number)
    return folder


def index(folder, **options):
    with Library.open(folder) as library:
        return library.index(**options)


def names(matches):
    return [match.path.name for match in matches]


def contents(library):
    """Each image's name, with its descriptor as the catalog has it and its facts as searched."""
    return {
        str(match.path.relative_to(library.root)): (
            library.catalog.descriptors([match.digest]).tobytes(),
            (match.width, match.height, match.bytes, match.color),
        )
        for match in library.find(limit=None)
    }
