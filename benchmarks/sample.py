"""How many classes a sample covers, and what it costs.

python -m benchmarks.sample FOLDER... [--images 1000000]
"""

import argparse
import time
from itertools import groupby
from pathlib import Path

import numpy as np

from benchmarks.labels import synthetic
from benchmarks.pictures import needs_classes, needs_model, pictures_in
from tui_nav import Library
from tui_nav.search.covering import covering
from tui_nav.search.subject import SubjectSpace

SEEDS = 3
RAREST = 3


def covered(folder: Path) -> None:
    """The classes are cut to a long tail, and the sample has one place for each."""
    needs_classes(folder, 2, RAREST)
    needs_model()
    classes = [list(it) for _, it in groupby(pictures_in(folder), lambda it: it.parent)]
    sizes = np.geomspace(max(map(len, classes)), RAREST, len(classes)).round().astype(int)
    counts: dict[str, list[int]] = {"subject": [], "look": [], "chance": []}
    for seed in range(SEEDS):
        random = np.random.default_rng(seed)
        paths = [
            files[at]
            for files, size in zip(classes, random.permutation(sizes), strict=True)
            for at in random.permutation(len(files))[:size]
        ]
        with Library.open(paths) as library:
            library.index()
            for method, found in counts.items():
                if method == "chance":
                    sample = [paths[at] for at in random.permutation(len(paths))[: len(classes)]]
                else:
                    sample = [it.path for it in library.sample(len(classes), method=method)]
                found.append(len({it.parent for it in sample}))
    means = ", ".join(f"{method} {np.mean(found):.1f}" for method, found in counts.items())
    print(f"{folder.name}: of {len(classes)} classes, {means}")


def scale(images: int, count: int = 300) -> None:
    """Twenty common kinds, and twenty of five pictures."""
    kinds = np.concatenate([np.arange(images - 100) % 20, 20 + np.arange(100) % 20])
    subjects, looks, _ = synthetic(kinds, 0)
    space, started = SubjectSpace(subjects, np.ones(images, bool), looks), time.process_time()
    sample = covering(space.rows, space.apart, count, lambda rows: np.zeros(len(rows), bool))
    seconds = time.process_time() - started
    print(f"{count} of {images:,}: {seconds:.1f} s of CPU time, {len(set(kinds[sample]))}/40 kinds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--images", type=int, help="also time so many synthetic subjects")
    options = parser.parse_args()
    for folder in options.folders:
        covered(folder)
    if options.images:
        scale(options.images)


if __name__ == "__main__":
    main()
