"""Plant exports, edits and plain copies beside photos, and count what `check` lists for removal.

    python -m benchmarks.spares [--seed 0] [--all] FOLDER ...

Each photo gets one export or edit, and one plain copy; with `--all`, one of each kind.
"""

import argparse
import os
import random
import shutil
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps
from PIL.Image import Resampling

from benchmarks.duplicates_cases import Encoded, brightened, encoded, scaled
from benchmarks.pictures import pictures_in
from tui_nav import Library

Maker = Callable[[Image.Image], Encoded]


def _thumbnail(image: Image.Image) -> Encoded:
    (small := image.copy()).thumbnail((image.width * 2 // 5,) * 2)
    return encoded(small, quality=75)


COPIES: dict[str, Maker] = {
    "half size": lambda it: encoded(scaled(it, 0.5)),
    "Image.reduce(2)": lambda it: encoded(it.reduce(2), quality=75),
    "three quarters": lambda it: encoded(scaled(it, 0.75, Resampling.BICUBIC), quality=90),
    "third size": lambda it: encoded(scaled(it, 0.33, Resampling.BILINEAR), quality=75),
    "thumbnail": _thumbnail,
    "half size, PNG": lambda it: encoded(scaled(it, 0.5), ".png"),
    "half size, WebP": lambda it: encoded(scaled(it, 0.5), ".webp", 80),
    "quality 60": lambda it: encoded(it, quality=60),
    "quality 30": lambda it: encoded(it, quality=30),
}
EXPORTS: dict[str, Maker] = {
    "PNG": lambda it: encoded(it, ".png"),
    "WebP": lambda it: encoded(it, ".webp", 95),
    "quality 100": lambda it: encoded(it, quality=100),
    "enlarged": lambda it: encoded(scaled(it, 1.25), quality=95),
    "enlarged, nearest pixel": lambda it: encoded(scaled(it, 1.5, Resampling.NEAREST), quality=95),
}
EDITS: dict[str, Maker] = {
    "mirrored": lambda it: encoded(ImageOps.mirror(it), quality=75),
    "5% brighter, half size": lambda it: encoded(scaled(brightened(it, 1.05), 0.5)),
}


@dataclass
class Tally:
    planted: Counter[str] = field(default_factory=Counter)
    grouped: Counter[str] = field(default_factory=Counter)
    listed: Counter[str] = field(default_factory=Counter)
    originals_listed: list[Path] = field(default_factory=list)
    seconds: float = 0

    @property
    def share_of_copies_listed(self) -> float:
        return sum(self.listed[it] for it in COPIES) / sum(self.planted[it] for it in COPIES)


def measure(photos: Sequence[Path], folder: Path, every_kind: bool = False) -> Tally:
    makers, originals, planted = COPIES | EXPORTS | EDITS, {}, {}
    turns = [(cycle(it), len(it) if every_kind else 1) for it in (COPIES, EXPORTS | EDITS)]
    for number, photo in enumerate(photos):
        originals[shutil.copyfile(photo, folder / f"{number}{photo.suffix}")] = photo
        pixels = ImageOps.exif_transpose(Image.open(photo)).convert("RGB")
        for kind in (kind for kinds, count in turns for kind in islice(kinds, count)):
            suffix, data = makers[kind](pixels)
            (path := folder / f"{number}-{len(planted)}{suffix}").write_bytes(data)
            planted[path] = kind
    with Library.open(folder) as library:
        library.index()
        started = time.perf_counter()
        findings = library.check(only="duplicates")
    listed = findings.at_fault("exact", "near")
    grouped = {path for group in findings.duplicates for path in group.paths}
    return Tally(
        Counter(planted.values()),
        Counter(planted[it] for it in grouped if it in planted),
        Counter(planted[it] for it in listed if it in planted),
        [originals[it] for it in listed if it in originals],
        time.perf_counter() - started,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--all", action="store_true")
    options = parser.parse_args()
    photos = pictures_in(*options.folders)
    random.Random(options.seed).shuffle(photos)
    with TemporaryDirectory() as cache, TemporaryDirectory() as folder:
        os.environ["TUI_NAV_CACHE"] = cache
        tally = measure(photos, Path(folder).resolve(), options.all)
    print("| Planted | Files | Grouped | Listed |\n| --- | ---: | ---: | ---: |")
    for kind in COPIES | EXPORTS | EDITS:
        print(f"| {kind} | {tally.planted[kind]} | {tally.grouped[kind]} | {tally.listed[kind]} |")
    print(f"\nplain copies listed: {tally.share_of_copies_listed:.1%}, in {tally.seconds:.0f} s")
    print(f"originals listed: {len(tally.originals_listed)}", *tally.originals_listed, sep="\n")


if __name__ == "__main__":
    main()
