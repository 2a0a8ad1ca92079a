"""Pictures from any folder, however few and however their files are named."""

import random
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from PIL import Image, ImageOps


def sample(folder: Path, count: int) -> Iterator[Image.Image]:
    """Yield RGB images in a fixed random order, and start again if there are too few."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    random.Random(0).shuffle(files)
    images = list(islice(_readable(files), count))
    if not images:
        raise SystemExit(f"there are no pictures in {folder}")
    return islice(cycle(images), count)


def _readable(files: list[Path]) -> Iterator[Image.Image]:
    for file in files:
        try:
            with Image.open(file) as image:
                image.thumbnail((512, 512))
                yield ImageOps.exif_transpose(image).convert("RGB")
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            continue
