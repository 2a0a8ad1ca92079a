"""The color tree paper's experiments: pairs and texture tiles, hidden in a large collection.

It asks whether they stay in one leaf, and whether a search finds them.
"""

import argparse
import random
from collections.abc import Iterator
from itertools import combinations, groupby
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.pictures import needs_classes, pictures_in
from benchmarks.quality import METHODS
from benchmarks.scratch import scratch
from tui_nav import Library
from tui_nav.search.tree import ColorTree

CROPS = 300
CROP_SIDE = 0.7  # of the width and of the height, which keeps half of the area
FIRST = 30

Family = list[Path]


def crops(originals: list[Path], folder: Path) -> Iterator[Family]:
    chance = random.Random(0)
    for number, path in enumerate(originals):
        with Image.open(path) as image:
            width, height = (round(side * CROP_SIDE) for side in image.size)
            left, top = (
                chance.randint(0, image.width - width),
                chance.randint(0, image.height - height),
            )
            crop = folder / f"crop-{number}.jpg"
            image.convert("RGB").crop((left, top, left + width, top + height)).save(
                crop, quality=90
            )
        yield [crop, path]


def tiles(textures: Path, folder: Path) -> Iterator[Family]:
    for number, texture in enumerate(pictures_in(textures)):
        family = [folder / f"tile-{number}-{place}.png" for place in range(6)]
        with Image.open(texture) as image:
            width, height = image.width // 3, image.height // 2
            for place, tile in enumerate(family):
                left, top = place % 3 * width, place // 3 * height
                image.convert("RGB").crop((left, top, left + width, top + height)).save(tile)
        yield family


def report(library: Library, name: str, families: list[Family], units: list[Family]) -> None:
    """`units` are what should stay in one leaf."""
    collection = library.collection
    digests = collection.files["digest"].tolist()
    quantiles = np.concatenate(
        [
            library.catalog.descriptors(digests[at : at + 1000])["quantiles"]
            for at in range(0, len(digests), 1000)
        ]
    )
    print(f"{name}: {len(families)} families")
    for bits in (9, 10, 11):
        leaves = ColorTree.build(quantiles, collection.medians, bits).leaves(collection.medians)
        together = np.mean([len(set(leaves[collection.rows_of(unit)])) == 1 for unit in units])
        print(f"  in one leaf at {bits} bits: {together:.0%}")
    for method in METHODS[:2]:
        found, any_found = [], []
        for family in families:
            for example in family[:1] if name == "crops" else family:
                matches = {
                    match.path for match in library.find(example, limit=FIRST, method=method)
                }
                hits = [other in matches for other in family if other != example]
                found += hits
                any_found.append(any(hits))
        one, each = np.mean(any_found), np.mean(found)
        print(f"  {method}, first {FIRST}: {one:.1%} of searches find one; {each:.1%} of all")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", type=Path, nargs="+", help="folders to hide things in")
    parser.add_argument("--views", type=Path, required=True, help="one subfolder an object")
    parser.add_argument("--textures", type=Path, required=True, help="one file a texture")
    options = parser.parse_args()
    with scratch() as folder:
        crowd = [it.resolve() for it in pictures_in(*options.collection)]
        needs_classes(options.views, 1, 2)
        seen = pictures_in(options.views.resolve())
        views = [list(it) for _, it in groupby(seen, lambda it: it.parent)]
        cropped = list(crops(crowd[:: max(1, len(crowd) // CROPS)], folder))
        tiled = list(tiles(options.textures, folder))
        with Library.open(
            crowd + [path for it in views + cropped + tiled for path in it]
        ) as library:
            print(f"{library.index().images:,} images")
            report(
                library,
                "views",
                views,
                [list(pair) for it in views for pair in combinations(it, 2)],
            )
            report(library, "crops", cropped, cropped)
            report(library, "tiles", tiled, tiled)


if __name__ == "__main__":
    main()
