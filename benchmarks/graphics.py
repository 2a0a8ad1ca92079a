"""CPU time and bytes for a page of 24 thumbnails, beside chafa and textual-image's widgets.

    python -m benchmarks.graphics FOLDER [--pages 8] [--renderers tui-nav printing chafa]

Every renderer gets the same JPEG thumbnails of 240×160 pixels, for 24×8 cells of 10×20 pixels,
and writes to the same simulated terminal. A small folder's pictures are repeated. Linux only.
"""

import argparse
import io
import resource
import shutil
import sys
import tempfile
import time
from functools import partial
from itertools import product
from pathlib import Path

from PIL import ImageOps

from benchmarks.graphics_page import COLUMNS, PAGE, ROWS, load
from benchmarks.pictures import sample
from tests.terminal import CELL, FakeTerminal
from tui_nav.graphics.printing import print_pictures
from tui_nav.graphics.terminal import Terminal

WINDOW = (160, 48)
ENV = {"COLORTERM": "truecolor"}
CHAFA_FORMATS = {"kitty": "kitty", "iterm2": "iterm", "sixel": "sixels", "blocks": "symbols"}


def make_thumbnails(source: Path, folder: Path, pages: int) -> None:
    """With a page to warm up on, and one that is only prepared."""
    for index, image in enumerate(sample(source, (pages + 2) * PAGE)):
        thumbnail = ImageOps.fit(image, (COLUMNS * CELL[0], ROWS * CELL[1]))
        thumbnail.save(folder / f"{index:04}.jpg", quality=78)


def measured_files(folder: Path) -> list[Path]:
    return sorted(folder.iterdir())[PAGE:-PAGE]


def cpu_seconds(pid: int) -> float:
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def turn(terminal: FakeTerminal, key: str, pages: int) -> tuple[float, float, float]:
    """Return the CPU ms, the kB, and the kB that were pixels, of the average page."""
    pid, spent = terminal.process.pid, 0.0
    terminal.arrivals.clear()
    for _ in range(pages):
        start, before = cpu_seconds(pid), len(terminal.output)
        terminal.press(key)
        terminal.wait_until(lambda before=before: len(terminal.output) > before)
        while True:  # until the app neither writes nor computes
            busy = cpu_seconds(pid)
            terminal.settle(0.2)
            if cpu_seconds(pid) - busy < 0.005:
                break
        spent += busy - start
    sent = sum(size for _, size, _ in terminal.arrivals)
    pixels = sum(size for _, size, kind in terminal.arrivals if kind == "pixels")
    return spent * 1e3 / pages, sent / 1e3 / pages, pixels / 1e3 / pages


def measure_app(renderer: str, protocol: str, folder: Path) -> str:
    command = [sys.executable, "-m", "benchmarks.graphics_page", renderer, protocol, str(folder)]
    with FakeTerminal(command, protocol, WINDOW, ENV) as terminal:
        terminal.wait_until(lambda: 1049 in terminal.modes)
        terminal.settle(1)
        turn(terminal, "n", 1)  # pays for late imports
        cpu, sent, pixels = turn(terminal, "n", len(measured_files(folder)) // PAGE)
        again_cpu, again_sent, _ = turn(terminal, "p", 1)
    return f"{cpu:.0f} | {sent:.0f} | {pixels:.0f} | {again_cpu:.0f} | {again_sent:.0f}"


def measure_printing(protocol: str, folder: Path) -> str:
    """The job that chafa does: from files to escape sequences, with no app around it."""
    terminal, output = Terminal(protocol, CELL), io.StringIO()
    files = measured_files(folder)
    print_pictures(terminal, [(load(files[0], CELL), "")], io.StringIO())  # pays for late imports
    start = time.process_time()
    print_pictures(terminal, ((load(file, CELL), "") for file in files), output)
    return per_page(time.process_time() - start, len(output.getvalue().encode()), files)


def per_page(seconds: float, sent: int, files: list[Path]) -> str:
    pages = len(files) / PAGE
    return f"{seconds * 1e3 / pages:.0f} | {sent / 1e3 / pages:.0f} | | |"


def measure_chafa(protocol: str, folder: Path) -> str:
    """One process draws all pages, so that its start hardly counts."""
    files = measured_files(folder)
    command = ["chafa", "-f", CHAFA_FORMATS[protocol], "-s", f"{COLUMNS}x{ROWS}", *files]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with FakeTerminal(command, protocol, WINDOW, ENV) as terminal:
        assert terminal.wait_for_exit() == 0
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return per_page(cpu, len(terminal.output), files)


RENDERERS = {
    "tui-nav": partial(measure_app, "tui-nav"),
    "printing": measure_printing,
    "textual-image": partial(measure_app, "textual-image"),
    "chafa": measure_chafa,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=8)
    parser.add_argument("--renderers", nargs="+", choices=RENDERERS, default=list(RENDERERS))
    options = parser.parse_args()
    print("| Protocol | Renderer | CPU ms | kB | of that, pixels | Revisit: CPU ms | kB |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as name:
        make_thumbnails(options.folder, Path(name), options.pages)
        for protocol, renderer in product(CHAFA_FORMATS, options.renderers):
            is_missing = renderer == "chafa" and not shutil.which("chafa")
            if not is_missing and (protocol, renderer) != ("iterm2", "textual-image"):
                figures = RENDERERS[renderer](protocol, Path(name))
                print(f"| {protocol} | {renderer} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
