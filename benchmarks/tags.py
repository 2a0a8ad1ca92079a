"""Tags in a large library, in CPU time. The images are rows without files.

python -m benchmarks.tags [IMAGES] [TAGS]
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.scratch import scratch
from tui_nav import Library
from tui_nav.library.collection import file_columns
from tui_nav.library.filter import passing_filter
from tui_nav.library.refresh.files import Files
from tui_nav.library.tags.following import follow
from tui_nav.library.tags.tags import Tags


def measure(name: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"{name:<28}{(time.process_time() - started) * 1000:8.0f} ms")


def main(images: int = 1_000_000, tags: int = 100_000) -> None:
    with scratch() as folder, Library.open(folder) as empty:
        files = Files.of(
            [b"%05d/%d.jpg" % (it // 20, it) for it in range(images)], [0] * 4 * images
        )
        files.records["inode"] = np.arange(images)
        files.records["digest"] = np.frombuffer(np.random.default_rng(0).bytes(16 * images), "V16")
        collection = replace(empty.stored, alive=np.ones(images, bool), **file_columns(files))
        library = empty.at(collection)
        paths = list(map(Path, collection.paths(collection.rows[:: images // tags])))
        one = collection.path(collection.name(1))
        library.tag(one, "first")
        measure(f"tag {len(paths):,}", lambda: library.tag(paths, "keep"))
        measure("follow them after a scan", lambda: follow(library.tags.store, collection))
        measure("read them in a new run", Tags(collection.root).by_id)
        library.tags.by_id()
        library.tag(one, "second")
        measure("tag one more", lambda: library.tag(one, "keep"))
        measure("filter by tag:keep", lambda: passing_filter(collection, "tag:keep"))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
