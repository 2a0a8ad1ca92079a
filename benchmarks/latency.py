"""Time from a key to its paint in tui-nav, through a pseudo-terminal of 160×48 cells.

    python -m benchmarks.latency FOLDER

The slow link carries 5 Mbit/s with a round trip of 100 ms. A time ends when the last byte reaches
the simulated terminal, so a real terminal's own drawing comes on top.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.terminal import FakeTerminal

PROGRAM = Path(sys.executable).with_name("tui-nav")
LINKS = {"local": {}, "slow": {"rate": 5e6 / 8, "delay": 0.1}}
REPEAT = 1 / 30  # seconds between the repeats of a held key
SILENCE = 0.5  # seconds without output, after which the screen counts as finished


@contextmanager
def browsing(folder: Path, protocol: str, **link: float) -> Iterator[FakeTerminal]:
    """Open an indexed folder, with the diagram in focus."""
    subprocess.run([PROGRAM, "index", folder], check=True, capture_output=True)
    with FakeTerminal([PROGRAM, folder], protocol, (160, 48), **link) as terminal:
        terminal.wait_until(lambda: 1049 in terminal.modes)
        terminal.settle(2)
        yield terminal
        terminal.press("q")
        terminal.wait_for_exit()


def press(terminal: FakeTerminal, key: str) -> tuple[float, float, int]:
    """Return the ms until the text and blocks are there, the ms until all is, and the bytes."""
    terminal.arrivals.clear()
    start = time.monotonic()
    terminal.press(key)
    terminal.settle(SILENCE)
    times, sizes, kinds = zip(*terminal.arrivals, strict=True)
    # The text just before the first pixels only prepares their place.
    blocks = times[kinds.index("pixels") - 2] if "pixels" in kinds else times[-1]
    return (blocks - start) * 1e3, (times[-1] - start) * 1e3, sum(sizes)


def hold(terminal: FakeTerminal, key: str, repeats: int) -> tuple[float, float, int]:
    """Measure from the last repeat of a held key."""
    for _ in range(repeats - 1):
        terminal.press(key)
        terminal.wait(REPEAT)
    return press(terminal, key)


def measure(terminal: FakeTerminal) -> dict[str, list[tuple[float, float, int]]]:
    results = {"step on the diagram": [press(terminal, "right") for _ in range(7)]}
    press(terminal, "r")  # a sample of the whole library, which has pages enough
    press(terminal, "enter")
    results["move the selection"] = [press(terminal, key) for key in ["right", "left"] * 4]
    results["next page"] = [press(terminal, "pagedown") for _ in range(5)]
    results["release a held PgDn"] = [hold(terminal, "pagedown", 45) for _ in range(3)]
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with at least 4,000 pictures")
    folder = parser.parse_args().folder.resolve()
    print("| Link | Protocol | Action | Text and blocks, ms | worst | With pixels, ms | kB |")
    print("| --- | --- | --- | ---: | ---: | ---: | ---: |")
    for name, link in LINKS.items():
        for protocol in ("blocks", "kitty", "sixel"):
            with browsing(folder, protocol, **link) as terminal:
                results = measure(terminal)
            for action, runs in results.items():
                blocks, everything, sent = zip(*runs, strict=True)
                print(
                    f"| {name} | {protocol} | {action} | {median(blocks):.0f} | {max(blocks):.0f}"
                    f" | {median(everything):.0f} | {median(sent) / 1e3:.1f} |"
                )


if __name__ == "__main__":
    main()
