"""How many wrong labels are found, and what it costs.

python -m benchmarks.labels found FOLDER... [--method look] [--strangers OTHER]
python -m benchmarks.labels scale --images 25000 250000 --classes 1000
"""

import argparse
import time
import tracemalloc
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

import numpy as np

from benchmarks.pictures import needs_classes, needs_model
from tui_nav import Library
from tui_nav.descriptor import (
    MINIATURE_EDGE,
    SUBJECT,
    SUBJECT_WIDTH,
    Floats,
    Records,
    Rows,
    pack_subjects,
)
from tui_nav.library.check.labels import verdicts
from tui_nav.library.collection import Bytes
from tui_nav.library.dataset import classes_of
from tui_nav.search.arrays import CHUNK, best, normalized
from tui_nav.search.classes.misfits import NO_CLASS, Verdicts
from tui_nav.search.look import DIMENSIONS
from tui_nav.search.subject import SubjectSpace

Result = TypeVar("Result")

SHARE = 0.03


class Pictures(NamedTuple):
    subjects: Records
    looks: Floats
    miniatures: Bytes

    def part(self, rows: Rows) -> "Pictures":
        return Pictures(self.subjects[rows], self.looks[rows], self.miniatures[rows])


def moved(classes: Rows, share: float, seed: int) -> tuple[Rows, Rows]:
    """The classes with some changed to any other, and the places of those."""
    random, count = np.random.default_rng(seed), classes.max() + 1
    places = random.choice(len(classes), round(share * len(classes)), replace=False)
    changed = classes.copy()
    changed[places] = (classes[places] + random.integers(1, count, len(places))) % count
    return changed, places


def synthetic(classes: Rows, seed: int) -> Pictures:
    """Like real subjects, they share a direction, and have cosines near 0.7 within a class."""
    random = np.random.default_rng(seed)

    def directions(count: int, width: int = SUBJECT_WIDTH) -> Floats:
        return normalized(random.standard_normal((count, width), np.float32))

    centers = directions(1) + 0.7 * directions(classes.max() + 1)
    subjects = np.empty(len(classes), SUBJECT)
    for start in range(0, len(classes), CHUNK):
        own = centers[classes[start : start + CHUNK]]
        subjects[start : start + CHUNK] = pack_subjects(own + 0.8 * directions(len(own)))
    miniatures = random.integers(0, 256, (len(classes), MINIATURE_EDGE, MINIATURE_EDGE), np.uint8)
    return Pictures(subjects, directions(len(classes), DIMENSIONS), miniatures)


def verdicts_of(pictures: Pictures, classes: Rows, method: str = "subject") -> Verdicts:
    space = SubjectSpace(pictures.subjects, np.ones(len(classes), bool), pictures.looks)
    return _result(verdicts(space, pictures.miniatures, np.arange(len(classes)), classes, method))


def _result(steps: Generator[object, None, Result]) -> Result:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return cast(Result, end.value)


def _labeled(folders: list[Path], method: str) -> tuple[Pictures, Rows, Rows]:
    """The first folder's images and then the others', the rows of those, and its classes."""
    with Library.open(folders) as library:
        library.index(subjects=method == "subject")
        collection = library.collection
    rows, classes, _ = classes_of(collection)
    paths = map(Path, collection.paths(rows))
    is_own = np.array([it.is_relative_to(folders[0].resolve()) for it in paths])
    every = Pictures(collection.subjects.subjects, collection.vectors, collection.miniatures)
    pictures = every.part(np.concatenate([rows[is_own], rows[~is_own]]))
    return pictures, np.arange(is_own.sum(), len(rows)), np.unique_inverse(classes[is_own])[1]


def found(folder: Path, method: str, seeds: int) -> None:
    pictures, _, truth = _labeled([folder], method)
    unchanged = np.count_nonzero(verdicts_of(pictures, truth, method).scores > 0.5)
    trials = []
    for seed in range(seeds):
        given, wrong = moved(truth, SHARE, seed)
        scores, suggested = verdicts_of(pictures, given, method)
        flags = best(np.nan_to_num(scores), np.count_nonzero(scores > 0.5))
        caught = np.intersect1d(wrong, flags)
        among_first = np.isin(wrong, flags[: 2 * len(wrong)]).mean()
        right = np.mean(suggested[caught] == truth[caught])
        trials.append((among_first, len(caught) / len(wrong), right, len(flags)))
    first, every, right, count = np.mean(trials, axis=0)
    print(
        f"{folder.name} by {method}: {len(truth):,} images, {unchanged} flagged as they are. With "
        f"{SHARE:.0%} moved: {first:.1%} in twice that many flags (least {min(trials)[0]:.1%}), "
        f"{every:.1%} in all {count:.0f}, {right:.1%} of them with the right class"
    )


def strangers(folder: Path, other: Path, method: str) -> None:
    pictures, others, truth = _labeled([folder, other], method)
    random = np.random.default_rng(0)
    added = random.choice(others, len(truth) // 100, replace=False)
    given = np.concatenate([truth, random.choice(truth, len(added))])
    mixed = pictures.part(np.concatenate([np.arange(len(truth)), added]))
    scores, suggested = (it[len(truth) :] for it in verdicts_of(mixed, given, method))
    classless = np.count_nonzero((scores > 0.5) & (suggested == NO_CLASS))
    print(
        f"  of {len(added)} from {other.name}: {sum(scores > 0.5)} flagged, {classless} as no class"
    )


def scale(images: int, classes: int) -> None:
    truth = np.arange(images) % classes
    pictures, (given, wrong) = synthetic(truth, 0), moved(truth, SHARE, 0)
    tracemalloc.start()
    started = time.process_time()
    is_flagged = verdicts_of(pictures, given).scores > 0.5
    seconds, peak = time.process_time() - started, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"{images:,} images in {classes:,} classes: {seconds:.1f} s of CPU time, {peak / 1e6:.0f} "
        f"MB; {is_flagged.sum():,} flags hold {is_flagged[wrong].mean():.1%} of {len(wrong):,}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["found", "scale"])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--method", choices=["subject", "look"], default="subject")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--strangers", type=Path, help="class folders of quite other pictures")
    parser.add_argument("--images", type=int, nargs="+", default=[25_000])
    parser.add_argument("--classes", type=int, default=1000)
    options = parser.parse_args()
    if options.what == "scale":
        for images in options.images:
            scale(images, options.classes)
    for folder in options.folders:
        needs_classes(folder, 2, 10)
        if options.method == "subject":
            needs_model()
        found(folder, options.method, options.seeds)
        if options.strangers:
            strangers(folder, options.strangers, options.method)


if __name__ == "__main__":
    main()
