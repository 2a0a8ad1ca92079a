"""Time from a key to its paint in tui-nav, through a pseudo-terminal of 160×48 cells.

    python -m benchmarks.latency FOLDER [--protocols iterm2 kitty] [--links local]

The slow link carries 5 Mbit/s with a round trip of 100 ms. A time ends when the last byte reaches
the simulated terminal, so a real terminal's own drawing comes on top. The pictures of a small
folder are repeated.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.pictures import sample
from benchmarks.scratch import scratch
from tests.terminal import FakeTerminal
from tui_nav import Library

PROGRAM = [sys.executable, "-m", "tui_nav"]
PROTOCOLS = ["blocks", "iterm2", "kitty", "sixel"]
FEWEST = 1000  # pictures, so that no page is seen twice
LINKS = {"local": {}, "slow": {"rate": 5e6 / 8, "delay": 0.1}}
REPEAT = 1 / 30  # seconds between the repeats of a held key
SILENCE = 0.5  # seconds without output, after which the screen counts as finished


@contextmanager
def with_pages(folder: Path) -> Iterator[Path]:
    """Yield a folder with pages enough, and use a catalog of its own."""
    with scratch() as temporary:
        with Library.open(folder) as library:
            library.index()
            is_enough = len(library) >= FEWEST
        if not is_enough:
            (copies := temporary / "pictures").mkdir()
            for index, image in enumerate(sample(folder, FEWEST)):
                # A stripe keeps the repeats from being shown once, as copies.
                image.paste(f"hsl({index * 47 % 360},80%,50%)", (0, 0, image.width, 8 + index % 23))
                image.save(copies / f"{index}.jpg", quality=90)
        yield folder.resolve() if is_enough else copies


@contextmanager
def browsing(folder: Path, protocol: str, **link: float) -> Iterator[FakeTerminal]:
    """Open an indexed folder, with the diagram in focus and no work in the background."""
    subprocess.run([*PROGRAM, "index", folder], check=True, capture_output=True)
    with FakeTerminal([*PROGRAM, folder, "--no-refresh"], protocol, (160, 48), **link) as terminal:
        terminal.wait_until(lambda: 1049 in terminal.modes)
        terminal.settle(2)
        yield terminal
        terminal.press("q")
        terminal.wait_for_exit()


class Paint(NamedTuple):
    first: float  # ms until the text and any blocks are there
    sharp: float  # ms until all is
    bytes: int
    pixel_bytes: int


def press(terminal: FakeTerminal, key: str) -> Paint:
    terminal.arrivals.clear()
    start = time.monotonic()
    terminal.press(key)
    terminal.settle(SILENCE)
    times, sizes, kinds = zip(*terminal.arrivals or [(start, 0, "text")], strict=True)
    # The text just before the first pixels only prepares their place.
    first = times[max(kinds.index("pixels") - 2, 0)] if "pixels" in kinds else times[-1]
    pixels = sum(size for size, kind in zip(sizes, kinds, strict=True) if kind == "pixels")
    return Paint((first - start) * 1e3, (times[-1] - start) * 1e3, sum(sizes), pixels)


def hold(terminal: FakeTerminal, key: str, repeats: int) -> Paint:
    """Measure from the last repeat of a held key."""
    for _ in range(repeats - 1):
        terminal.press(key)
        terminal.wait(REPEAT)
    return press(terminal, key)


def measure(terminal: FakeTerminal) -> dict[str, list[Paint]]:
    results = {"step on the diagram": [press(terminal, "right") for _ in range(7)]}
    press(terminal, "r")  # a sample of the whole library, which has pages enough
    press(terminal, "enter")
    results["move the selection"] = [press(terminal, key) for key in ["right", "left"] * 4]
    results["next page"] = [press(terminal, "pagedown") for _ in range(5)]
    results["release a held PgDn"] = [hold(terminal, "pagedown", 8) for _ in range(3)]
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--protocols", nargs="+", choices=PROTOCOLS, default=PROTOCOLS)
    parser.add_argument("--links", nargs="+", choices=LINKS, default=list(LINKS))
    options = parser.parse_args()
    print("| Link | Protocol | Action | First paint, ms | Sharp, ms | worst | kB | of pixels |")
    print("| --- | --- | --- | ---: | ---: | ---: | ---: | ---: |")
    with with_pages(options.folder) as folder:
        for link, protocol in product(options.links, options.protocols):
            with browsing(folder, protocol, **LINKS[link]) as terminal:
                results = measure(terminal)
            for action, runs in results.items():
                first, sharp, sent, pixels = map(median, zip(*runs, strict=True))
                print(
                    f"| {link} | {protocol} | {action} | {first:.0f} | {sharp:.0f}"
                    f" | {max(run.sharp for run in runs):.0f}"
                    f" | {sent / 1e3:.1f} | {pixels / 1e3:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
