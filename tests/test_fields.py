"""What the camera wrote: in the filter, in JSON and in a match."""

import json

import pytest

from tests.photos import exif, names, picture, put
from tests.test_metadata import SETTINGS, SYDNEY
from tui_nav import Library, TuiNavError


def shoot(folder):
    """Three cameras, and a picture from none."""
    canon = exif(
        "Canon",
        "Canon EOS 5D",
        SYDNEY,
        LensModel="EF50mm f/1.8",
        DateTimeOriginal="2019:06:30 10:00:00",
        **SETTINGS,
    )
    french = exif("", "Came\u0301ra d'or".encode(), DateTimeOriginal="2019:07:01 09:00:00")
    odd = exif("", 'Canon 7" [b]', ISOSpeedRatings=3200, DateTimeOriginal="2020:01:01 00:00:00")
    put(folder / "canon.jpg", picture(seed=1), exif=canon)
    put(folder / "french.jpg", picture(seed=2, size=(48, 64)), exif=french)
    put(folder / "odd.webp", picture(seed=3, size=(201, 200)), exif=odd)
    put(folder / "note:2.png", picture(seed=4))
    return folder


def test_fields_filter(tmp_path):
    cases = {
        "camera:CANON": "canon odd",
        'Camera:"eos  5d"': "canon",
        "camera:'EOS 5D' iso:400": "canon",
        "camera:“eos 5d”": "canon",
        '!camera:"canon eos': "french note:2 odd",
        "camera:caméra": "french",
        "camera:caméra,5d": "canon french",
        'camera:"CAME\u0301RA D\'OR"': "french",
        'camera:"7"" [b]"': "odd",
        '"camera:canon"': "",
        "lens:f/1.8": "canon",
        "iso:..800": "canon",
        "iso:800..": "odd",
        "format:jpg": "canon french",
        "format:PNG,webp": "note:2 odd",
        "format:jpeg-xl": "",
        "shape:portrait": "french",
        "shape:landscape": "canon note:2",
        "shape:square": "odd",
        "has:gps": "canon",
        "!has:gps has:date": "french odd",
        "note:2": "note:2",
        "note:*.png": "note:2",
    }
    with Library.open(shoot(tmp_path)) as library:
        library.index()
        for text, expected in cases.items():
            assert [it.path.stem for it in library.find(filter=text)] == expected.split(), text
        for text in ("camera:", 'lens:" "', "iso:high", "format:doc", "shape:round", "has:"):
            with pytest.raises(TuiNavError):
                library.find(filter=text)
        assert names(library.find(order="date", reverse=True))[:2] == ["canon.jpg", "french.jpg"]
        match = library.find(filter="has:gps")[0]
        assert (match.camera, match.exposure, match.aperture) == ("Canon EOS 5D", 0.004, 2.8)


def test_json_has_the_fields_and_a_filter_that_nothing_passes_is_explained(tmp_path, command):
    canon, _, bare, _ = map(json.loads, command("find", shoot(tmp_path), "--json").lines)
    expected = {
        "camera": "Canon EOS 5D",
        "lens": "EF50mm f/1.8",
        "iso": 400,
        "exposure": 0.004,
        "aperture": 2.8,
        "focal_length": 35.0,
        "gps": pytest.approx([-33.86, 151.2083333]),
    }
    assert {name: canon[name] for name in expected} == expected
    assert {bare[name] for name in expected} == {None}
    for text, reason in {
        "kamera:canon": "there is no such field as 'kamera'",
        "camera:Canon EOS": 'needs quotes: camera:"Canon EOS"',
        "camera:nikon": "no image matches\n",
    }.items():
        result = command("find", tmp_path, "--filter", text, "--no-refresh")
        assert result.status == 1
        assert reason in result.err
