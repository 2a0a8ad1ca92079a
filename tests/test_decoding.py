"""Valid files of every format become upright sRGB pixels."""

import csv
import struct
from datetime import datetime
from io import BytesIO

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms

from tui_nav.imaging.decode import decode, read_raster
from tui_nav.imaging.preview import HEAD_BYTES, embedded_preview

pillow_heif.register_heif_opener()

RED, GREEN, BLUE, YELLOW = (200, 30, 30), (30, 160, 30), (30, 30, 200), (220, 220, 40)


def quadrants(size=(96, 64)):
    image = Image.fromarray(np.uint8([[RED, GREEN], [BLUE, YELLOW]]))
    return image.resize(size, Image.Resampling.NEAREST)


def encode(image, format, **options):
    stored = BytesIO()
    image.save(stored, format, **options)
    return stored.getvalue()


def shows_quadrants(image, tolerance=12):
    places = [(x * image.width // 4, y * image.height // 4) for y in (1, 3) for x in (1, 3)]
    colors = [image.getpixel(place) for place in places]
    return np.allclose(colors, [RED, GREEN, BLUE, YELLOW], atol=tolerance)


def exif_with(tags):
    exif = Image.Exif()
    exif.update(tags)
    return exif.tobytes()


def directory(tags, following=0):
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, tags[tag]) for tag in sorted(tags))
    return struct.pack("<H", len(tags)) + entries + struct.pack("<I", following)


def plain_tiff(pixels, tags):
    """A TIFF of one strip, for the kinds that Pillow cannot write."""
    height, width = pixels.shape[:2]
    tags = {256: width, 257: height, 258: 8 * pixels.itemsize, 259: 1, 273: 8, **tags}
    tags |= {277: pixels[0, 0].size, 278: height, 279: pixels.nbytes}
    return b"II*\0" + struct.pack("<I", 8 + pixels.nbytes) + pixels.tobytes() + directory(tags)


@pytest.mark.parametrize(
    ("format", "name", "lossless"),
    [
        ("JPEG", "JPEG", False),
        ("PNG", "PNG", True),
        ("WEBP", "WebP", False),
        ("GIF", "GIF", True),
        ("BMP", "BMP", True),
        ("TIFF", "TIFF", True),
        ("AVIF", "AVIF", False),
        ("HEIF", "HEIC", False),
        ("PPM", "PPM", True),
        ("JPEG2000", "JPEG 2000", True),
        ("JXL", "JPEG XL", False),
    ],
)
def test_every_format_is_decoded_and_reduced(format, name, lossless):
    if format == "JXL":
        pytest.importorskip("pillow_jxl")
    picture = decode(encode(quadrants((809, 403)), format), 200)
    assert (picture.format, picture.width, picture.height) == (name, 809, 403)
    assert (picture.image.mode, picture.several_frames) == ("RGB", False)
    assert 200 <= picture.image.width < 400
    assert shows_quadrants(picture.image)
    assert (picture.quality == 101) == lossless


def test_a_raw_file_is_told_from_a_tiff_and_developed_upright():
    pytest.importorskip("rawpy")
    sensor = np.full((64, 96), 500, "<u2")
    sensor[:32] = 50_000
    picture = decode(plain_tiff(sensor, {262: 32803, 274: 6, 50706: 0x0401}), None)
    assert (picture.format, picture.width, picture.height) == ("RAW", 64, 96)
    assert picture.image.getpixel((56, 48))[1] > 200 > 80 > picture.image.getpixel((8, 48))[1]


def test_a_raw_files_large_preview_is_used_while_it_is_large_enough():
    pytest.importorskip("rawpy")
    sensor, preview = np.full((800, 1200), 500, "<u2"), encode(quadrants((720, 480)), "JPEG")
    data = plain_tiff(sensor, {262: 32803, 50706: 0x0401})
    tags = {254: 1, 256: 720, 257: 480, 258: 8, 259: 7, 262: 6, 277: 3, 279: len(preview)}
    second_page = directory(tags | {273: len(data)})
    data = data[:-4] + struct.pack("<I", len(data) + len(preview)) + preview + second_page
    picture = decode(data, 256)
    assert (picture.width, picture.height) == (1200, 800)
    assert shows_quadrants(picture.image)
    assert decode(data, None).image.size == (1200, 800)


def test_a_lossless_jpeg_xl_is_known_and_dated():
    pytest.importorskip("pillow_jxl")
    exif = exif_with({0x132: "2020:01:02 03:04:05"})
    picture = decode(encode(quadrants(), "JXL", lossless=True, exif=exif), 256)
    assert (picture.quality, picture.exif.taken) == (101, datetime(2020, 1, 2, 3, 4, 5))


def test_a_float_color_tiff_is_decoded():
    pixels = np.asarray(quadrants(), "<f4") / 255
    assert shows_quadrants(decode(plain_tiff(pixels, {262: 2, 339: 3}), 256).image, tolerance=1)


@pytest.mark.parametrize(
    ("format", "mode", "bits"),
    [
        *[(format, "RGB", 8) for format in ("JPEG", "PNG", "TIFF", "PPM", "AVIF", "HEIF", "JXL")],
        *[(format, "I;16", 16) for format in ("PNG", "TIFF", "PPM", "JPEG2000")],
        *[(format, "1", 8) for format in ("PNG", "TIFF", "PPM")],
        ("HEIF", "I;16", 10),
        ("TIFF", "F", 32),
        ("PPM", "F", 32),
        ("TIFF", "RGBA", 8),
    ],
)
def test_a_source_tells_the_bits_that_its_file_stores(format, mode, bits):
    if format == "JXL":
        pytest.importorskip("pillow_jxl")
    source = read_raster(encode(quadrants().convert(mode), format), 256)
    assert (source.bits, source.has_hidden_bands) == (bits, False)


@pytest.mark.parametrize(("bands", "tags"), [(4, {262: 2, 338: 0}), (5, {262: 1})])
def test_a_source_tells_of_bands_that_it_leaves_out(bands, tags):
    source = read_raster(plain_tiff(np.zeros((8, 8, bands), "<u2"), tags), 256)
    assert (source.bits, source.has_hidden_bands) == (16, True)


def test_twelve_bit_color_in_sixteen_is_stretched():
    pixels = np.asarray(quadrants(), "<u2") * 16
    assert shows_quadrants(decode(plain_tiff(pixels, {262: 2}), 256).image, tolerance=16)


def test_a_bitmap_with_unusual_bit_fields_is_decoded():
    pixels = np.asarray(quadrants(), "<u4")[::-1] @ np.array([1 << 24, 1 << 4, 1 << 16], "<u4")
    header = struct.pack("<2s8xIIiiHHI20x", b"BM", 66, 40, 96, 64, 1, 32, 3)
    masks = struct.pack("<3I", 0xFF << 24, 0xFF << 4, 0xFF << 16)
    assert shows_quadrants(decode(header + masks + pixels.tobytes(), 256).image, tolerance=0)


STORED_AS = {
    1: lambda pixels: pixels,
    2: np.fliplr,
    3: lambda pixels: np.rot90(pixels, 2),
    4: np.flipud,
    5: lambda pixels: pixels.swapaxes(0, 1),
    6: np.rot90,
    7: lambda pixels: np.rot90(pixels, 2).swapaxes(0, 1),
    8: lambda pixels: np.rot90(pixels, -1),
}


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_every_orientation_is_turned_upright_once(format, orientation):
    stored = Image.fromarray(STORED_AS[orientation](np.asarray(quadrants())))
    picture = decode(encode(stored, format, exif=exif_with({0x112: orientation})), 256)
    assert (picture.width, picture.height) == picture.image.size == (96, 64)
    assert shows_quadrants(picture.image)


def swapped_profile():
    """sRGB with the red and blue primaries exchanged, though it still calls itself sRGB."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
def test_a_profile_is_converted_to_srgb(format):
    stored = Image.merge("RGB", quadrants().split()[::-1])
    assert shows_quadrants(decode(encode(stored, format, icc_profile=swapped_profile()), 256).image)


def test_a_profile_keeps_transparency():
    stored = Image.new("RGBA", (8, 8), (0, 0, 255, 128))
    picture = decode(encode(stored, "PNG", icc_profile=swapped_profile()), 256)
    assert picture.image.getpixel((0, 0)) == (255, 0, 0, 128)


@pytest.mark.parametrize(
    ("mode", "profile"),
    [("RGB", swapped_profile()[:150]), ("CMYK", swapped_profile())],
    ids=["damaged", "unfitting"],
)
def test_a_damaged_or_unfitting_profile_is_ignored(mode, profile):
    data = encode(quadrants().convert(mode), "JPEG", icc_profile=profile)
    assert shows_quadrants(decode(data, 256).image)


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP", "TIFF", "AVIF", "HEIF", "MPO"])
def test_several_frames_give_the_first(format):
    data = encode(quadrants(), format, save_all=True, append_images=[quadrants().rotate(180)])
    picture = decode(data, 256)
    assert picture.several_frames
    assert shows_quadrants(picture.image)


def test_a_preview_or_thumbnail_is_no_second_frame():
    mpo = encode(quadrants(), "MPO", save_all=True, append_images=[quadrants((48, 32))])
    heic = encode(quadrants(), "HEIF", thumbnails=[48])
    assert not decode(mpo, 256).several_frames
    assert not decode(heic, 256).several_frames


def test_only_the_mp_type_makes_a_stereo_pair():
    def read(data):
        picture = decode(data, 256)
        return picture.format, picture.several_frames

    untyped = encode(quadrants(), "MPO", save_all=True, append_images=[quadrants()])
    second_entry = untyped.rindex(struct.pack("<I", 0x030000), 0, untyped.index(b"\xff\xdb")) + 16
    stereo = untyped[:second_entry] + struct.pack("<I", 0x020002) + untyped[second_entry + 4 :]
    gain_map = quadrants()
    gain_map.encoderinfo = {"xmp": b'<rdf:Description hdrgm:Version="1.0"/>'}
    assert read(stereo) == ("MPO", True)
    assert read(untyped) == ("JPEG", True)
    assert read(encode(quadrants(), "MPO", save_all=True, append_images=[gain_map])) == (
        "JPEG",
        False,
    )


@pytest.mark.parametrize("format", ["JPEG", "PNG"])
@pytest.mark.parametrize(
    ("size", "edge", "expected"),
    [
        ((1, 1), 256, (1, 1)),
        ((20_000, 50), 256, (20_000, 50)),
        ((8000, 384), 256, (2000, 96)),
        ((4096, 1536), 256, (256, 96)),
        ((1024, 768), None, (1024, 768)),
    ],
)
def test_reducing_keeps_enough_of_both_sides(format, size, edge, expected):
    assert decode(encode(Image.new("L", size, 90), format), edge).image.size == expected


@pytest.mark.parametrize("quality", [30, 60, 85, 98])
def test_jpeg_quality_is_read_from_the_tables(quality):
    found = decode(encode(quadrants(), "JPEG", quality=quality), 256).quality
    assert found == pytest.approx(quality, abs=1)


@pytest.mark.parametrize(
    ("written", "taken"),
    [
        ("2019:07:08 09:10:11", datetime(2019, 7, 8, 9, 10, 11)),
        ("0000:00:00 00:00:00", None),
        ("2019:13:45 09:10:11", None),
        ("    :  :     :  :  ", None),
    ],
)
def test_date_comes_from_exif(written, taken):
    exif = exif_with({0x8769: {0x9003: written}})
    picture = decode(encode(quadrants(), "JPEG", exif=exif), 256)
    assert picture.exif.taken == taken


def camera_jpeg(preview, size=(900, 600), **options):
    """Turned by orientation 8, with a preview and the size in its EXIF block."""
    small = encode(preview, "JPEG", quality=95, subsampling=0)
    exif = b"Exif\0\0II*\0\x08\0\0\0" + directory({0x112: 8, 0x8769: 38}, following=68)
    exif += directory({0xA002: size[0], 0xA003: size[1]})
    exif += directory({0x201: 98, 0x202: len(small)}) + small
    return encode(Image.new("RGB", size), "JPEG", exif=exif, **options)


@pytest.mark.parametrize("options", [{}, {"icc_profile": bytes(2 * HEAD_BYTES)}], ids=bool)
def test_a_preview_is_upright_and_without_its_black_bars(options):
    preview = Image.new("RGB", (160, 120))
    preview.paste(quadrants((106, 160)).rotate(-90, expand=True), (0, 7))
    picture = embedded_preview(camera_jpeg(preview, **options)[:HEAD_BYTES])
    assert (picture.width, picture.height) == (600, 900)
    assert shows_quadrants(picture.image)
    assert np.asarray(picture.image).max(axis=2).min() > 100


def test_a_missing_or_stale_preview_gives_nothing():
    assert embedded_preview(encode(quadrants(), "JPEG")) is None
    assert embedded_preview(encode(quadrants(), "PNG")) is None
    assert embedded_preview(camera_jpeg(quadrants((160, 120)), size=(600, 900))) is None


def expected_rows(folder):
    return csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t")


def test_public_samples_have_the_right_size_and_color(shared_data):
    pytest.importorskip("rawpy")
    pytest.importorskip("pillow_jxl")
    for row in expected_rows(shared_data / "formats"):
        picture = decode((shared_data / "formats" / row["path"]).read_bytes(), 256)
        assert (picture.width, picture.height) == (int(row["width"]), int(row["height"])), row
        if row["notes"] != "range":
            pixels = np.asarray(picture.image.convert("RGBA"), float).reshape(-1, 4)
            mean = np.average(pixels[:, :3], axis=0, weights=pixels[:, 3])
            assert np.allclose(mean, [int(row[band]) for band in "rgb"], atol=6), row


def test_camera_files_and_their_previews_have_the_right_size(shared_data):
    for row in expected_rows(shared_data / "camera"):
        data = (shared_data / "camera" / row["name"]).read_bytes()
        pictures = [decode(data, 256)]
        if row["preview"] in ("ok", "letterboxed"):
            pictures.append(embedded_preview(data[:HEAD_BYTES]))
        for picture in pictures:
            assert (picture.width, picture.height) == (int(row["width"]), int(row["height"])), row
