"""Count the twins that are found: real pairs, or planted ones.

    python -m benchmarks.twins --pairs pairs.tsv [--peers] FOLDER [OTHER ...]
    python -m benchmarks.twins --plant [--seed 0] FOLDER

Each line of `--pairs` names two files of FOLDER; the others are folders to hide them among.
`--plant` gives each photo one twin instead. `--peers` needs the extra 'bench'.
Times are for a first run, from an empty catalog.
"""

import argparse
import os
import shutil
import time
from collections import defaultdict
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random

from benchmarks.duplicates import Finder, Groups, cleanvision, phash, print_table, upright
from benchmarks.pictures import pictures_in
from benchmarks.scratch import scratch
from benchmarks.twins_cases import EDITS
from tui_nav import Library

Pairs = dict[str, list[list[str]]]  # of file names, by their kind

PHASH_BITS = 10


def tui_nav(folder: Path) -> Groups:
    with Library.open(folder) as library:
        library.index()
        found = library.check(only=["duplicates", "twins"])
    return [[path.name for path in group.paths] for group in (*found.duplicates, *found.twins)]


def gather(pairs: Path, sources: list[Path], folder: Path) -> Pairs:
    for number, source in enumerate(sources):
        for place, path in enumerate(pictures_in(source)):
            name = f"{number}-{place}{path.suffix}" if number else path.name
            shutil.copyfile(path, folder / name)
    return {"listed pairs": [line.split("\t") for line in pairs.read_text().splitlines()]}


def plant(source: Path, folder: Path, chance: Random) -> Pairs:
    pairs = defaultdict(list)
    for number, (photo, edit) in enumerate(zip(pictures_in(source), cycle(EDITS))):
        names = [f"{number}{photo.suffix}", f"{number}-twin.jpg"]
        shutil.copyfile(photo, folder / names[0])
        edit(upright(photo), chance).save(folder / names[1], quality=85)
        pairs[edit.__name__.replace("_", " ")].append(names)
    return pairs


def score(finder: Finder, folder: Path, pairs: Pairs) -> dict[str, str]:
    started = time.perf_counter()
    groups = finder(folder)
    seconds = time.perf_counter() - started
    groups_of = defaultdict(set)
    for number, group in enumerate(groups):
        for name in group:
            groups_of[name].add(number)
    found = {kind: [groups_of[a] & groups_of[b] for a, b in some] for kind, some in pairs.items()}
    known = set().union(*(it for shared in found.values() for it in shared))
    return {
        **{kind: f"{sum(map(bool, it))}/{len(it)}" for kind, it in found.items()},
        "other groups": f"{len(groups) - len(known):,}",
        "seconds": f"{seconds:.1f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    known = parser.add_mutually_exclusive_group(required=True)
    known.add_argument("--pairs", type=Path)
    known.add_argument("--plant", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--peers", action="store_true")
    options = parser.parse_args()
    finders: dict[str, Finder] = {"tui-nav": tui_nav}
    if options.peers:
        finders |= {"cleanvision": cleanvision, "pHash": partial(phash, bits=PHASH_BITS)}
    with scratch() as home:
        (folder := home / "photos").mkdir()
        if options.plant:
            pairs = plant(options.folders[0], folder, Random(options.seed))
        else:
            pairs = gather(options.pairs, options.folders, folder)
        print(f"{len(os.listdir(folder)):,} images")
        print_table("Found", {name: score(it, folder, pairs) for name, it in finders.items()})


if __name__ == "__main__":
    main()
