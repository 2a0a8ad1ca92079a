"""Pictures from any folder, however few and however their files are named."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from PIL import Image, ImageOps

from tui_nav.imaging.formats import SUFFIXES
from tui_nav.model.location import is_installed
from tui_nav.text import counted


def pictures_in(*folders: Path, least: int = 1) -> list[Path]:
    """The files that Pillow can open, by name. Too few end the run with one line."""
    files = sorted(it for folder in folders for it in folder.rglob("*") if _is_picture(it))
    if len(files) < least:
        names = ", ".join(map(str, folders))
        raise SystemExit(f"this needs {counted(least, 'picture')}, and {names} has {len(files)}")
    return files


def needs_classes(folder: Path, classes: int, each: int) -> None:
    sizes = Counter(it.parent for it in pictures_in(folder) if it.parent != folder)
    if sum(size >= each for size in sizes.values()) < classes:
        raise SystemExit(
            f"this needs {counted(classes, 'subfolder')} of {each} pictures in {folder}"
        )


def needs_model() -> None:
    if not is_installed():
        raise SystemExit("this needs the model: run `tui-nav model install`")


def _is_picture(path: Path) -> bool:
    try:
        with Image.open(path):
            return path.suffix.lower() in SUFFIXES
    except (OSError, ValueError, Image.DecompressionBombError):
        return False


def sample(folder: Path, count: int) -> Iterator[Image.Image]:
    """Yield RGB images in a fixed random order, and start again if there are too few."""
    files = pictures_in(folder)
    random.Random(0).shuffle(files)
    images = list(islice(_readable(files), count))
    return islice(cycle(images), count)


def _readable(files: list[Path]) -> Iterator[Image.Image]:
    for file in files:
        try:
            with Image.open(file) as image:
                image.thumbnail((512, 512))
                yield ImageOps.exif_transpose(image).convert("RGB")
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            continue
