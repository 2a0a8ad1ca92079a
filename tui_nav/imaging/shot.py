"""How a photo was shot: when, with what, at which settings, and where."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from PIL import Image
from PIL.ExifTags import GPS, IFD
from PIL.ExifTags import Base as Tag

from tui_nav.descriptor import NO_DATE
from tui_nav.imaging.exif import CR3, Exif
from tui_nav.imaging.xmp import capture_dates, xmp_value
from tui_nav.timestamps import stated_date

Tags = Mapping[int, Any]

_TAG_NAMES = """Make Model DateTime DateTimeOriginal DateTimeDigitized ISOSpeedRatings ExposureTime
    RecommendedExposureIndex FNumber FocalLength LensModel LensSpecification"""
# Of a first directory, the rest is left alone: a TIFF's lists every strip.
_TAGS = {Tag[name] for name in _TAG_NAMES.split()} | {
    GPS[f"GPS{it}"] for it in ("Latitude", "LatitudeRef", "Longitude", "LongitudeRef")
}
_HIGHEST_SHORT_ISO = 65535  # stands for any higher one
_RAW_HEAD_BYTES = 1 << 20
_COMPANY = re.compile(
    r"(?i)^eastman |[\s,_]+(corp|corporation|company|co|inc|ltd|ag|gmbh|a/s|imaging|optical|camera"
    r"|electronics?|electric|computer|techwin|photo film|digital solutions)\b.*"
)
# Companies that sell under another name, which then leads the model's.
_BRANDS = re.compile(r"(?i)pentax|kodak|nokia|hp ")


class Shot(NamedTuple):
    """What the file does not say is empty or zero."""

    camera: str = ""
    lens: str = ""
    iso: int = 0
    exposure: float = 0  # in seconds
    aperture: float = 0  # the f-number
    focal_length: float = 0  # in millimeters
    gps: tuple[float, float] = (0, 0)  # degrees north and east
    created: int = NO_DATE
    edited: int = NO_DATE


def read_shot(exif: Exif) -> Shot:
    if not exif.block and not exif.xmp:
        return Shot()
    main, photo, place = _directories(exif.block)
    tags = {**main, **photo}  # raw files have the settings in their first directory
    iso = _number(tags.get(Tag.ISOSpeedRatings))
    if iso in (0, _HIGHEST_SHORT_ISO):
        iso = _number(tags.get(Tag.RecommendedExposureIndex)) or iso
    original, digitized, modified = (
        _text(tags.get(it)) for it in (Tag.DateTimeOriginal, Tag.DateTimeDigitized, Tag.DateTime)
    )
    if (created := stated_date(original)) == NO_DATE:
        in_xmp = capture_dates(exif.xmp)
        created = stated_date(*in_xmp[:2], digitized, *in_xmp[2:])
    return Shot(
        camera=_camera(_text(tags.get(Tag.Make)), _text(tags.get(Tag.Model))),
        lens=_lens(tags, exif.xmp),
        iso=int(iso),
        exposure=_number(tags.get(Tag.ExposureTime)) or _apex(tags.get(Tag.ShutterSpeedValue), -1),
        aperture=_number(tags.get(Tag.FNumber))
        or round(_apex(tags.get(Tag.ApertureValue), 0.5), 1),
        focal_length=_number(tags.get(Tag.FocalLength)),
        gps=_position(place),
        created=created,
        edited=stated_date(modified or xmp_value(exif.xmp, "ModifyDate")),
    )


def _directories(block: bytes) -> list[Tags]:
    """The main one, that of the photo, and that of the place."""
    if block.startswith(CR3, 4):  # It has a box for each, with a TIFF structure of its own.
        head = block[:_RAW_HEAD_BYTES]
        return [_directories(head.partition(it)[2])[0] for it in (b"CMT1", b"CMT2", b"CMT4")]
    if block.startswith((b"IIR", b"IIU", b"MMOR")):  # raw files that are TIFFs in all but name
        block = (b"II*\0" if block.startswith(b"II") else b"MM\0*") + block[4:_RAW_HEAD_BYTES]
    exif, found = Image.Exif(), list[Tags]([{}, {}, {}])
    # Pillow raises errors of many kinds on flawed tags, and none may cost us the picture.
    with suppress(Exception):
        exif.load(block)
        found[0] = {tag: exif[tag] for tag in _TAGS.intersection(exif)}
    for place, directory in enumerate((IFD.Exif, IFD.GPSInfo), 1):
        with suppress(Exception):
            found[place] = exif.get_ifd(directory)
    return found


def _text(value: object) -> str:
    """Without padding or control characters. Pillow reads as Latin-1 what is often UTF-8."""
    text = value.decode("latin-1") if isinstance(value, bytes) else value
    if not isinstance(text, str):
        return ""
    text = text.partition("\0")[0][:200]
    with suppress(UnicodeError):
        text = text.encode("latin-1").decode()
    return " ".join("".join(filter(str.isprintable, text)).split())


def _numbers(value: object) -> list[float]:
    """NaN for each that is missing or has a denominator of zero."""
    values: tuple[Any, ...] = value if isinstance(value, tuple) else (value,)
    return [float(it) if hasattr(it, "__float__") else math.nan for it in values[:4]] or [math.nan]


def _number(value: object) -> float:
    number = _numbers(value)[0]
    return number if 0 < number < 1e9 else 0


def _apex(value: object, power: float) -> float:
    """A setting from its logarithm, which is all that some cameras state."""
    stops = _numbers(value)[0]
    return 2 ** (stops * power) if 0 < abs(stops) < 30 else 0


def _camera(make: str, model: str) -> str:
    """Nobody says "OLYMPUS IMAGING CORP.", and a "NIKON D3100" already names its maker."""
    brand = _COMPANY.sub("", make)
    if brand.partition(" ")[0].lower() in model.lower() or _BRANDS.match(model):
        return model
    return f"{brand} {model}".strip()


def _lens(tags: Tags, xmp: bytes) -> str:
    """Without a lens that they know, cameras write dashes or "0.0 mm f/0.0"."""
    name = _text(tags.get(Tag.LensModel) or xmp_value(xmp, "Lens"))
    if name.strip("-0. mf/"):
        return name
    limits = _numbers(tags.get(Tag.LensSpecification))
    lengths, apertures = (
        "-".join(dict.fromkeys(f"{it:.4g}" for it in pair if it > 0))
        for pair in (limits[:2], limits[2:])
    )
    return f"{lengths}mm f/{apertures}".removesuffix(" f/") if lengths else ""


def _position(place: Tags) -> tuple[float, float]:
    """A receiver that has no fix writes zeros, which thus mean no place here too."""
    north = _degrees(place.get(GPS.GPSLatitude), _text(place.get(GPS.GPSLatitudeRef)))
    east = _degrees(place.get(GPS.GPSLongitude), _text(place.get(GPS.GPSLongitudeRef)))
    return (north, east) if abs(north) <= 90 and abs(east) <= 180 else (0, 0)


def _degrees(value: object, hemisphere: str) -> float:
    whole, *parts = _numbers(value)
    degrees = whole + sum(it / 60**place for place, it in enumerate(parts, 1) if it > 0)
    return -abs(degrees) if hemisphere.upper().startswith(("S", "W")) else degrees
