"""Matches as pictures: straight into the terminal, or on a contact sheet."""

import math
import sys
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tui_nav.cli.output import note
from tui_nav.cli.target import Target
from tui_nav.errors import PictureError, TuiNavError
from tui_nav.graphics.printing import print_pictures
from tui_nav.graphics.probe import probe
from tui_nav.imaging.display import fit
from tui_nav.library.api import Match
from tui_nav.text import printable

SHEET_SUFFIXES = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
MOST_ON_A_SHEET = 2000
BOX = (256, 192)
MARGIN, CAPTION = 12, 20


def show_matches(target: Target, matches: Sequence[Match], graphics: str) -> None:
    print_pictures(probe(graphics), _captioned(target, matches), sys.stdout)


def write_sheet(target: Target, matches: Sequence[Match], path: Path) -> None:
    if path.suffix.lower() not in SHEET_SUFFIXES:
        raise TuiNavError(f"cannot write {path}: end its name with {', '.join(SHEET_SUFFIXES)}")
    if len(matches) > MOST_ON_A_SHEET:
        raise TuiNavError(
            f"a sheet holds {MOST_ON_A_SHEET:,} images at most: ask for fewer with -n"
        )
    columns = math.ceil(len(matches) ** 0.5)
    width, height = BOX[0] + MARGIN, BOX[1] + CAPTION + MARGIN
    size = columns * width + MARGIN, math.ceil(len(matches) / columns) * height + MARGIN
    sheet = Image.new("RGB", size, "#16181d")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(13)
    for index, (picture, caption) in enumerate(_captioned(target, matches)):
        left, top = MARGIN + index % columns * width, MARGIN + index // columns * height
        small = fit(picture, BOX)
        sheet.paste(small, (left + (BOX[0] - small.width) // 2, top + (BOX[1] - small.height) // 2))
        while font.getlength(caption) > BOX[0]:
            caption = "..." + caption[4:]
        pen.text((left + BOX[0] / 2, top + BOX[1] + 4), caption, "#d0d4dc", font, anchor="ma")
    encoded = BytesIO()
    sheet.save(encoded, SHEET_SUFFIXES[path.suffix.lower()], quality=90, compress_level=3)
    with path.open("xb") as file:
        file.write(encoded.getvalue())


def _captioned(target: Target, matches: Sequence[Match]) -> Iterator[tuple[Image.Image, str]]:
    for match in matches:
        try:
            picture = target.library.thumbnail(match, BOX)
        except PictureError as error:
            note(f"cannot show {target.spell(match)} ({error})")
            picture = Image.new("RGB", BOX, "#333333")
        yield picture, printable(match.path.relative_to(target.library.root))
