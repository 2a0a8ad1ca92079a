import json
import os
import shutil
import zlib
from datetime import datetime
from functools import partial
from itertools import count

import pytest
from PIL import Image
from PIL.ExifTags import Base as Tag
from PIL.PngImagePlugin import PngInfo

from tests import photos
from tests.photos import photo, picture, put
from tui_nav import Library
from tui_nav.descriptor import NO_DATE
from tui_nav.imaging.exif import raw_exif
from tui_nav.imaging.shot import read_shot
from tui_nav.library.ranges import to_datetime
from tui_nav.timestamps import date_in_name, stated_date

TAKEN, DAY = datetime(2015, 8, 22, 10, 8, 19), datetime(2015, 8, 22)
EDITED, MODIFIED = datetime(2021, 4, 1, 8), datetime(2024, 1, 1)
SEEDS = count()


exif = partial(photos.exif, edited="2021:04:01 08:00:00")


def xmp(content='exif:DateTimeOriginal="2015-08-22T10:08:19+02:00">'):
    return f"<x:xmpmeta><rdf:Description {content}</rdf:Description></x:xmpmeta>".encode()


def takeout(date=TAKEN):
    times = {"creationTime": EDITED, "photoTakenTime": date}
    return json.dumps({name: {"timestamp": f"{it.timestamp():.0f}"} for name, it in times.items()})


def shoot(path, **options):
    put(path, picture(seed=next(SEEDS)), **options)
    os.utime(path, (MODIFIED.timestamp(),) * 2)


def dates(images):
    with Library.open(images) as library:
        library.index()
        return {it.path.name: it.date for it in library.find(limit=None)}


def parsed(seconds):
    return None if seconds == NO_DATE else to_datetime(seconds)


def test_odd_spellings():
    same = """2015-08-22T10:08:19.50Z|2015/08/22 10:08:19|2015:8:22 10:8:19|2015: 8:22 10: 8:19
        |20150822 100819|22.08.2015 10:08:19|08/22/2015 10:08:19 AM|Sat Aug 22 10:08:19 2015"""
    expected = dict.fromkeys(map(str.strip, same.split("|")), TAKEN) | {
        "2015:08:22": DAY,
        "2015:08:22   :  :  ": DAY,
        "2015:08:22 10:08 PM": datetime(2015, 8, 22, 22, 8),
        "2015:08:22 24:08:19": datetime(2015, 8, 22, 0, 8, 19),
        "1962": datetime(1962, 1, 1),
        "0000:00:00 00:00:00": None,
        "1970:01:01 00:00:00": None,
        "2015:13:45 10:08:19": None,
    }
    assert {it: parsed(stated_date(it)) for it in expected} == expected


def test_dates_in_names():
    same = """IMG_20150822_100819|PXL_20150822_100819123.MP|IMG20150822100819|2015-08-22 10.08.19
        |Screenshot 2015-08-22 at 10.08.19\u202fAM|signal-2015-08-22-100819
        |photo_2015-08-22_10-08-19
        |Screenshot_20150822-100819_Maps|Bildschirmfoto 2015-08-22 um 10.08.19 (2)"""
    numbers = """IMG_2015|000020150822|2015082212_ab|20151322|2015-0822|20950822|n02015082_2
        |2015-08-22/a|4006381333931|2008_000123|2015-08-221"""
    expected = {
        **dict.fromkeys(map(str.strip, same.split("|")), TAKEN),
        **dict.fromkeys(map(str.strip, numbers.split("|"))),
        **dict.fromkeys(["IMG-20150822-WA0001", "2015.08.22 Rome", "2015-08-22_001"], DAY),
        f"FB_IMG_{TAKEN.timestamp():.0f}123": TAKEN,
    }
    assert {it: parsed(date_in_name(f"{it}.jpg".encode())) for it in expected} == expected


def test_a_date_of_editing_comes_after_all_others(tmp_path):
    for suffix in ("jpg", "webp", "avif", "heic"):
        shoot(tmp_path / f"xmp.{suffix}", exif=exif(), xmp=xmp())
    shoot(tmp_path / "xmp.tif", tiffinfo={700: xmp()})
    element = "><photoshop:DateCreated>2015-08-22T10:08:19</photoshop:DateCreated>"
    shoot(tmp_path / "element.jpg", xmp=xmp(f"xmp:CreateDate='2021-04-01' {element}"))
    shoot(tmp_path / "odd 2001-01-01.jpg", exif=exif(DateTimeOriginal="2015-8-22 10:08:19"))
    block = exif(DateTimeOriginal="2015:08:22 10:08:19")
    profile = f"\nexif\n{len(block):8}\n{block.hex()[:72]}\n{block.hex()[72:]}\n".encode()
    for name, kind, body in [
        ("profile", b"zTXt", b"Raw profile type exif\0\0" + zlib.compress(profile)),
        ("app1", b"tEXt", b"Raw profile type APP1\0" + profile),
        ("xmp", b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(xmp())),
    ]:
        (info := PngInfo()).add(kind, body)
        shoot(tmp_path / f"{name}.png", pnginfo=info)
    shoot(tmp_path / "IMG_20150822_100819.jpg", exif=exif())
    long = "x" * 50
    for name, sidecar in {
        "a.jpg": "a.jpg.json",
        "a-edited.jpg": "a.jpg.json",
        "b 2001-01-01.jpg": "b 2001-01-01.jpg.supplemental-metadata.json",
        "c(1).jpg": "c.jpg.supplemental-metadata(1).json",
        "d.JPG": "d.JPG.suppl.json",
        "e.jpg": "e.json",
        f"{long}.jpg": f"{long[:46]}.json",
        f"{'y' * 44}.jpg": f"{'y' * 44}.j.json",
        "f.jpg": "f.xmp",
        "g.jpg": "g.jpg.xmp",
    }.items():
        shoot(tmp_path / name, exif=exif())
        put(tmp_path / sidecar, takeout() if sidecar.endswith("json") else xmp())
    shoot(tmp_path / "c.jpg", exif=exif())
    shoot(tmp_path / "edited.jpg", xmp=xmp('xmp:ModifyDate="2021-04-01T08:00">'))
    shoot(tmp_path / "plain.jpg")
    put(tmp_path / "plain.json", '{"shapes": []}')
    others = {name: date for name, date in dates(tmp_path).items() if date != TAKEN}
    assert others == {"c.jpg": EDITED, "edited.jpg": EDITED, "plain.jpg": MODIFIED}


def test_a_date_beside_a_file_is_its_own_and_follows_its_sidecar(photos):
    shoot(photos / "a.jpg")
    for name in ("b.jpg", "20150822.jpg"):
        shutil.copy2(photos / "a.jpg", photos / name)

    def ours():
        return [dates(photos)[it] for it in ("a.jpg", "b.jpg", "20150822.jpg")]

    assert ours() == [MODIFIED, MODIFIED, DAY]
    sidecar = put(photos / "a.jpg.json", takeout())
    assert ours() == [TAKEN, MODIFIED, DAY]
    assert dates([photos / "a.jpg"]) == {"a.jpg": TAKEN}
    sidecar.write_text(takeout(DAY) + " ")
    assert ours()[0] == DAY
    sidecar.unlink()
    assert ours()[0] == MODIFIED


@pytest.mark.parametrize("name", ["IMG-20190101-WA0001.jpg", "takeout.jpg"])
def test_a_copy_with_another_date_beside_it_is_still_a_duplicate(tmp_path, name):
    image = photo(3)
    put(tmp_path / "a.jpg", image, quality=95, exif=exif(DateTimeOriginal="2015:08:22 10:08:19"))
    put(tmp_path / name, image.reduce(2), quality=75)
    put(tmp_path / "takeout.jpg.json", takeout(EDITED))
    with Library.open(tmp_path) as library:
        library.index()
        assert len({it.date for it in library.find()}) == 2
        assert [len(it.paths) for it in library.check(only=["duplicates"]).duplicates] == [2]


def test_a_cr3_has_a_box_for_each_directory():
    def box(kind, tags):
        (block := Image.Exif()).update(tags)
        return (len(content := block.tobytes()[6:]) + 8).to_bytes(4) + kind + content

    main = box(b"CMT1", {Tag.Make: "Canon", Tag.Model: "Canon EOS R6"})
    shot = box(b"CMT2", {Tag.DateTimeOriginal: "2015:08:22 10:08:19", Tag.ISOSpeedRatings: 200})
    found = read_shot(raw_exif(b"\0\0\0\x0cftypcrx " + main + shot))
    assert (found.camera, found.iso, parsed(found.created)) == ("Canon EOS R6", 200, TAKEN)
