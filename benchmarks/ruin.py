"""How many ruined copies of real photos are called broken, and how many sound ones.

    python -m benchmarks.ruin [--photos 20] [--seed 0] FOLDER

Each photo is saved in every format, and each of those files is ruined in every way. A copy counts
as visibly ruined unless Pillow still decodes it to nearly the same pixels.
"""

import argparse
import random
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from PIL import Image, ImageSequence

from benchmarks.pictures import pictures_in
from tui_nav.errors import BrokenPictureError, PictureError
from tui_nav.imaging.decode import decode

BLOCK = 4096
KINDS: dict[str, tuple[str, dict[str, Any]]] = {
    "JPEG": ("JPEG", {"quality": 90}),
    "JPEG, optimized": ("JPEG", {"quality": 90, "optimize": True}),
    "JPEG, restarts": ("JPEG", {"quality": 90, "restart_marker_rows": 1}),
    "JPEG, progressive": ("JPEG", {"quality": 90, "progressive": True}),
    "MPO": ("MPO", {"save_all": True}),
    "PNG": ("PNG", {"compress_level": 1}),
    "PNG, animated": ("PNG", {"compress_level": 1, "save_all": True}),
    "GIF": ("GIF", {}),
    "GIF, animated": ("GIF", {"save_all": True}),
    "WebP": ("WEBP", {"quality": 90, "method": 2}),
    "WebP, lossless": ("WEBP", {"lossless": True, "quality": 0, "method": 0}),
    "WebP, animated": ("WEBP", {"save_all": True}),
    "AVIF": ("AVIF", {"speed": 10}),
    "HEIC": ("HEIF", {"quality": 60, "enc_params": {"preset": "ultrafast"}}),
    "TIFF": ("TIFF", {}),
    "TIFF, LZW": ("TIFF", {"compression": "tiff_lzw"}),
    "TIFF, two pages": ("TIFF", {"compression": "tiff_adobe_deflate", "save_all": True}),
    "BMP": ("BMP", {}),
    "PPM": ("PPM", {}),
    "JPEG 2000": ("JPEG2000", {"irreversible": True, "quality_layers": [10]}),
}


def _replaced(data: bytes, at: int, block: bytes) -> bytes:
    return (data[:at] + block + data[at + len(block) :])[: len(data)]


# Each takes the file, the place, and another file of its kind.
RUINS: dict[str, Callable[[bytes, int, bytes], bytes]] = {
    "cut": lambda data, at, other: data[:at],
    "cut, with its end": lambda data, at, other: data[:at] + data[-2:],
    "zero tail": lambda data, at, other: _replaced(data, at, bytes(len(data))),
    "zero block": lambda data, at, other: _replaced(data, at, bytes(BLOCK)),
    "foreign block": lambda data, at, other: _replaced(data, at, other[len(other) // 2 :][:BLOCK]),
}


def encode(photo: Image.Image, kind: str) -> bytes:
    format, options = KINDS[kind]
    stored = BytesIO()
    if format == "GIF":
        photo = photo.quantize(method=Image.Quantize.FASTOCTREE)
    frames = [photo.rotate(180)] if "save_all" in options else []
    photo.copy().save(stored, format, append_images=frames, **options)
    return stored.getvalue()


def verdict(data: bytes) -> str:
    try:
        decode(data, 256)
    except BrokenPictureError:
        return "broken"
    except PictureError:
        return "reported"
    return "read"


def looks_the_same(data: bytes, original: bytes) -> bool:
    def pixels(content: bytes) -> np.ndarray:
        frames = ImageSequence.Iterator(Image.open(BytesIO(content)))
        return np.array([np.asarray(frame.convert("RGB")) for frame in frames], np.int16)

    try:
        with warnings.catch_warnings(action="ignore"):
            found, expected = pixels(data), pixels(original)
    except Exception:
        return False
    return found.shape == expected.shape and np.mean(np.abs(found - expected) > 24) < 0.005


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Count the ruined copies that are called broken.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--photos", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kind", action="append", choices=KINDS)
    options = parser.parse_args(arguments)
    pillow_heif.register_heif_opener()
    chance = random.Random(options.seed)
    paths = pictures_in(options.folder)
    paths = chance.sample(paths, min(options.photos, len(paths)))
    photos = [Image.open(path).convert("RGB") for path in paths]
    print("Called broken + only reported / visibly ruined\n")
    print("| Format | sound, refused |", " | ".join(RUINS), "|")
    print("| --- " * (len(RUINS) + 2) + "|")
    refused = 0
    for kind in options.kind or KINDS:
        files = [encode(photo, kind) for photo in photos]
        wronged = sum(verdict(data) != "read" for data in files)
        cells = [f"{wronged}/{len(files)}"]
        for ruin in RUINS.values():
            found = Counter[str]()
            for data, other in zip(files, files[1:] + files[:1], strict=True):
                copy = ruin(data, round(len(data) * chance.uniform(0.2, 0.9)), other)
                if not looks_the_same(copy, data):
                    found[verdict(copy)] += 1
            reported = f"+{found['reported']}" if found["reported"] else ""
            cells.append(f"{found['broken']}{reported}/{found.total()}")
        print(f"| {kind} |", " | ".join(cells), "|", flush=True)
        refused += wronged
    return bool(refused)


if __name__ == "__main__":
    sys.exit(main())
