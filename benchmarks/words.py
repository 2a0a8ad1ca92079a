"""Search by subject and by words, on labeled folders, which have one subfolder a class.

It uses your own catalog, or the one that TUI_NAV_CACHE names, since subjects take long to compute.
Classes whose folders are named by words are also searched for by name.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import simulated
from benchmarks.phrases import phrases
from benchmarks.pictures import needs_classes, needs_model
from benchmarks.quality import evenly
from tui_nav import Library
from tui_nav.library.api import Collection, Query, Results, likeliest

FIRST = 24
ROUND = 32  # subjects: a second's work for two cores
SHARES = (0.1, 0.25)


def example(library: Library, queries: int) -> Iterator[str]:
    for method in ("subject", "look"):
        hits = np.array(
            [
                [
                    match.path.parent == it.parent
                    for match in library.find(it, limit=10, method=method)
                ]
                for it in evenly(library, queries)
            ]
        )
        yield f"{method}: P@3 {hits[:, :3].mean():.3f}, P@10 {hits.mean():.3f}"


def feedback(library: Library, queries: int) -> Iterator[str]:
    examples = evenly(library, queries // 5)
    plain, few, judged = [
        np.mean([simulated.collect(library, it, "subject", likes) for it in examples])
        for likes in (0, 3, None)
    ]
    yield f"subject: {plain:.1f} found plain, {few:.1f} with 3 likes, {judged:.1f} all judged"


def name(library: Library, queries: int) -> Iterator[str]:
    folders = sorted({it.parent for it in evenly(library, len(library))})
    named = {it: it.name.replace("_", " ") for it in folders if not it.name.isdigit()}
    shares, told, untold = [], [], []
    for folder, words in named.items():
        results = library.search(Query(words=words))
        shares.append(np.mean([match.path.parent == folder for match in results.matches(4)]))
        untold.append(results.nothing_fits)
        told.append(library.search(Query(words=words, filter=f'!"{folder.name}/"')).nothing_fits)
    if named:
        yield f"{np.mean(shares):.3f} of the first 4 are of the class"
        yield f"nothing fits: {np.mean(untold):.1%}, and without the class {np.mean(told):.1%}"


def cold(library: Library, queries: int) -> Iterator[str]:
    """The stored subjects are revealed a round at a time, in the order that the screens choose."""
    collection, space = library.collection, library.collection.subjects
    order = np.random.default_rng(0).permutation(collection.rows)
    shuffled = replace(
        collection,
        alive=collection.alive[order],
        has=collection.has[order],
        vectors=collection.vectors[order],
        parts={"subject": space.subjects[order]},
    )
    for title, whole in (("in its folders", collection), ("shuffled", shuffled)):
        found = np.mean([list(_replay(whole, words)) for words in phrases()[:queries]], axis=0)
        parts = (f"{it:.1%} after {share:.0%}" for it, share in zip(found, SHARES, strict=True))
        yield f"{title}: of the final first {FIRST}, {' and '.join(parts)} of the work"


def _replay(whole: Collection, words: str) -> Iterator[float]:
    query, has = Query(words=words), whole.has.copy()
    final, known = Results(whole, query).rows(FIRST), has["subject"]
    known[:] = False
    for share in SHARES:
        while (left := round(share * len(whole)) - known.sum()) > 0:
            results = Results(replace(whole, has=has), query)
            known[likeliest(results, whole.rows[~known[whole.rows]], min(ROUND, left))] = True
        yield known[final].mean()


PARTS = {part.__name__: part for part in (example, feedback, name, cold)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--queries", type=int, default=1000, help="a fifth for feedback")
    options = parser.parse_args()
    needs_model()
    for folder in options.folders:
        needs_classes(folder, 2, 3)
        with Library.open(folder) as library:
            print(f"{folder.name}: {library.index(subjects=True).images:,} images")
            for part in options.only:
                for line in PARTS[part](library, options.queries):
                    print(f"  {part} {line}", flush=True)


if __name__ == "__main__":
    main()
