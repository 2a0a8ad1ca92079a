"""A very large library: start, refresh, every view, every search, memory and catalog size.

It derives COUNT files from the real pictures in FOLDER. Each is a hard link to one of them, and
gets that picture's descriptor with noise, so nothing but the decoding is make-believe.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.scratch import scratch
from benchmarks.timing import TUI_NAV, best_of, run, seconds
from tests.terminal import FakeTerminal
from tui_nav import Library
from tui_nav.catalog.store import SeenFile, StoredPicture

EMPTY_APP = """from textual.app import App
from textual.widgets import Label
class Empty(App):
    def compose(self):
        yield Label("▄ ready")
Empty().run()
"""
FOLDER_SIZE = 1000


def derive(source: Library, folder: Path, count: int) -> None:
    matches, random = source.find(limit=None), np.random.default_rng(0)
    real = np.concatenate([source.catalog.descriptors([match.digest]) for match in matches])
    originals = [folder / f".{number}{match.path.suffix}" for number, match in enumerate(matches)]
    folder.mkdir()
    for match, original in zip(matches, originals, strict=True):
        original.write_bytes(match.path.read_bytes())
    places = random.integers(len(real), size=count)
    paths = [
        f"{folder}/{at // FOLDER_SIZE:04}/{at:07}{originals[it].suffix}"
        for at, it in enumerate(places)
    ]
    for path, place in zip(paths, places, strict=True):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        os.link(originals[place], path)
    for start in range(0, count, 20_000):
        records = real[places[start : start + 20_000]]
        for name, noise in (("look", 14), ("rgb", 14), ("layout", 10), ("miniature", 25)):
            values = records[name] + random.integers(
                -noise, noise + 1, records[name].shape, np.int16
            )
            records[name] = values.clip(0, 255) * (records[name] > 0)
        records["quantiles"] += random.integers(-6, 7, (len(records), 2, 1), np.int16)
        files, pictures = {}, []
        for path, record in zip(paths[start:], records, strict=False):
            status, digest = os.stat(path), random.bytes(16)
            files[
                SeenFile(os.fsencode(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            ] = digest
            pictures.append(StoredPicture(digest, status.st_size, None, record.tobytes()))
        source.catalog.add(files, pictures)


def to_first_thumbnails(*command: object) -> float:
    def start() -> None:
        terminal = terminals[0] = FakeTerminal([str(word) for word in command], size=(160, 48))
        terminal.wait_until(lambda: "▄".encode() in terminal.output)

    terminals, times = {}, []
    for _ in range(7):
        times.append(seconds(start))
        terminals[0].__exit__()
    return min(times)


def commands(folder: Path, example: Path) -> None:
    pairs = {
        "start": (
            partial(to_first_thumbnails, TUI_NAV, folder),
            partial(to_first_thumbnails, sys.executable, "-c", EMPTY_APP),
        ),
        "refresh": (
            partial(best_of, 3, partial(run, TUI_NAV, "index", folder)),
            partial(best_of, 3, partial(run, "find", folder, "-printf", "%s %T@")),
        ),
        "find --no-refresh --like": (
            partial(
                best_of, 9, partial(run, TUI_NAV, "find", folder, "--no-refresh", "--like", example)
            ),
            partial(best_of, 9, partial(run, sys.executable, "-c", "import numpy")),
        ),
    }
    for name, (ours, floor) in pairs.items():
        mine, least = ours(), floor()
        print(
            f"{name:28}{mine * 1000:9.0f} ms {mine / least:6.2f}× the floor of {least * 1000:.0f} ms"
        )
    for options in (
        "find --no-refresh",
        "find --no-refresh --color red --json",
        "info --no-refresh",
        "check --no-refresh --only exact --only suspects",
    ):
        command, *rest = options.split()
        took = seconds(
            partial(subprocess.run, [TUI_NAV, command, folder, *rest], capture_output=True)
        )
        print(f"{options:50}{took * 1000:9.0f} ms")


def api(library: Library) -> None:
    examples = [match.path for match in library.find(colors="green", limit=40)]
    hunt = library.hunt(seed=0)

    def search_and_pyramid() -> None:
        top = library.pyramid(library.find(examples[0], limit=256))
        [part.path for group in top.children for part in group.children]

    works = {
        "search plus pyramid": search_and_pyramid,
        "feedback round": lambda: library.find(examples[:12], examples[12:], limit=256),
        "hunt round": lambda: hunt.pick(hunt.screen(24)[0]),
        "search by colors": lambda: library.find(colors=["red", "navy:30"]),
        "search by lab": lambda: library.find(examples[0], method="lab"),
    }
    for name, work in works.items():
        print(f"{name:28}{statistics.median(seconds(work) for _ in range(7)) * 1000:9.0f} ms")


def screens(folder: Path) -> None:
    """From a key to the last byte of the screen that answers it, thumbnails included."""
    steps = {
        "diagram step": ["right", "up"] * 5,
        "search (s)": "s" * 5,
        "down the pyramid": ["enter", "["] * 2,
        "feedback (f, r)": ["fr"] * 5,
        "hunt": ["3", *["enter"] * 5],
        "contains": ["1", "a", "left", "left", "a"],
        "order": "o" * 4,
        "filter": ["/12\r", "/\x15*7.jp*g\r", "/\x15width:200..\r", "/\x15\r"],
    }
    with FakeTerminal([str(TUI_NAV), str(folder)], size=(160, 48)) as terminal:
        process = psutil.Process(terminal.process.pid)
        terminal.wait_for("sample")
        terminal.settle(3)
        for name, keys in steps.items():
            times = []
            for key in keys:
                pressed = time.monotonic()
                terminal.press(key)
                terminal.settle(1)
                times.append(terminal.arrivals[-1][0] - pressed)
            print(
                f"{name:28}{statistics.median(times) * 1000:9.0f} ms, at most {max(times) * 1000:.0f}"
            )
        print(f"{'memory of the screens':28}{process.memory_info().rss / 1e6:9.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("count", type=int)
    options = parser.parse_args()
    with scratch() as home, Library.open(options.folder) as source:
        source.index()
        before = source.catalog.disk_bytes()
        derive(source, home / "large", options.count)
        measure(home / "large", before)


def measure(folder: Path, before: int) -> None:
    print(f"{'snapshot':28}{seconds(partial(run, TUI_NAV, 'index', folder)) * 1000:9.0f} ms")
    with Library.open(folder) as library:
        print(
            f"{'catalog':28}{(library.catalog.disk_bytes() - before) / len(library):9.0f} bytes an image"
        )
        example = library.find(limit=1)[0].path
        api(library)
    commands(folder, example)
    screens(folder)
    for number in range(10):
        (folder / f"new-{number}{example.suffix}").write_bytes(example.read_bytes() + bytes(number))
    print(
        f"{'refresh, 10 new files':28}{seconds(partial(run, TUI_NAV, 'index', folder)) * 1000:9.0f} ms"
    )


if __name__ == "__main__":
    main()
