"""What a file says about its picture, read without decoding the pixels."""

import calendar
from io import BytesIO

import numpy as np

from tui_nav.descriptor import GPS_STEPS, METADATA, NO_DATE
from tui_nav.imaging.damage.png import read_chunks
from tui_nav.imaging.decode import read_raster
from tui_nav.imaging.exif import Exif, exif_in, raw_exif, read_exif
from tui_nav.imaging.png_metadata import png_exif
from tui_nav.imaging.shot import read_shot
from tui_nav.imaging.signatures import identify


def metadata_of(exif: Exif) -> tuple[object, ...]:
    """The values of a METADATA record."""
    shot = read_shot(exif)
    gps = [round(it * GPS_STEPS) for it in shot.gps]
    return (
        calendar.timegm(exif.taken.timetuple()) if exif.taken else NO_DATE,
        (shot.iso, shot.exposure, shot.aperture, shot.focal_length, gps),
        shot.camera.encode(),
        shot.lens.encode(),
        shot.created,
        shot.edited,
    )


def read_metadata(data: bytes) -> bytes:
    """The METADATA record of a file that has been decoded before, as decoding would give it."""
    return np.array(metadata_of(_exif(data)), METADATA).tobytes()


def _exif(data: bytes) -> Exif:
    match identify(data):
        case "JPEG":
            from tui_nav.imaging.readers.jpeg import JpegFile

            return exif_in(JpegFile(data).info)
        case "WebP":
            from PIL.WebPImagePlugin import WebPImageFile

            return exif_in(WebPImageFile(BytesIO(data)).info)
        case "AVIF":
            from PIL.AvifImagePlugin import AvifImageFile

            return exif_in(AvifImageFile(BytesIO(data)).info)
        case "HEIC":
            from pillow_heif import open_heif

            return exif_in(open_heif(data).info)
        case "PNG":
            return png_exif(read_chunks(data))
        case "TIFF":
            return read_exif(data)
        case "RAW":
            return raw_exif(data)
        case "PSD":
            from tui_nav.imaging.readers.psd import Document

            return Document(data).exif
        case "JPEG XL":  # its EXIF may be compressed, and the plugin gives all or nothing
            return read_raster(data, 1).exif
    return Exif()
