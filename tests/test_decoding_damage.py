"""A file is listed as broken only on evidence of damage, since people remove what is listed."""

import random
import struct
import subprocess
import sys
import zlib
from io import BytesIO

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageFile, ImageOps

from benchmarks import ruin
from tests.test_decoding import encode, exif_with, plain_tiff, quadrants, shows_quadrants
from tests.test_decoding_faults import png_chunk
from tui_nav import Library
from tui_nav.errors import UnreadableFileError
from tui_nav.imaging.decode import decode, read_raster
from tui_nav.log import log_path

END = b"\xff\xd9"
VIDEO = b"\0\0\0\x18ftypmp42" + random.Random(0).randbytes(5000)


def photo(seed=0, size=(320, 240)):
    """Soft shapes with grain."""
    chance = np.random.default_rng(seed)
    shapes = Image.fromarray(chance.integers(40, 216, (9, 12, 3), dtype=np.uint8)).resize(size)
    grain = chance.integers(-12, 13, (size[1], size[0], 1))
    return Image.fromarray((np.asarray(shapes) + grain).clip(1, 255).astype(np.uint8))


PHOTO = photo()
JPEG, PNG = encode(PHOTO, "JPEG", quality=90), encode(PHOTO, "PNG")
PROGRESSIVE = encode(PHOTO, "JPEG", quality=90, progressive=True)


@pytest.fixture
def verdicts(tmp_path):
    """For each content, whether a check lists its file, only reports it, or reads it."""

    def judge(contents):
        folder = tmp_path / "files"
        folder.mkdir()
        paths = {name: folder / f"{number}.jpg" for number, name in enumerate(contents)}
        for name, path in paths.items():
            path.write_bytes(contents[name])
        with Library.open(folder) as library:
            library.index()
            findings = library.check(only="broken")
        found = {failure.path: "reported" for failure in findings.broken}
        found |= dict.fromkeys(findings.at_fault("broken"), "listed")
        return {name: found.get(path, "read") for name, path in paths.items()}

    return judge


def segment(marker, body):
    return bytes((0xFF, marker)) + (len(body) + 2).to_bytes(2) + body


def inserted(data, at, more):
    return data[:at] + more + data[at:]


def odd_tiff(pixels, **options):
    stored = BytesIO()
    tifffile.imwrite(stored, pixels, photometric="rgb", **options)
    return stored.getvalue()


def lossless_jpeg(side):
    """All one gray: each sample is a one-bit code for "no difference"."""
    frame = segment(0xC3, struct.pack(">BHHB3B", 8, side, side, 1, 1, 0x11, 0))
    table = segment(0xC4, b"\0\x01" + bytes(15) + b"\0")
    scan = segment(0xDA, b"\x01\x01\0\x01\0\0")
    return b"\xff\xd8" + frame + table + scan + bytes(side * side // 8) + END


def test_what_stands_in_for_a_picture_is_listed(verdicts):
    contents = {
        "empty": b"",
        "zeros": bytes(5000),
        "HTML": b"\xef\xbb\xbf\n<!-- a -->\n<!DOCTYPE html><title>404</title><svg></svg>",
        "XML": b'<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>',
        "JSON": b'{"error": {"code": 403}}',
        "JSON with a status": b'{"message": "No", "status": 404}',
        "text": b"404 page not found\n",
    }
    assert verdicts(contents) == dict.fromkeys(contents, "listed")


def test_what_may_be_valid_is_reported_but_not_listed(verdicts):
    array = np.asarray(PHOTO)
    contents = {
        "PDF": encode(PHOTO, "PDF"),
        "SVG": b'<svg xmlns="http://www.w3.org/2000/svg"><foreignObject><body/></foreignObject>',
        "LFS": b"version https://git-lfs.github.com/spec/v1\n",
        "annex": b"/annex/objects/SHA256E-s1--00.jpg\n",
        "video": VIDEO,
        "notes": b"BMW repair notes: the <html> of the manual was not found",
        "notes like a PPM": b"P6 is where we parked",
        "JSON": b'{"error": null, "image": "AAAA"}',
        "unknown bytes": random.Random(1).randbytes(2000),
        "a preamble of zeros": bytes(1000) + b"DICM",
        "12-bit JPEG": JPEG.replace(b"\xff\xc0\0\x11\x08", b"\xff\xc1\0\x11\x0c"),
        "hierarchical JPEG": JPEG.replace(b"\xff\xc0\0\x11", b"\xff\xc5\0\x11"),
        "CgBI": inserted(PNG, 8, png_chunk(b"CgBI", b"\x50\0\x20\x06")),
        "TIFF with LERC": plain_tiff(array, {259: 34887, 262: 2}),
        "TIFF with JPEG XL": plain_tiff(array, {259: 50002, 262: 2}),
        "TIFF of complex numbers": plain_tiff(np.ones((8, 8), "<c8"), {262: 1, 339: 6}),
        "BMP with a PNG inside": struct.pack("<2s8xIIiiHHI20x", b"BM", 54, 40, 320, 240, 1, 0, 5)
        + PNG,
        "a JPEG without its finest bits": PROGRESSIVE[: PROGRESSIVE.rindex(b"\xff\xc4")] + END,
    }
    assert verdicts(contents) == dict.fromkeys(contents, "reported")


def test_a_dng_is_listed_if_cut_but_not_for_its_compression(verdicts):
    pytest.importorskip("rawpy")
    sensor = np.full((64, 96), 500, "<u2")
    stored = BytesIO()
    tifffile.imwrite(stored, sensor, photometric="cfa", extratags=[(50706, "B", 4, (1, 4, 0, 0))])
    contents = {
        "whole": stored.getvalue(),
        "cut": stored.getvalue()[:5000],
        "JPEG XL": plain_tiff(sensor, {259: 52546, 262: 32803, 50706: 0x0701}),
    }
    assert verdicts(contents) == {"whole": "read", "cut": "listed", "JPEG XL": "reported"}


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")  # pytest's filters override ours
@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        ("u1", {"bigtiff": True, "byteorder": ">"}),
        ("f4", {"compression": "zlib", "tile": (32, 32)}),
        ("f8", {"planarconfig": "separate"}),
    ],
)
def test_an_odd_tiff_is_read(dtype, options):
    pixels = np.asarray(quadrants()) if dtype == "u1" else np.asarray(quadrants(), dtype) / 255
    if "planarconfig" in options:
        pixels = np.moveaxis(pixels, -1, 0)
    assert shows_quadrants(decode(odd_tiff(pixels, **options), 256).image, tolerance=1)


def test_whole_pixels_are_read_whatever_surrounds_them(verdicts):
    junk = random.Random(2).randbytes(300).replace(b"\xff", b"\0")
    scan = JPEG.index(b"\xff\xda")
    huge = zlib.compress(bytes(3_000_000))
    exif = exif_with({0x110: "A camera with a long name"})
    gif, animated = (ruin.encode(PHOTO, kind) for kind in ("GIF", "GIF, animated"))
    pair, webp = ruin.encode(PHOTO, "MPO"), encode(PHOTO, "WEBP", exif=exif)
    tiff = plain_tiff(np.asarray(PHOTO), {262: 2})
    with_preview = encode(PHOTO, "MPO", save_all=True, append_images=[photo(size=(160, 120))])
    contents = {
        "JPEG without its end": JPEG[:-2],
        "JPEG with half its end": JPEG[:-1],
        "JPEG with zeros for its end": JPEG[:-2] + bytes(3000),
        "JPEG with a video for its end": JPEG[:-2] + VIDEO,
        "JPEG with a video": JPEG + VIDEO,
        "JPEG with bytes before its end": inserted(JPEG, -2, junk[:20]),
        "JPEG with many bytes before its end": inserted(JPEG, -2, junk),
        "JPEG with bytes before its scan": inserted(JPEG, scan, junk[:20]),
        "JPEG with no range in its scan": JPEG[: scan + 11] + bytes(3) + JPEG[scan + 14 :],
        "JPEG with a short JFIF segment": inserted(JPEG, 2, segment(0xE0, b"JFIF\0")),
        "JPEG with a short profile": inserted(JPEG, 2, segment(0xE2, b"ICC_PROFILE\0")),
        "JPEG with flawed EXIF": inserted(JPEG, 2, segment(0xE1, b"Exif\0\0II*\0" + junk)),
        "JPEG with a cut preview": with_preview[:-500],
        "JPEG with the index of a dropped frame": pair[: pair.index(END) + 2],
        "progressive JPEG without its end": PROGRESSIVE[:-2],
        "progressive JPEG with a video for its end": PROGRESSIVE[:-2] + VIDEO,
        "lossless JPEG": lossless_jpeg(640),
        "PNG without its end": PNG[:-12],
        "PNG without its last checksums": PNG[:-18],
        "PNG with a wrong checksum": PNG[:-16] + b"oops" + PNG[-12:],
        "PNG with a huge profile": inserted(PNG, 33, png_chunk(b"iCCP", b"a\0\0" + huge)),
        "PNG with a huge text": inserted(PNG, -12, png_chunk(b"zTXt", b"a\0\0" + huge)),
        "PNG with a flawed text": inserted(PNG, 33, png_chunk(b"tEXt", b"a\0b")[:-1] + b"?"),
        "PNG with a short chunk": inserted(PNG, 33, png_chunk(b"pHYs", b"a")),
        "PNG with a cut text": PNG[:-12] + png_chunk(b"tEXt", b"a\0" + junk)[:100],
        "GIF without its end": gif[:-1],
        "GIF without its last terminator": gif[:-2],
        "animated GIF without its end": animated[:-1],
        "animated GIF with zeros for its end": animated[:-1] + bytes(1000),
        "WebP with cut EXIF": webp[:-10],
        "TIFF with no true next page": tiff[:-4] + struct.pack("<I", 10**6),
    }
    for kind in ruin.KINDS:
        contents[f"{kind} with a video"] = ruin.encode(PHOTO, kind) + VIDEO
    assert verdicts(contents) == dict.fromkeys(contents, "read")


def test_sound_metadata_outlives_a_flaw_beside_it():
    exif = exif_with({0x110: "Camera"})
    jpeg = inserted(encode(PHOTO, "JPEG", exif=exif), 2, segment(0xE0, b"JFIF\0"))
    png = inserted(encode(PHOTO, "PNG", exif=exif), 33, png_chunk(b"pHYs", b"a"))
    assert all(b"Camera" in read_raster(data, 256).exif.block for data in (jpeg, png))


@pytest.mark.parametrize("color", ["black", "white"])
def test_a_blank_area_is_no_damage_though_it_is_coded_as_zeros(verdicts, color):
    page = Image.new("RGB", (640, 1600), color)
    page.paste(PHOTO, (320, 0))
    page.paste(photo(size=(640, 100)), (0, 240))
    contents = {kind: ruin.encode(page, kind) for kind in ruin.KINDS}
    padding = random.Random(3).randbytes(300).replace(b"\xff", b"\x01")
    contents["padded JPEG"] = inserted(contents["JPEG, optimized"], -2, padding)
    assert verdicts(contents) == dict.fromkeys(contents, "read")


def assert_listed(found, has_zeros):
    """Among uncompressed pixels, zeros may be black: such a file may be only reported."""
    for case, verdict in found.items():
        kind = case if isinstance(case, str) else case[0]
        may_be_black = has_zeros and kind in ("BMP", "PPM", "TIFF")
        assert verdict == "listed" or (may_be_black and verdict == "reported"), case


@pytest.mark.parametrize("way", ["cut", "cut, with its end", "zero tail"])
def test_a_file_that_is_ruined_at_its_end_is_listed_in_any_format_and_frame(verdicts, way):
    contents = {}
    for kind in ruin.KINDS:
        data = ruin.encode(PHOTO, kind)
        for share in (0.3, 0.8):
            contents[kind, share] = ruin.RUINS[way](data, int(len(data) * share) // 512 * 512, b"")
    assert_listed(verdicts(contents), has_zeros=way == "zero tail")


def test_zeros_in_the_middle_are_listed(verdicts):
    contents = {}
    # Zeros are valid data in these two, and not every block of them leaves a trace.
    for kind in ruin.KINDS.keys() - {"JPEG 2000", "JPEG, progressive"}:
        data = ruin.encode(photo(size=(480, 360)), kind)
        contents[kind] = ruin.RUINS["zero block"](data, int(len(data) * 0.6) // 512 * 512, b"")
    assert_listed(verdicts(contents), has_zeros=True)


def test_foreign_data_in_the_middle_is_listed(verdicts):
    contents = {}
    for kind in ("JPEG, restarts", "PNG", "PNG, animated", "GIF", "TIFF, LZW"):
        data, other = (ruin.encode(photo(seed), kind) for seed in (0, 1))
        contents[kind] = ruin.RUINS["foreign block"](data, len(data) * 6 // 10, other)
    harmless = inserted(JPEG, JPEG.index(b"\xff\xda"), b"odd")
    contents["JPEG, behind a harmless oddity"] = harmless[:6000] + harmless[12_000:]
    assert verdicts(contents) == dict.fromkeys(contents, "listed")


def test_a_torn_jpeg_with_data_left_over_is_reported_but_not_listed(verdicts):
    """A sound drawing that a program has padded shows the same."""
    data = ruin.RUINS["foreign block"](JPEG, 6000, encode(photo(1), "JPEG", quality=60))
    assert verdicts({"torn": data})["torn"] not in ("read", "listed")


def test_a_progressive_jpeg_that_was_closed_after_an_early_scan_is_listed(verdicts):
    second_scan = PROGRESSIVE.index(b"\xff\xda", PROGRESSIVE.index(b"\xff\xda") + 2)
    data = PROGRESSIVE[: PROGRESSIVE.index(b"\xff\xc4", second_scan)] + END
    assert verdicts({"cut": data}) == {"cut": "listed"}


def test_a_cut_jpeg_xl_is_listed(verdicts):
    pytest.importorskip("pillow_jxl")
    contents = {it: encode(PHOTO, "JXL", use_container=it)[:2000] for it in (True, False)}
    assert verdicts(contents) == dict.fromkeys(contents, "listed")


@pytest.mark.parametrize("error", [KeyError, TypeError, RuntimeError, ZeroDivisionError])
def test_an_unexpected_error_is_logged_and_no_verdict(error, monkeypatch):
    def fail(image):
        raise error("a surprise")

    monkeypatch.setattr(ImageFile.ImageFile, "load", fail)
    with pytest.raises(UnreadableFileError, match="unexpected"):
        decode(PNG, 256)
    assert "a surprise" in log_path().read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's account of a process's memory")
@pytest.mark.parametrize(
    "kind", ["JPEG, progressive", "PNG", "WebP", "WebP, lossless", "TIFF, LZW", "AVIF", "HEIC"]
)
def test_lack_of_memory_is_never_taken_for_damage(kind):
    code = """
import os, resource, sys
from tui_nav.errors import PictureError
from tui_nav.imaging.decode import decode
data = sys.stdin.buffer.read()
decode(data, 256)
for spare in (4, 10, 16, 24, 32, 48, 1000):
    if os.fork():  # A decoder may also abort, which a worker survives.
        os.wait()
        continue
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + spare * 2**20, resource.RLIM_INFINITY))
    try:
        decode(data, 256)
        print("read")
    except PictureError as error:
        print(type(error).__name__)
    break
"""
    data = ruin.encode(quadrants((2400, 1600)), kind)
    # Without this, glibc keeps the memory that the first decoding freed.
    command = ["env", "MALLOC_MMAP_THRESHOLD_=131072", sys.executable, "-c", code]
    outcomes = subprocess.check_output(command, input=data).decode().split()
    assert set(outcomes) == {"UnreadableFileError", "read"}


def test_a_straightened_photo_on_black_is_no_damage(verdicts):
    contents = {}
    for number in range(60):
        turned = photo(number).rotate((number - 29.5) / 60, Image.Resampling.BICUBIC)
        framed = ImageOps.expand(turned, (0, 10))
        contents[number] = ruin.encode(framed, ["BMP", "TIFF", "PPM"][number % 3])
    assert verdicts(contents) == dict.fromkeys(contents, "read")
