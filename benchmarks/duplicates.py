"""Plant edited copies among photos, and count those found and the groups that are wrong.

    python -m benchmarks.duplicates [--each 400] [--seed 0] [--peers] FOLDER ...

Each folder gives so many photos, which should all differ; half of them get one copy. `--peers`
needs the extra 'bench'. Times are for a first run, from an empty catalog.
"""

import argparse
import os
import shutil
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageOps

from benchmarks.duplicates_cases import EDITS, Random, lookalikes
from benchmarks.pictures import pictures_in
from tui_nav import Library

Groups = list[list[str]]  # of file names
Finder = Callable[[Path], Groups]

PHASH_BITS = 8  # of 64 may differ
SCENES = 6


def tui_nav(folder: Path) -> Groups:
    with Library.open(folder) as library:
        library.index()
        found = library.check(only=["exact", "near"])
    return [[path.name for path in group.paths] for group in found.duplicates]


def cleanvision(folder: Path) -> Groups:
    from cleanvision import Imagelab

    kinds = "exact_duplicates", "near_duplicates"
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        lab = Imagelab(str(folder), verbose=False)
        lab.find_issues({kind: {} for kind in kinds}, verbose=False)
    return [[Path(it).name for it in group] for kind in kinds for group in lab.info[kind]["sets"]]


def phash(folder: Path, bits: int = PHASH_BITS) -> Groups:
    import imagehash
    from scipy.sparse.csgraph import connected_components

    paths = sorted(folder.iterdir())
    hashes = np.array([int(str(imagehash.phash(Image.open(it))), 16) for it in paths], np.uint64)
    _, labels = connected_components(np.bitwise_count(hashes[:, None] ^ hashes) <= bits)
    repeated = np.flatnonzero(np.bincount(labels) > 1)
    return [[paths[it].name for it in np.flatnonzero(labels == label)] for label in repeated]


def upright(path: Path) -> Image.Image:
    return ImageOps.exif_transpose(Image.open(path)).convert("RGB")


def plant(photos: Sequence[Path], folder: Path) -> dict[str, str]:
    """Returns the edit of each copy. A name starts with the number of its photo."""
    edits, planted = cycle(EDITS), {}
    for number, photo in enumerate(photos):
        shutil.copyfile(photo, folder / f"{number}-original{photo.suffix}")
        if number % 2:
            suffix, data = EDITS[edit := next(edits)](upright(photo))
            (folder / f"{number}-copy{suffix}").write_bytes(data)
            planted[f"{number}-copy{suffix}"] = edit
    return planted


def score_copies(finder: Finder, folder: Path, planted: dict[str, str]) -> dict[str, str]:
    started = time.perf_counter()
    groups = finder(folder)
    seconds = time.perf_counter() - started
    found, wrong = set(), 0
    for group in groups:
        numbers = Counter(name.partition("-")[0] for name in group)
        found |= {name for name in group if name in planted and numbers[name.partition("-")[0]] > 1}
        wrong += len(numbers) > 1
    counts, totals = Counter(planted[name] for name in found), Counter(planted.values())
    return {
        **{edit: f"{counts[edit]}/{total}" for edit, total in totals.items()},
        "**copies found**": f"{len(found) / len(planted):.1%}",
        "**wrong groups**": str(wrong),
        "**seconds**": f"{seconds:.1f}",
    }


def lay_traps(photos: Sequence[Path], folder: Path, random: Random) -> dict[Path, str]:
    """Each set of lookalikes gets a folder, in which any group is wrong."""
    scenes = [upright(it) for it in photos if min(Image.open(it).size) >= 480][:SCENES]
    traps = {}
    for place, (name, files) in enumerate(it for it in lookalikes(scenes, random) if it[1]):
        (trap := folder / f"trap-{place}").mkdir()
        traps[trap] = name
        for number, (suffix, data) in enumerate(files):
            (trap / f"{number}{suffix}").write_bytes(data)
    return traps


def score_traps(finder: Finder, traps: dict[Path, str]) -> dict[str, str]:
    joined, totals = Counter[str](), Counter[str]()
    for trap, name in traps.items():
        joined[name] += len({file for group in finder(trap) for file in group})
        totals[name] += len(os.listdir(trap))
    return {name: f"{joined[name]}/{total}" for name, total in totals.items()}


def print_table(title: str, columns: dict[str, dict[str, str]]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(column[row] for column in columns.values())} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--each", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--peers", action="store_true")
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    photos = []
    for folder in options.folders:
        paths = pictures_in(folder, least=2)
        photos += [paths[it] for it in random.permutation(len(paths))[: options.each]]
    photos = [photos[it] for it in random.permutation(len(photos))]
    finders: dict[str, Finder] = {"tui-nav": tui_nav}
    if options.peers:
        finders |= {"cleanvision": cleanvision, "pHash": phash}
    with TemporaryDirectory() as scratch:
        os.environ["TUI_NAV_CACHE"] = os.path.join(scratch, "cache")
        (folder := Path(scratch, "photos")).mkdir()
        planted = plant(photos, folder)
        print(f"{len(photos):,} photos and {len(planted):,} copies")
        print_table("Edit", {it: score_copies(finders[it], folder, planted) for it in finders})
        traps = lay_traps(photos, Path(scratch), random)
        print_table("Wrongly grouped", {it: score_traps(finders[it], traps) for it in finders})


if __name__ == "__main__":
    main()
