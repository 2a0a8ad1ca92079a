"""Time the first and the second `check` of a folder beside its indexing, as whole commands.

    python -m benchmarks.check_scale FOLDER
    python -m benchmarks.check_scale --collages 25000 [--frames 5000] FOLDER

With `--collages`, FOLDER only supplies the photos: each picture is nine small crops of them, so
that any number differ. `--frames` adds noisy frames of one scene from a camera that trembles.
"""

import argparse
import os
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.duplicates import upright
from benchmarks.duplicates_cases import noisy
from benchmarks.pictures import pictures_in
from benchmarks.scratch import scratch
from benchmarks.timing import TUI_NAV

TILE, PER_FOLDER, PHOTOS_EACH = 50, 2500, 400


def write_collages(photos: list[Path], folder: Path, numbers: range) -> None:
    random = np.random.default_rng(numbers.start)
    chosen = [upright(photos[it]) for it in random.integers(len(photos), size=PHOTOS_EACH)]
    sources = [np.asarray(it.resize((3 * TILE, 3 * TILE))) for it in chosen]
    (folder := folder / str(numbers.start)).mkdir()
    for number in numbers:
        collage = np.empty((3 * TILE, 3 * TILE, 3), np.uint8)
        for y, x in product(range(0, 3 * TILE, TILE), repeat=2):
            source, (top, left) = random.integers(len(sources)), random.integers(2 * TILE, size=2)
            collage[y:, x:][:TILE, :TILE] = sources[source][top:, left:][:TILE, :TILE]
        Image.fromarray(collage).save(folder / f"{number}.jpg", quality=85)


def write_frames(photo: Path, folder: Path, count: int) -> None:
    random, scene = np.random.default_rng(0), upright(photo).resize((330, 250))
    for number in range(count):
        left, top = random.normal(5, 0.5, 2).clip(0, 10)
        frame = scene.resize(
            (320, 240), Image.Resampling.BICUBIC, (left, top, left + 320, top + 240)
        )
        noisy(frame, 2, random).save(folder / f"frame-{number}.jpg", quality=85)


def measure(title: str, *arguments: object) -> float:
    started = time.perf_counter()
    with subprocess.Popen([TUI_NAV, *map(str, arguments)], stdout=subprocess.PIPE) as command:
        lines = command.stdout.read().decode().splitlines()
        _, _, usage = os.wait4(command.pid, 0)
    seconds = time.perf_counter() - started
    said = "; ".join(it for it in lines if it.startswith(("Checked", "Near", "Twins")))
    cost = f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss / 1000:.0f} MB"
    print(f"{title}: {seconds:.1f} s, {cost} in the largest process. {said}", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--collages", type=int, default=0)
    parser.add_argument("--frames", type=int, default=0)
    options = parser.parse_args()
    with scratch() as home:
        folder = options.folder
        if options.collages or options.frames:
            photos, folder, every = pictures_in(folder), home / "photos", range(options.collages)
            folder.mkdir()
            with ProcessPoolExecutor() as pool:
                parts = [every[at : at + PER_FOLDER] for at in every[::PER_FOLDER]]
                list(pool.map(partial(write_collages, photos, folder), parts))
            write_frames(photos[0], folder, options.frames)
        indexing = measure("index", "index", folder)
        first = measure("first check", "check", folder)
        measure("second check", "check", folder)
    print(f"The first check took {first / indexing:.2f} times as long as indexing.")


if __name__ == "__main__":
    main()
