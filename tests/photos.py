"""Small pictures and folders for tests, and ways to read what a library holds."""

import shutil
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image
from PIL.ExifTags import GPS, IFD
from PIL.ExifTags import Base as Tag

from tui_nav import Library

SAMPLES = Path(__file__).parents[1] / "sample_data"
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


def folders(matches):
    return [match.path.parent.name for match in matches]


def contents(library):
    """Each image's name, with its descriptor as the catalog has it and its facts as searched."""
    return {
        str(match.path.relative_to(library.root)): (
            library.catalog.descriptors([match.digest]).tobytes(),
            (match.width, match.height, match.bytes, match.color),
        )
        for match in library.find(limit=None)
    }


def photo(seed=0, size=(240, 180)):
    """Like a photograph in what matters to a codec: detail at every scale, and some grain."""
    random = np.random.default_rng(seed)

    def layer(cells, strength):
        gray = random.normal(0, strength, (cells, cells, 1))
        noise = gray + random.normal(0, strength * 1.5 / cells, (cells, cells, 3))
        bands = (Image.fromarray(noise[..., it].astype(np.float32)).resize(size) for it in range(3))
        return np.dstack(list(bands))

    shapes, texture = layer(3, 25) + layer(8, 15), layer(24, 8) + layer(60, 6) + layer(200, 4)
    is_smooth = layer(4, 1)[..., :1] > 0.3
    pixels = 120 + shapes + texture * np.where(is_smooth, 0.15, 1)
    return Image.fromarray(pixels.clip(8, 240).astype(np.uint8))


def exif(make=None, model=None, place=(), edited=None, **photo):
    block, main = Image.Exif(), {Tag.Make: make, Tag.Model: model, Tag.DateTime: edited}
    block.update({tag: value for tag, value in main.items() if value is not None})
    block.get_ifd(IFD.Exif).update({Tag[name]: value for name, value in photo.items()})
    if place:
        block.get_ifd(IFD.GPSInfo).update({GPS[name]: value for name, value in place.items()})
    return block.tobytes()


def put(path, content, **options):
    """Write bytes, text, a copy of a file, or a picture."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Image.Image):
        (pillow_heif.from_pillow(content) if path.suffix == ".heic" else content).save(
            path, **options
        )
    elif isinstance(content, Path):
        shutil.copy2(content, path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def check(folder, against=None, exclude=(), **options):
    with Library.open(folder, exclude=exclude) as library:
        library.index()
        return library.check(against, **options)


def listed(folder, *kinds, **options):
    """What `--paths` would print, from the folder down."""
    kinds = kinds or ("broken", "exact", "near")
    paths = check(folder, only=kinds, **options).at_fault(*kinds)
    return sorted(str(it.relative_to(folder)) for it in paths)
