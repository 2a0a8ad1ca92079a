import random
import shutil

import numpy as np
import pytest
from PIL.TiffImagePlugin import IFDRational

from tests.photos import exif, picture
from tests.test_decoding import encode
from tui_nav import Library
from tui_nav.descriptor import GPS_STEPS, METADATA
from tui_nav.imaging.exif import read_exif
from tui_nav.imaging.metadata import metadata_of, read_metadata

SYDNEY = {
    "GPSLatitudeRef": "S",
    "GPSLatitude": (33.0, 51.0, 36.0),
    "GPSLongitudeRef": "E",
    "GPSLongitude": (151.0, 12.5, IFDRational(0, 0)),
}
SETTINGS = {"ISOSpeedRatings": 400, "ExposureTime": 0.004, "FNumber": 2.8, "FocalLength": 35.0}


def stored(block):
    return np.frombuffer(read_metadata(encode(picture(), "JPEG", exif=block)), METADATA)[0]


@pytest.mark.parametrize(
    ("make", "model", "camera"),
    [
        ("Canon", "Canon EOS 20D", "Canon EOS 20D"),
        ("NIKON CORPORATION", "NIKON D3100", "NIKON D3100"),
        ("OLYMPUS IMAGING CORP.  ", "E-M5   ", "OLYMPUS E-M5"),
        ("EASTMAN KODAK COMPANY", "PIXPRO AZ521", "KODAK PIXPRO AZ521"),
        ("RICOH IMAGING COMPANY, LTD.", "PENTAX K-3", "PENTAX K-3"),
        ("Phase One", "IQ4", "Phase One IQ4"),
        ("ACME", "Acme\x1b One\0junk", "Acme One"),
        ("", "Caméra".encode(), "Caméra"),
        ("Apple", "", "Apple"),
    ],
)
def test_a_camera_has_the_name_that_people_use(make, model, camera):
    assert stored(exif(make, model))["camera"].decode() == camera


@pytest.mark.parametrize(
    ("tags", "lens"),
    [
        ({"LensModel": "EF50mm f/1.8"}, b"EF50mm f/1.8"),
        ({"LensModel": "----", "LensSpecification": (18.0, 55.0, 3.5, 5.6)}, b"18-55mm f/3.5-5.6"),
        ({"LensSpecification": (50.0, 50.0, 0.0, 0.0)}, b"50mm"),
        ({"LensModel": "0.0 mm f/0.0", "LensSpecification": (0.0,) * 4}, b""),
    ],
)
def test_a_lens_is_named_or_described(tags, lens):
    assert stored(exif(**tags))["lens"] == lens


def test_settings_come_from_whichever_tag_has_them():
    tags = {"ISOSpeedRatings": 65535, "RecommendedExposureIndex": 102400}
    block = exif(ShutterSpeedValue=7.0, ApertureValue=4.0, place={"GPSLatitude": 1.0}, **tags)
    settings = stored(block)["settings"]
    assert settings[["iso", "exposure", "aperture"]].item() == (102400, 1 / 128, 4)
    assert not settings["gps"].any()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_flawed_tags_never_raise():
    chance, block = (
        random.Random(1),
        exif("A", "B", SYDNEY, LensSpecification=(1.0,) * 4, **SETTINGS),
    )
    cameras = set()
    for _ in range(1000):
        flawed = bytearray(block)
        for _ in range(4):
            flawed[chance.randrange(len(flawed))] = chance.choice([0, 1, 2, 5, 7, 10, 12, 255])
        cameras.add(np.array(metadata_of(read_exif(bytes(flawed))), METADATA)["camera"].item())
    assert {b"A B", b""} < cameras


def test_texts_and_settings_reach_the_snapshot_and_its_tail(photos):
    def cameras(library):
        codes, values = library.collection.texts["camera"]
        return {it.path.name: values[codes[it.row]] for it in library.find(filter=".jpg")}

    picture(seed=1).save(photos / "z.jpg", exif=exif("Sony", "A7", SYDNEY, **SETTINGS))
    with Library.open(photos) as library:
        library.index()
        picture(seed=2).save(photos / "a.jpg", exif=exif("", ("x" + "é" * 40).encode()))
        shutil.copy(photos / "z.jpg", photos / "b.jpg")
        library.index()
    with Library.open(photos) as library:
        assert library.collection.sorted_rows == len(library) - 2
        assert cameras(library) == {"a.jpg": "x" + "é" * 31, "b.jpg": "Sony A7", "z.jpg": "Sony A7"}
        *settings, gps = library.collection.settings[library.find(filter="b.jpg")[0].row].item()
        assert settings == pytest.approx(list(SETTINGS.values()))
        assert gps / GPS_STEPS == pytest.approx([-33.86, 151.2083333])
