"""What a file says about its picture, read without decoding the pixels."""

import calendar
from io import BytesIO

import numpy as np

from tui_nav.descriptor import GPS_STEPS, METADATA, NO_DATE
from tui_nav.imaging.decode import read_raster
from tui_nav.imaging.exif import LABEL, Exif, read_exif
from tui_nav.imaging.shot import Shot, read_shot
from tui_nav.imaging.signatures import identify


def metadata_of(exif: Exif) -> tuple[object, ...]:
    """The values of a METADATA record."""
    shot = read_shot(exif.block) if exif.block else Shot()
    gps = [round(it * GPS_STEPS) for it in shot.gps]
    return (
        calendar.timegm(exif.taken.timetuple()) if exif.taken else NO_DATE,
        (shot.iso, shot.exposure, shot.aperture, shot.focal_length, gps),
        shot.camera.encode(),
        shot.lens.encode(),
    )


def read_metadata(data: bytes) -> bytes:
    """The METADATA record of a file that has been decoded before, as decoding would give it."""
    return np.array(metadata_of(_exif(data)), METADATA).tobytes()


def _exif(data: bytes) -> Exif:
    match identify(data):
        case "JPEG":
            from tui_nav.imaging.readers.jpeg import JpegFile

            return read_exif(JpegFile(data).info.get("exif"))
        case "WebP":
            from PIL.WebPImagePlugin import WebPImageFile

            return read_exif(WebPImageFile(BytesIO(data)).info.get("exif"))
        case "AVIF":
            from PIL.AvifImagePlugin import AvifImageFile

            return read_exif(AvifImageFile(BytesIO(data)).info.get("exif"))
        case "HEIC":
            from pillow_heif import open_heif

            return read_exif(open_heif(data).info.get("exif"))
        case "PNG":
            return read_exif(_png_exif(data))
        case "TIFF":
            return read_exif(data)
        case "RAW":  # most are TIFFs, and the others hold a JPEG
            exif = read_exif(data)
            return exif if exif.names_camera else read_exif(data.partition(LABEL)[2])
        case "JPEG XL":  # its EXIF may be compressed, and the plugin gives all or nothing
            return read_raster(data, 1).exif
    return Exif()


def _png_exif(data: bytes) -> bytes | None:
    """The chunk may follow the pixels, where Pillow gets only by decoding them."""
    start = 8
    while (kind := data[start + 4 : start + 8]) not in (b"IEND", b""):
        end = start + 8 + int.from_bytes(data[start : start + 4])
        if kind == b"eXIf":
            return data[start + 8 : end]
        start = end + 4
    return None
