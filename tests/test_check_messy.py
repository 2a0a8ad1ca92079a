"""Build a messy tree, remove all that is listed, and see that nothing is lost.

`MESSES=200` tries more trees.
"""

import os
import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Tag

from benchmarks.duplicates_cases import brightened, noisy, scaled
from tests.photos import photo, put
from tui_nav import TuiNavError
from tui_nav.imaging.decode import decode

FOLDERS = ["2019/trip", "2020", "Backup/2019", "Trash", "Downloads", "web", "test", "archive"]
OUTSIDE = "../elsewhere"


class Mess:
    """It notes what is precious as it makes it, and knows nothing of how a check works."""

    def __init__(self, root, seed):
        self.root, self.chance, self.noise = root, random.Random(seed), np.random.default_rng(seed)
        self.precious, self.links, self.made = {}, {}, []
        self.shots = {}  # for the bytes of each file, the number of the shot that it came from
        for number in range(10):
            self.shot = number
            original = self.shoot(photo(100 * seed + number))
            for _ in range(self.chance.randint(2, 7)):
                steps = [self.shrink, self.export, self.edit, self.enrich, self.series, self.damage]
                self.chance.choice(steps)(original)
        for _ in range(30):
            steps = [self.back_up, self.back_up, self.back_up, self.accompany, self.link]
            self.chance.choice(steps)(self.chance.choice(self.made))

    def path(self, suffix, folders=FOLDERS):
        number = len(self.made) + len(self.links)
        name = self.chance.choice(["IMG_{}", "IMG_{} (1)", "new\nline {}"]).format(number)
        return self.root / self.chance.choice(folders) / f"{name}{suffix}"

    def save(self, image, suffix, *, precious, **options):
        self.made.append(path := put(self.path(suffix), image, **options))
        self.shots[path.read_bytes()] = self.shot
        if precious:
            self.precious[path.read_bytes(), None] = path
        return path

    def shoot(self, image):
        suffix = self.chance.choice([".jpg", ".jpg", ".jpg", ".heic", ".webp", ".png"])
        return self.save(image, suffix, precious=True, quality=self.chance.randint(70, 96))

    def shrink(self, original):
        how = self.chance.choice(list(Image.Resampling))
        small = scaled(pixels(original), self.chance.choice([0.4, 0.5, 0.75]), how)
        suffix = self.chance.choice([".jpg", ".jpg", ".png", ".webp"])
        self.save(small, suffix, precious=False, quality=self.chance.choice([50, 75, 90]))

    def export(self, original):
        how = self.chance.choice(list(Image.Resampling))
        image = scaled(pixels(original), self.chance.choice([1, 1, 1.25, 2]), how)
        suffix = self.chance.choice([".jpg", ".jpg", ".png", ".webp", ".bmp"])
        self.save(image, suffix, precious=False, quality=self.chance.randint(40, 100))

    def edit(self, original):
        edit = self.chance.choice(
            [
                ImageOps.mirror,
                lambda it: it.rotate(90, expand=True),
                lambda it: brightened(it, self.chance.choice([0.9, 1.04, 1.15])),
                lambda it: (it.paste("red", (40, 40, 46, 46)), it)[1],
            ]
        )
        image = scaled(edit(pixels(original)), self.chance.choice([1, 0.5]))
        # Of two edits that are alike, the lesser is a plain copy of the other. So each is signed.
        image.paste("black", (2 * len(self.made) % 80, 5, 2 * len(self.made) % 80 + 2, 8))
        self.save(image, ".jpg", precious=True, quality=self.chance.choice([70, 90]))

    def enrich(self, original):
        tags = Image.Exif()
        if self.chance.random() < 0.5:
            tags.get_ifd(IFD.GPSInfo)[6] = float(len(self.made))
        else:
            tags[Tag.ImageDescription] = f"caption {len(self.made)}"
        # With the very same pixels, the richer file would rightly take the original's place.
        image = scaled(pixels(original), self.chance.choice([0.9, 0.5]))
        self.save(
            image, self.chance.choice([".jpg", ".png", ".webp"]), precious=True, exif=tags.tobytes()
        )

    def series(self, original):
        is_dated, quality = self.chance.random() < 0.5, self.chance.choice([75, 92])
        for frame in range(3):
            tags = Image.Exif()
            if is_dated:
                tags.get_ifd(IFD.Exif)[Tag.DateTimeOriginal] = f"2020:01:0{frame + 1} 10:00:00"
            image = noisy(pixels(original), 3, self.noise)
            self.save(image, ".jpg", precious=True, quality=quality, exif=tags.tobytes())

    def damage(self, original):
        data = original.read_bytes()
        ruins = [b"", data[: len(data) // 2], data[:900] + bytes(len(data) - 900), b"<html>404"]
        self.save(self.chance.choice(ruins), original.suffix, precious=False)
        self.save(b"%PDF-1.4 " + data[-20:], original.suffix, precious=True)

    def back_up(self, file):
        self.made.append(put(self.path(file.suffix, [*FOLDERS, OUTSIDE]), file))

    def accompany(self, file):
        if is_picture(file) and not file.with_suffix(".xmp").exists():
            notes = put(file.with_suffix(".xmp"), self.chance.choice(["five stars", "rejected"]))
            self.precious[self.shots[file.read_bytes()], notes.read_bytes()] = notes

    def link(self, file):
        link = self.path(file.suffix, [*FOLDERS, "excluded", ".hidden"])
        link.parent.mkdir(parents=True, exist_ok=True)
        if self.chance.random() < 0.3:
            link.hardlink_to(file)
        else:
            link.symlink_to(
                self.chance.choice([it for it in [*self.links, file] if it.samefile(file)])
            )
        self.links[link] = file.read_bytes()

    def survivors(self):
        """Each file's bytes, and each sidecar's with the shot that it still accompanies."""
        files = [it for it in self.root.parent.rglob("*") if it.is_file() and it.suffix != ".xmp"]
        notes = {it: it.with_suffix(".xmp") for it in files if it.with_suffix(".xmp").exists()}
        return {(it.read_bytes(), None) for it in files} | {
            (self.shots[it.read_bytes()], sidecar.read_bytes()) for it, sidecar in notes.items()
        }


def pixels(path):
    return decode(path.read_bytes(), None).image


def is_picture(path):
    try:
        return bool(pixels(path))
    except TuiNavError:
        return False


@pytest.mark.parametrize("seed", range(int(os.environ.get("MESSES", "3"))))
def test_removing_all_that_is_listed_loses_nothing(tmp_path, command, seed):
    mess = Mess(root := tmp_path / "photos", seed)
    (root / OUTSIDE).mkdir(exist_ok=True)
    (root / "linked").symlink_to(OUTSIDE)
    for name in "test", "archive":
        put(root / name / "filler.png", photo(99))
    options = [[], ["--against", root / "test"], ["--keep", root / "archive"]][seed % 3]
    kinds = "broken,duplicates,leaks" if "--against" in options else "broken,duplicates"
    protected = [root / OUTSIDE, root / "excluded", *options[1:]]
    untouchable = [it for folder in protected for it in folder.rglob("*")]
    if "--against" in options:  # its damaged files are the library's too
        untouchable = list(filter(is_picture, untouchable))

    removed = []
    for _ in range(2):  # what is left must stand a second round too
        done = command("check", root, "--exclude", "excluded", "--only", kinds, *options, "-0")
        assert done.status == 1
        for path in done.out.split(b"\0")[:-1]:
            removed.append(Path(os.fsdecode(path)))
            removed[-1].unlink()

    assert len(removed) >= 10
    assert [mess.precious[it] for it in mess.precious.keys() - mess.survivors()] == []
    assert [it for it in untouchable if not it.exists()] == []
    for link, data in mess.links.items():
        assert link in removed or link.read_bytes() == data
