"""Decode randomly damaged copies of valid files, under a cap on memory and time.

    python -m benchmarks.damage [--copies 10000] [--seed 0] [FOLDER ...]

A copy may decode or be refused. Anything printed or logged, a crash or a hang is a failure.
"""

import argparse
import random
import resource
import sys
import time
import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from PIL import Image, ImageCms

from tui_nav.errors import PictureError
from tui_nav.imaging.decode import decode
from tui_nav.imaging.display import thumbnail
from tui_nav.imaging.formats import SUFFIXES
from tui_nav.imaging.preview import HEAD_BYTES, embedded_preview
from tui_nav.workers.process import Task
from tui_nav.workers.processes import Processes

MEMORY_CAP = 2 * 1024**3

_KINDS: list[tuple[str, str, dict[str, Any]]] = [
    ("JPEG", "RGB", {}),
    ("JPEG", "RGB", {"progressive": True}),
    ("JPEG", "CMYK", {}),
    ("MPO", "RGB", {"save_all": True}),
    ("PNG", "RGBA", {"save_all": True}),
    ("PNG", "I;16", {}),
    ("PNG", "P", {"transparency": 0}),
    ("WEBP", "RGBA", {}),
    ("WEBP", "RGB", {"lossless": True}),
    ("GIF", "P", {"save_all": True}),
    ("BMP", "RGB", {}),
    ("TIFF", "F", {}),
    ("TIFF", "RGB", {"compression": "tiff_lzw"}),
    ("AVIF", "RGB", {"speed": 10}),
    ("HEIF", "RGB", {}),
    ("PPM", "RGB", {}),
    ("JPEG2000", "RGB", {}),
]


@dataclass
class Report:
    outcomes: Counter[str] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)
    slowest_seconds: float = 0


def made_originals() -> dict[str, bytes]:
    """Small valid files of every default format, with EXIF and a profile where they fit."""
    pillow_heif.register_heif_opener()
    noise = np.random.default_rng(0).integers(0, 256, (6, 8, 3), dtype=np.uint8)
    picture = Image.fromarray(noise).resize((96, 64))
    exif = Image.Exif()
    exif.update({0x112: 6, 0x110: "Camera", 0x132: "2020:02:03 04:05:06"})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    originals = {}
    for format, mode, options in _KINDS:
        image, stored = picture.convert(mode), BytesIO()
        frames = [image.rotate(180)] if "save_all" in options else []
        image.save(
            stored,
            format,
            exif=exif.tobytes(),
            icc_profile=profile,
            append_images=frames,
            **options,
        )
        originals[" ".join([format, mode, *options])] = stored.getvalue()
    return originals


def damage(data: bytes, chance: random.Random) -> bytes:
    """A copy with a few faults, half of them near the start, where the headers are."""
    copy = bytearray(data)
    for _ in range(chance.choice((1, 1, 2, 8))):
        at = chance.randint(0, min(len(copy), chance.choice((400, len(copy)))))
        length = chance.choice((1, 2, 4, 64, 4096))
        match chance.choice(("overwrite", "overwrite", "fill", "insert", "drop", "cut")):
            case "overwrite":
                copy[at : at + 1] = chance.randbytes(1)
            case "fill":
                copy[at : at + length] = chance.choice((b"\0", b"\xff")) * length
            case "insert":
                copy[at:at] = chance.randbytes(length)
            case "drop":
                del copy[at : at + length]
            case "cut":
                del copy[at:]
    return bytes(copy)


def run(originals: dict[str, bytes], copies: int, seed: int) -> Report:
    """Try so many copies, each original in turn, in a process that may crash or be stopped."""
    report, names = Report(), list(originals)
    task = import_module("benchmarks.damage").try_copies  # a worker cannot import `__main__`
    with closing(Processes(1)) as pool:
        tries = [
            pool.submit(Task(task, [(originals[names[number % len(names)]], seed, number)], 60))
            for number in range(copies)
        ]
        for number, attempt in enumerate(tries):
            results, output = attempt.result()
            if isinstance(results, str) or output:
                name = names[number % len(names)]
                report.failures.append(f"copy {number} of {name}: {results} {output}")
            else:
                [(outcome, seconds)] = results
                report.outcomes[outcome] += 1
                report.slowest_seconds = max(report.slowest_seconds, seconds)
    return report


def try_copies(copies: Sequence[tuple[bytes, int, int]]) -> list[tuple[str, float]]:
    return [try_copy(*copy) for copy in copies]


def try_copy(original: bytes, seed: int, number: int) -> tuple[str, float]:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # of a size that damage made
    data = damage(original, random.Random(f"{seed} {number}"))
    start = time.process_time()
    embedded_preview(data[:HEAD_BYTES])
    try:
        thumbnail(decode(data, 256).image)
        outcome = "decoded"
    except PictureError as error:
        outcome = type(error).__name__
    return outcome, time.process_time() - start


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Decode randomly damaged copies of valid files.")
    parser.add_argument("folders", nargs="*", type=Path, help="more originals")
    parser.add_argument("--copies", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    originals = made_originals()
    for folder in options.folders:
        paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)
        originals |= {str(path): path.read_bytes() for path in paths}
    report = run(originals, options.copies, options.seed)
    print(f"{options.copies} copies of {len(originals)} files: {dict(report.outcomes)}")
    print(f"slowest: {report.slowest_seconds:.1f} s of CPU; failures: {len(report.failures)}")
    print(*report.failures, sep="\n")
    return bool(report.failures)


if __name__ == "__main__":
    sys.exit(main())
