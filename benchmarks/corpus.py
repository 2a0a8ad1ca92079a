"""Derive a large folder of distinct pictures from a small one, by crops, flips and color shifts.

Plain copies will not do for measuring, since identical files are decoded once.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from benchmarks.pictures import pictures_in

WEB_SIZES = [(500, 375), (500, 333), (375, 500), (640, 480), (640, 427)]


def variants(source: Image.Image, web: bool, chance: random.Random) -> Iterator[Image.Image]:
    if web:
        source.thumbnail((1600, 1600))
    while True:
        gains = [chance.uniform(0.8, 1.2) for _ in "rgb"]
        table = [min(255, round(level * gain)) for gain in gains for level in range(256)]
        if not web:
            yield source.point(table)
            continue
        width, height = (side * chance.uniform(0.5, 1) for side in source.size)
        left, top = (
            chance.uniform(0, source.width - width),
            chance.uniform(0, source.height - height),
        )
        box = (left, top, left + width, top + height)
        image = source.resize(chance.choice(WEB_SIZES), Image.Resampling.BILINEAR, box).point(table)
        yield image.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if chance.random() < 0.5 else image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["web", "camera"], help="camera keeps size and EXIF")
    parser.add_argument("count", type=int)
    parser.add_argument("out", type=Path, help="a new folder")
    parser.add_argument("sources", type=Path, nargs="+", help="folders of pictures")
    options = parser.parse_args()
    files = pictures_in(*options.sources)
    chance = random.Random(0)
    options.out.mkdir(parents=True)
    for place, path in enumerate(files):
        numbers = range(place, options.count, len(files))
        with Image.open(path) as source:
            web = options.kind == "web"
            saving = (
                {"quality": 88} if web else {"quality": 94, "exif": source.info.get("exif", b"")}
            )
            for number, image in zip(
                numbers, variants(source.convert("RGB"), web, chance), strict=False
            ):
                folder = options.out / f"{number // 500:04}"
                folder.mkdir(exist_ok=True)
                image.save(folder / f"{number:07}.jpg", **saving)


if __name__ == "__main__":
    main()
