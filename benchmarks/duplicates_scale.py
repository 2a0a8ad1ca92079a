"""Time `check` on large libraries, also with a crowd of copies of one picture.

    python -m benchmarks.duplicates_scale [--crowd 10000] [--signatures 1000000] FOLDER

The folder is indexed into the usual catalog. A first check confirms candidates, unless an earlier
run has; the second shows the cost without that. `--signatures` times the search for candidates
alone, on blends of the library's miniatures.
"""

import argparse
import time
import tracemalloc
from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.duplicates_cases import brightened, encoded, scaled
from tui_nav import Library
from tui_nav.library.check.near.candidates import propose


def time_checks(title: str, paths: list[Path]) -> None:
    with Library.open(paths) as library:
        library.index()
        seconds = []
        for _ in range(2):
            started = time.perf_counter()
            groups = library.check().duplicates
            seconds.append(time.perf_counter() - started)
    largest = max((len(group.paths) for group in groups), default=0)
    print(
        f"{len(paths):,} images{title}: first {seconds[0]:.1f} s, again {seconds[1]:.1f} s; "
        f"{len(groups):,} groups, the largest of {largest:,}"
    )


def crowd(library: Library, folder: Path, count: int, *, exact: bool) -> list[Path]:
    random = np.random.default_rng(0)
    photo = library.thumbnail(library.find(limit=1)[0].path)
    paths = [folder / f"{'exact' if exact else 'near'}-{number}.jpg" for number in range(count)]
    for path in paths:
        gain, scale, quality = (1, 1, 85) if exact else random.uniform((1, 0.5, 50), (1.1, 1, 95))
        path.write_bytes(encoded(scaled(brightened(photo, gain), scale), quality=int(quality))[1])
    return paths


def time_candidates(library: Library, count: int) -> None:
    real, random = library.collection.miniatures, np.random.default_rng(0)
    blends = real[random.integers(len(real), size=count)] // 2
    blends += real[random.integers(len(real), size=count)] // 2
    tracemalloc.start()
    started = time.process_time()
    deque(propose(blends.__getitem__, np.arange(count)), maxlen=0)
    seconds, peak = time.process_time() - started, tracemalloc.get_traced_memory()[1]
    print(f"candidates among {count:,}: {seconds:.1f} s of CPU, {peak / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--crowd", type=int, default=10_000)
    parser.add_argument("--signatures", type=int, default=1_000_000)
    options = parser.parse_args()
    with Library.open(options.folder) as library, TemporaryDirectory() as scratch:
        library.index()
        paths = [match.path for match in library.find(limit=None)]
        time_checks("", paths[::4])
        time_checks("", paths)
        for exact in (True, False):
            copies = crowd(library, Path(scratch), options.crowd, exact=exact)
            title = f", {len(copies):,} of them {'exact' if exact else 'near'} copies of one"
            time_checks(title, paths[len(copies) :] + copies)
        time_candidates(library, options.signatures)


if __name__ == "__main__":
    main()
