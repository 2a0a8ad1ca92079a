"""Memory of tui-nav, and of the pictures it leaves with the terminal, over 1,000 pages.

    python -m benchmarks.graphics_memory FOLDER [--protocol kitty]

It pages to and fro, and lets every page become sharp. Linux only.
"""

import argparse
import io
import re
from math import prod
from pathlib import Path

from PIL import Image

from benchmarks.latency import PROTOCOLS, browsing, press, with_pages

PAGES, SWEEP = 1000, 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--protocol", choices=PROTOCOLS, default="kitty")
    options = parser.parse_args()
    print("| Pages | Resident MB | Pictures in the terminal | their MB as RGBA | MB sent |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    with with_pages(options.folder) as folder, browsing(folder, options.protocol) as terminal:
        press(terminal, "enter")
        for sweep in range(PAGES // SWEEP):
            for _ in range(SWEEP):
                terminal.press("pageup" if sweep % 2 else "pagedown")
                terminal.settle(0.05 if options.protocol == "blocks" else 0.18)
            status = Path(f"/proc/{terminal.process.pid}/status").read_text()
            resident = int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1e3
            held = [prod(Image.open(io.BytesIO(png)).size) for png in terminal.pictures.values()]
            print(
                f"| {(sweep + 1) * SWEEP} | {resident:.0f} | {len(held)}"
                f" | {4 * sum(held) / 1e6:.0f} | {len(terminal.output) / 1e6:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
