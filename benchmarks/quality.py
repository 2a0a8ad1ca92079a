"""Retrieval quality on labeled folders, which have one subfolder a class.

The method `lab` is the pyramid paper's own. The target search runs over all folders together.
"""

import argparse
import random
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks import simulated
from benchmarks.pictures import needs_classes
from benchmarks.scratch import scratch
from tui_nav import Library, Node
from tui_nav.search.arrays import spread

METHODS = ("look", "lab", "rgb")
PARTS = ("search", "feedback", "pyramid", "target")


def evenly(library: Library, count: int) -> list[Path]:
    images = library.find(limit=None)
    return [images[place].path for place in spread(len(images), count)]


def search(library: Library, queries: int) -> Iterator[str]:
    classes = {match.row: match.path.parent for match in library.find(limit=None)}
    for method in METHODS:
        precisions, threes, tens = [], [], []
        for example in evenly(library, queries):
            matches = library.find(example, limit=None, method=method)
            own = example.parent
            hits = np.array([classes[match.row] == own for match in matches])
            ranks = np.flatnonzero(hits) + 1
            if len(ranks):
                precisions.append(np.mean(np.arange(1, len(ranks) + 1) / ranks))
                threes.append(hits[:3].mean())
                tens.append(hits[:10].mean())
        means = map(np.mean, (precisions, threes, tens))
        yield "{}: mAP {:.3f}, P@3 {:.3f}, P@10 {:.3f}".format(method, *means)


def feedback(library: Library, queries: int) -> Iterator[str]:
    examples = evenly(library, queries // 4)
    for method in METHODS[:2]:
        plain, few, judged = [
            np.mean([simulated.collect(library, example, method, likes) for example in examples])
            for likes in (0, 3, None)
        ]
        yield f"{method}: {plain:.1f} found plain, {few:.1f} with 3 likes, {judged:.1f} all judged"


def pyramid(library: Library, queries: int) -> Iterator[str]:
    def fours(node: Node) -> list[Node]:
        return [node] if node.size <= 4 else [it for child in node.children for it in fours(child)]

    for method in METHODS[:2]:
        pairs = [
            first.parent == second.parent
            for example in evenly(library, queries // 4)
            for group in fours(
                library.pyramid(library.find(example, limit=256, method=method), method=method)
            )
            for first, second in combinations(group.paths, 2)
        ]
        yield f"{method}: {np.mean(pairs):.1%} of pairs in a group of four share a class"


def remembered(library: Library, trials: int) -> Iterator[str]:
    paths = evenly(library, len(library))
    eye, targets = simulated.Eye(paths, simulated.colors(paths)), evenly(library, trials)
    for method in METHODS[:2]:
        starts = [
            random.Random(seed).sample(paths, min(simulated.SCREEN, len(paths)))
            for seed in range(len(targets))
        ]
        rates = [
            np.mean(
                [
                    simulated.seek(library, eye, it, start, method, rounds)
                    for it, start in zip(targets, starts, strict=True)
                ]
            )
            for rounds in (1, 5)
        ]
        yield "target {}: found {:.0%} without feedback, {:.0%} within five rounds".format(
            method, *rates
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--queries", type=int, default=1000, help="a quarter for all but search")
    options = parser.parse_args()
    for folder in options.folders:
        needs_classes(folder, 2, 3)
    with scratch():
        paths = []
        for folder in options.folders:
            with Library.open(folder) as library:
                print(f"{folder.name}: {library.index().images:,} images")
                paths += evenly(library, len(library))
                for part in (search, feedback, pyramid):
                    for line in (
                        part(library, options.queries) if part.__name__ in options.only else ()
                    ):
                        print(f"  {part.__name__} {line}", flush=True)
        if "target" in options.only:
            with Library.open(paths) as library:
                print(f"together: {library.index().images:,} images")
                for line in remembered(library, options.queries // 4):
                    print(f"  {line}", flush=True)


if __name__ == "__main__":
    main()
