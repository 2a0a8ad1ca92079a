"""Broken, foreign and oversized files are refused with a true reason, and quietly."""

import struct
import subprocess
import sys
import zlib
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageFile

from benchmarks import damage
from tests.test_decoding import encode, quadrants
from tui_nav.errors import BrokenPictureError, UnsupportedPictureError
from tui_nav.imaging.decode import decode

NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (128, 128, 3), dtype=np.uint8))


@pytest.mark.parametrize("format", ["EPS", "PCX", "SGI"])
def test_formats_that_we_do_not_list_are_not_decoded(format):
    with pytest.raises(UnsupportedPictureError, match="not a"):
        decode(encode(quadrants(), format), 256)


@pytest.mark.parametrize(
    "format", ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF", "PPM", "JPEG2000"]
)
def test_half_a_file_is_truncated(format):
    data = encode(NOISE, format)
    with pytest.raises(BrokenPictureError, match="truncated"):
        decode(data[: len(data) // 2], 256)


@pytest.mark.parametrize("tail", [b"", b"\xff\xd9", bytes(20_000)], ids=["bare", "closed", "zeros"])
def test_half_a_jpeg_is_never_shown_half_gray(tail, monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    data = encode(NOISE, "JPEG")
    with pytest.raises(BrokenPictureError, match=r"truncated|zeros"):
        decode(data[: len(data) // 2] + tail, 256)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_whole_jpeg_may_end_in_gray_or_in_padding(options):
    image = NOISE.copy()
    image.paste((128, 128, 128), (0, 64, 128, 128))
    assert decode(encode(image, "JPEG", **options) + bytes(1000), 256).height == 128


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def png_of_zeros(width, height, depth, color_type, rows):
    """Written row by row, so that the test itself needs no memory."""

    packer = zlib.compressobj(1)
    row = bytes(1 + width * depth // 8 * {0: 1, 6: 4}[color_type])
    pixels = b"".join(packer.compress(row) for _ in range(rows)) + packer.flush()
    header = struct.pack(">IIBB3x", width, height, depth, color_type)
    return (
        b"\x89PNG\r\n\x1a\n"
        + png_chunk(b"IHDR", header)
        + png_chunk(b"IDAT", pixels)
        + png_chunk(b"IEND", b"")
    )


def jpeg_claiming(side, **options):
    data = encode(quadrants(), "JPEG", **options)
    return data.replace(struct.pack(">BHH", 8, 64, 96), struct.pack(">BHH", 8, side, side))


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (png_of_zeros(20_000, 20_000, 8, 0, rows=1), "250"),
        (jpeg_claiming(20_000, progressive=True), "250"),
        (jpeg_claiming(60_000), "2,000"),
    ],
    ids=["PNG", "progressive JPEG", "JPEG"],
)
def test_too_many_pixels_are_refused_from_the_header(data, limit):
    with pytest.raises(UnsupportedPictureError, match=f"past the limit of {limit} megapixels"):
        decode(data, 256)


def test_a_huge_jpeg_xl_is_refused_from_its_header():
    pytest.importorskip("pillow_jxl")
    square_of_30_000 = (2 << 1 | 29_999 << 3 | 1 << 21).to_bytes(8, "little")
    with pytest.raises(UnsupportedPictureError, match="30000×30000 pixels"):
        decode(b"\xff\x0a" + square_of_30_000, 256)


def test_pillows_own_pixel_limit_is_not_applied_and_left_as_it_was(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    for format in ("JPEG", "PNG", "TIFF"):
        assert decode(encode(quadrants(), format), 256).width == 96
    assert Image.MAX_IMAGE_PIXELS == 100
    with pytest.raises(Image.DecompressionBombError):
        Image.open(BytesIO(encode(quadrants(), "JPEG")))


@pytest.mark.parametrize(
    ("gigabytes", "outcome"), [(1.5, "40000 5000"), (0.5, "not enough memory to decode it")]
)
def test_a_200_megapixel_panorama_under_a_memory_cap(gigabytes, outcome):
    code = f"""
import resource, sys
from tui_nav.errors import UnreadableFileError
from tui_nav.imaging.decode import decode
resource.setrlimit(resource.RLIMIT_DATA, (int({gigabytes}e9),) * 2)
try:
    picture = decode(sys.stdin.buffer.read(), 256)
    print(picture.width, picture.height)
except UnreadableFileError as error:
    print(error)
"""
    data = png_of_zeros(40_000, 5000, 8, 6, rows=5000 if gigabytes > 1 else 1)
    assert (
        subprocess.check_output([sys.executable, "-c", code], input=data).decode() == outcome + "\n"
    )


def test_a_damaged_tiff_prints_nothing(capfd):
    data = bytearray(encode(NOISE, "TIFF", compression="tiff_adobe_deflate"))
    data[8:12] = b"junk"
    with pytest.raises(BrokenPictureError, match="damaged"):
        decode(bytes(data), 256)
    assert capfd.readouterr() == ("", "")


def test_only_the_decoders_warnings_are_silenced():
    code = """
import sys, warnings
from tui_nav.imaging.decode import decode
decode(sys.stdin.buffer.read(), 256)
warnings.warn("the host program's own")
"""
    data = encode(quadrants(), "PNG")
    data = data[:33] + png_chunk(b"acTL", bytes(8)) + data[33:]
    printed = subprocess.run([sys.executable, "-c", code], input=data, capture_output=True).stderr
    assert printed.count(b"Warning") == printed.count(b"UserWarning: the host program's own") == 1


def test_randomly_damaged_files_decode_or_are_refused():
    report = damage.run(damage.made_originals(), copies=340, seed=1)
    assert report.failures == []
    assert report.outcomes["decoded"] > 30
    assert report.outcomes["BrokenPictureError"] > 30
