"""Draw the sample pictures, the same on every run: `python sample_data/draw.py`."""

import shutil
import zlib
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

import land
import numpy as np
import skies
import textures
import water
from canvas import Canvas
from palettes import Palette
from PIL import ExifTags, Image, ImageOps

Scene = Callable[[Canvas, Palette], None]

FOLDER = Path(__file__).parent
PICTURES_PER_KIND = 14
SIZES = [(384, 256)] * 5 + [(256, 340), (288, 288)]
FIRST_DAY = datetime(2018, 1, 1)
DAYS = (datetime(2026, 1, 1) - FIRST_DAY).days

PALETTES: dict[Scene, str] = {
    land.autumn: "amber ember honey ruby sand amber ember",
    land.blossoms: "rose azure blush lagoon heather sage indigo mist jade orchid taupe smoke",
    land.canyons: "ember clay coral amber ruby sand neon",
    land.dunes: "sand amber coral clay taupe linen ember heather indigo amber smoke",
    land.flowers: "ruby violet honey rose iris orchid cobalt lemon ember",
    land.forests: "fern moss jade sage lime mist dusk pine olive pewter lichen fern pine",
    land.hills: "lime lemon fern moss honey olive pine",
    land.lakes: "azure jade dawn mist rose lagoon heather pine dusk slate lichen indigo smoke",
    land.mountains: "dawn slate violet dusk blush cobalt coral linen heather indigo sage taupe",
    land.snow: "azure slate mist indigo cobalt heather blush pewter smoke taupe",
    skies.auroras: "jade fern lime lagoon fern orchid jade",
    skies.balloons: "azure dawn lagoon coral honey rose iris mist linen taupe indigo",
    skies.cities: "neon cobalt violet dusk orchid iris lagoon ruby slate indigo smoke",
    skies.planets: "violet cobalt ruby jade orchid indigo ember slate",
    water.beaches: "lagoon jade azure lagoon mist",
    water.jellyfish: "cobalt lagoon azure violet jade iris",
    water.seas: "azure lagoon cobalt mist jade slate dusk pewter sage",
    water.sunsets: "ember coral neon amber ruby rose dawn orchid violet",
}
TEXTURES: dict[Scene, str] = {
    textures.bokeh: "amber orchid lime ruby azure honey violet taupe pewter",
    textures.leaves: "fern lime jade moss lemon sage pine olive",
    textures.marble: "jade violet cobalt rose linen ember lagoon lichen taupe",
    textures.tiles: "lagoon coral olive indigo fern clay",
}
GRAY_SCENES: list[Scene] = [
    land.mountains, land.forests, land.dunes, land.lakes, land.snow, land.blossoms,
    skies.cities, water.seas, skies.planets, water.sunsets, textures.marble, skies.balloons,
]  # fmt: skip


def draw(kind: str, number: int, scene: Scene, palette: str, suffix: str = "jpg") -> None:
    path = FOLDER / kind / f"{palette}-{number:02}.{suffix}"
    rng = np.random.default_rng([zlib.crc32(kind.encode()), number])
    canvas = Canvas(SIZES[rng.integers(len(SIZES))], rng)
    scene(canvas, Palette(palette, muting=0.35 * rng.random() ** 3, tint=rng.normal(0, 0.014, 3)))
    image = canvas.image().convert("L" if kind == "monochrome" else "RGB")
    if canvas.chance(0.5):
        image = ImageOps.mirror(image)
    taken = FIRST_DAY + timedelta(days=canvas.between(0, DAYS))
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
    path.parent.mkdir(exist_ok=True)
    image.save(path, quality=84, optimize=True, exif=exif.tobytes())


def draw_copies() -> None:
    """Three exact and three near duplicates, each of the first picture of a kind."""
    copies = FOLDER / "copies"
    copies.mkdir(exist_ok=True)
    *exact, small, rough, mirrored = (
        next((FOLDER / kind).glob("*-01.jpg"))
        for kind in ("sunsets", "forests", "cities", "balloons", "lakes", "dunes")
    )
    for path in exact:
        shutil.copyfile(path, copies / f"{path.stem}-copy.jpg")
    edits: list[tuple[Path, str, Callable[[Image.Image], Image.Image], int]] = [
        (small, "small", lambda image: ImageOps.scale(image, 0.6), 85),
        (rough, "recompressed", lambda image: image, 45),
        (mirrored, "mirrored", ImageOps.mirror, 85),
    ]
    for path, label, edit, quality in edits:
        with Image.open(path) as image:
            target = copies / f"{path.stem}-{label}.jpg"
            edit(image).save(target, quality=quality, exif=image.info["exif"])


def main() -> None:
    for scene, names in PALETTES.items():
        palettes = names.split()
        for index in range(PICTURES_PER_KIND):
            suffix = "webp" if index == 12 and len(palettes) > 11 else "jpg"
            draw(scene.__name__, index + 1, scene, palettes[index % len(palettes)], suffix)
    for scene, names in TEXTURES.items():
        for number, palette in enumerate(names.split(), 1):
            draw(scene.__name__, number, scene, palette)
    for index, scene in enumerate(GRAY_SCENES):
        palette = ("ink", "silver", "chalk", "silver")[index % 4]
        draw("monochrome", index + 1, scene, palette, "png" if index in (2, 7, 11) else "jpg")
    draw_copies()


if __name__ == "__main__":
    main()
