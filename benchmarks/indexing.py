"""Indexing speed on any folder, beside the floor and the peers, with as many processes each.

The floor is Pillow's draft-mode decode alone. The peers are vipsthumbnail and cleanvision, where
they are installed. Each runs as a whole command on a cold catalog, with the files in memory.
"""

import argparse
import shutil
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from benchmarks.pictures import pictures_in
from benchmarks.scratch import scratch
from benchmarks.timing import TUI_NAV, best_of, run, until_thumbnails

FLOOR = """import sys
from PIL import Image
for path in sys.argv[1:]:
    with Image.open(path) as image:
        image.draft("RGB", (256, 256))
        image.load()
"""
CLEANVISION = """import sys
from cleanvision import Imagelab
Imagelab(sys.argv[1], verbose=False).find_issues(n_jobs=int(sys.argv[2]), verbose=False)
"""
# What the screens do on a cold folder, up to the moment when every image can be browsed.
QUICK_LOOK = """import os, sys
from tui_nav import Library
steps = Library.open(sys.argv[1]).indexing(jobs=int(sys.argv[2]), previews=True)
next(it for it in steps if it.report or len(it.preview or ()) == it.total)
os._exit(0)
"""


def shared_out(command: Sequence[object], files: Sequence[Path], jobs: int) -> None:
    each = min(-(-len(files) // jobs), 5000)
    names = b"\0".join(map(bytes, files))
    run("xargs", "-0", "-P", jobs, "-n", each, *command, input=names)


def cold(*command: object) -> None:
    with scratch():
        run(*command)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts")
    parser.add_argument("--skip", nargs="+", default=[], choices=["vipsthumbnail", "cleanvision"])
    options = parser.parse_args()
    folder, jobs = options.folder, options.jobs
    files = pictures_in(folder)
    size = sum(len(path.read_bytes()) for path in files)
    print(f"{len(files):,} files of {size / len(files) / 1000:,.0f} kB, {jobs} processes")
    with scratch() as out:
        vips = ["env", "VIPS_CONCURRENCY=1", "vipsthumbnail", "-s", 256, "-o", out / "%s.jpg"]
        contenders: dict[str, Callable[[], object]] = {
            "tui-nav index": lambda: cold(TUI_NAV, "index", folder, "--jobs", jobs),
            "tui-nav quick look": lambda: cold(sys.executable, "-c", QUICK_LOOK, folder, jobs),
            "floor": lambda: shared_out([sys.executable, "-c", FLOOR], files, jobs),
        }
        if shutil.which("vipsthumbnail") and "vipsthumbnail" not in options.skip:
            contenders["vipsthumbnail"] = lambda: shared_out(vips, files, jobs)
        if find_spec("cleanvision") and "cleanvision" not in options.skip:
            contenders["cleanvision"] = lambda: run(sys.executable, "-c", CLEANVISION, folder, jobs)
        times = {
            name: best_of(1 if name == "cleanvision" else options.runs, work)
            for name, work in contenders.items()
        }
    with scratch():
        times["first thumbnails"] = until_thumbnails([str(TUI_NAV), str(folder)])
    for name, seconds in times.items():
        print(f"{name:20}{seconds:8.2f} s {seconds / times['tui-nav index']:7.2f}× the index")


if __name__ == "__main__":
    main()
